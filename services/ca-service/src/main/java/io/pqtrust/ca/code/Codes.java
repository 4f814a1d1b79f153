package io.pqtrust.ca.code;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.protobuf.ByteString;
import io.pqtrust.api.FieldText;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.ca.v1.CodeState;
import io.pqtrust.api.ca.v1.CreateCodeRequest;
import io.pqtrust.api.ca.v1.EnrollmentCode;
import io.pqtrust.ca.issuance.CertificateTemplate;
import io.pqtrust.ca.issuance.Issuance;
import io.pqtrust.ca.issuance.RequestedNames;
import io.pqtrust.ca.issuer.Issuers;
import io.pqtrust.ca.issuer.PublicAddress;
import io.pqtrust.ca.profile.Durations;
import io.pqtrust.ca.profile.Profiles;
import io.pqtrust.ca.store.CaRegistry;
import io.pqtrust.ca.store.CertificateStore;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.Transcript;
import io.pqtrust.kit.Sql;
import io.pqtrust.kit.audit.AuditEvent;
import io.pqtrust.kit.auth.Caller;
import io.pqtrust.kit.auth.Scope;
import io.pqtrust.kit.sealing.Sealer;
import io.pqtrust.kit.serving.Page;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.record.CodeText;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.x509.AltName;
import io.pqtrust.pki.x509.CertificateRequest;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.Serial;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Makes and spends one-time codes. */
@Component
public final class Codes {
    private static final Duration USUAL = Duration.ofDays(7);
    private static final Duration LONGEST = Duration.ofDays(90);
    private static final String SELECT =
            "SELECT id, number, sealed, terms, created_by, expires_at, cancelled, serial FROM codes ";

    /** The view lacks the secret. */
    record Stored(long number, EnrollmentCode view, Optional<ByteString> secret) {
        boolean isWithin(Scope scope) {
            return scope.coversProfile(view.getProfile())
                    && scope.covers(
                            view.getIssuer(),
                            Name.decode(view.getSubjectDer().toByteArray()),
                            view.getAltNamesList().stream().map(AltName::parse).toList());
        }
    }

    private final JdbcClient jdbc;
    private final Sealer sealer;
    private final Profiles profiles;
    private final Issuers issuers;
    private final Issuance issuance;
    private final UserContinuations continuations;
    private final SubjectCodes people;
    private final CertificateStore store;
    private final CaRegistry registry;
    private final PublicAddress address;
    private final Clock clock;

    Codes(
            JdbcClient jdbc,
            Sealer sealer,
            Profiles profiles,
            Issuers issuers,
            Issuance issuance,
            UserContinuations continuations,
            SubjectCodes people,
            CertificateStore store,
            CaRegistry registry,
            PublicAddress address,
            Clock clock) {
        this.jdbc = jdbc;
        this.sealer = sealer;
        this.profiles = profiles;
        this.issuers = issuers;
        this.issuance = issuance;
        this.continuations = continuations;
        this.people = people;
        this.store = store;
        this.registry = registry;
        this.address = address;
        this.clock = clock;
    }

    /** A request that has passed every check, and the earlier code that answers it if there is one. */
    record Checked(CertificateTemplate terms, Duration lifetime, Optional<EnrollmentCode> earlier) {}

    EnrollmentCode create(CreateCodeRequest request, Caller caller) {
        Checked checked = check(request, caller);
        return checked.earlier()
                .orElseGet(() -> insert(checked.terms(), request.getContinues(), checked.lifetime(), caller));
    }

    /** Stores nothing. */
    Checked check(CreateCodeRequest request, Caller caller) {
        CertificateTemplate terms = !request.getContinues().isEmpty()
                ? continuations.terms(request, caller.scope())
                : CertificateTemplate.of(
                        profiles.named(request.getProfile()),
                        request.getIssuer(),
                        request.getSubject().isBlank() ? Name.EMPTY : Name.parse(request.getSubject()),
                        request.getAltNamesList());
        issuance.authorize(terms, caller);
        Duration lifetime =
                request.getLifetime().isEmpty() ? USUAL : Durations.parse("lifetime", request.getLifetime(), LONGEST);
        issuance.requireIssuable(terms);
        Optional<EnrollmentCode> earlier = (request.getReuse() ? earlier(terms) : Optional.<EnrollmentCode>empty())
                .filter(code -> terms.continuedUser()
                        .map(user -> user.toString().equals(code.getUserId()))
                        .orElse(true));
        if (earlier.isEmpty() && request.getReuse() && request.getContinues().isEmpty()) {
            people.requireWelcome(terms.subject(), terms.altNames(), caller.scope());
        }
        return new Checked(terms, lifetime, earlier);
    }

    /** Spends the code on a certificate for the request's key. */
    public StoredCertificate redeem(String code, CertificateRequest request) {
        return spend(code, terms -> {
            RequestedNames.requireGranted(request, terms);
            return issuance.issue(terms, Issuance.provenKey(request));
        });
    }

    /** Has the code's terms issued. The row's lock makes a second bearer wait, and then find the code spent. */
    public StoredCertificate spend(String code, Function<CertificateTemplate, StoredCertificate> issue) {
        EnrollmentCode open = find(code, " FOR UPDATE");
        AuditEvent.by("code " + open.getId());
        if (open.getState() != CodeState.CODE_STATE_OPEN) {
            throw new ProblemException(
                    ProblemCode.INVALID_CODE,
                    "the code is " + FieldText.of(open.getState()) + "; ask a registrar for another");
        }
        people.requireNotHeld(open);
        if (!CodeText.parse(code).names(root(open.getIssuer()))) {
            throw new ProblemException(
                    ProblemCode.INVALID_CODE,
                    "the issuer has moved to another root since the code was made; ask a registrar for another");
        }
        CertificateTemplate terms = CertificateTemplate.of(
                profiles.named(open.getProfile()),
                open.getIssuer(),
                Name.decode(open.getSubjectDer().toByteArray()),
                open.getAltNamesList());
        StoredCertificate issued = open.hasContinues()
                ? continuations.issue(Serial.parse(open.getContinues()), terms, issue)
                : issue.apply(terms);
        jdbc.sql("UPDATE codes SET serial = ?, sealed = NULL WHERE id = ?")
                .params(issued.serial().toString(), open.getId())
                .update();
        return issued;
    }

    EnrollmentCode lookUp(String code) {
        return find(code, "");
    }

    EnrollmentCode cancel(String id, Scope scope) {
        EnrollmentCode code = select("WHERE id = ? FOR UPDATE", id).stream()
                .filter(stored -> stored.isWithin(scope))
                .findFirst()
                .orElseThrow(() -> new ProblemException(
                        ProblemCode.UNKNOWN_CODE, "there is no code with the id \"" + id + "\" that your token covers"))
                .view();
        if (code.hasSerial()) {
            throw new ProblemException(
                    ProblemCode.ALREADY_EXISTS,
                    "the code was spent on certificate " + code.getSerial() + "; revoke that");
        }
        jdbc.sql("UPDATE codes SET cancelled = true, sealed = NULL WHERE id = ?")
                .param(id)
                .update();
        return code.toBuilder().setState(CodeState.CODE_STATE_CANCELLED).build();
    }

    /** Cancels every open code, and returns how many there were. */
    public int cancelAll() {
        return jdbc.sql(
                        "UPDATE codes SET cancelled = true, sealed = NULL WHERE serial IS NULL AND NOT cancelled AND expires_at > ?")
                .param(Sql.time(clock.instant()))
                .update();
    }

    List<Stored> newestFirst(Page page) {
        return select(
                "WHERE number < ? ORDER BY number DESC LIMIT ?", page.after().orElse(Long.MAX_VALUE), page.fetch());
    }

    private Optional<EnrollmentCode> earlier(CertificateTemplate terms) {
        byte[] hash = hash(terms);
        Sql.lock(jdbc, "code " + HexFormat.of().formatHex(hash));
        return select("WHERE terms_hash = ? ORDER BY serial IS NULL, number DESC", (Object) hash).stream()
                .flatMap(stored -> stillOfUse(stored).stream())
                .findFirst();
    }

    /** A code that would be accepted now, with its secret; or a spent one whose holder still has a good certificate. */
    private Optional<EnrollmentCode> stillOfUse(Stored stored) {
        EnrollmentCode view = stored.view();
        if (view.hasSerial()) {
            StoredCertificate newest =
                    store.line(store.get(Serial.parse(view.getSerial()))).getLast();
            // A hold is no reason to enrol its holder again.
            return Optional.of(view)
                    .filter(spent -> Problems.refusal(() -> registry.requireGood(newest.registration()))
                            .filter(problem -> problem.code() != ProblemCode.CERTIFICATE_HELD)
                            .isEmpty());
        }
        return stored.secret()
                .filter(box -> view.getState() == CodeState.CODE_STATE_OPEN)
                .map(box -> new String(
                        sealer.open("code " + view.getId(), box.toByteArray()).reveal(), US_ASCII))
                .filter(secret -> CodeText.parse(secret).names(root(view.getIssuer())))
                .map(secret -> view.toBuilder().setCode(secret).build());
    }

    private EnrollmentCode insert(CertificateTemplate terms, String continues, Duration lifetime, Caller caller) {
        String id = HexFormat.of().formatHex(Randomness.bytes(8));
        CodeText code = CodeText.random(root(terms.issuer()), address.base());
        EnrollmentCode.Builder stated = EnrollmentCode.newBuilder()
                .setSubjectDer(ByteString.copyFrom(terms.subject().der()))
                .addAllAltNames(terms.altNames().stream().map(AltName::toString).toList())
                .setProfile(terms.profile().name())
                .setIssuer(terms.issuer());
        terms.continuedUser()
                .ifPresent(user ->
                        stated.setContinues(Serial.parse(continues).toString()).setUserId(user.toString()));
        jdbc.sql(
                        "INSERT INTO codes (id, hash, sealed, terms, terms_hash, subject_hash, created_by, created_at, expires_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)")
                .params(
                        id,
                        code.hash(),
                        sealer.seal("code " + id, Secret.of(code.reveal().getBytes(US_ASCII))),
                        stated.build().toByteArray(),
                        hash(terms),
                        SubjectCodes.hash(terms.subject()),
                        caller.id(),
                        Sql.time(clock.instant()),
                        Sql.time(clock.instant().plus(lifetime).truncatedTo(ChronoUnit.SECONDS)))
                .update();
        return lookUp(code.reveal()).toBuilder().setCode(code.reveal()).build();
    }

    private io.pqtrust.pki.x509.Certificate root(String issuer) {
        return registry.path(issuers.active(issuer).registration()).getLast();
    }

    /** The same for names that differ only in order or case. */
    private static byte[] hash(CertificateTemplate terms) {
        Transcript all = Transcript.of("code terms").add(terms.profile().name()).add(terms.issuer());
        Stream.concat(
                        terms.subject().searchTerms().stream(),
                        terms.altNames().stream().map(AltName::toString))
                .sorted()
                .forEach(all::add);
        return all.hash();
    }

    private EnrollmentCode find(String code, String lock) {
        return select("WHERE hash = ?" + lock, (Object) CodeText.parse(code).hash()).stream()
                .findFirst()
                .orElseThrow(() -> new ProblemException(
                        ProblemCode.INVALID_CODE, "this CA does not know the code; check that it was copied whole"))
                .view();
    }

    private List<Stored> select(String condition, Object... values) {
        return jdbc.sql(SELECT + condition)
                .params(values)
                .query((row, index) -> read(row))
                .list();
    }

    private Stored read(ResultSet row) throws SQLException {
        EnrollmentCode.Builder view = Records.stored(EnrollmentCode.parser(), row.getBytes("terms")).toBuilder();
        Instant expiry = Sql.instant(row, "expires_at");
        view.setId(row.getString("id"))
                .setSubject(Name.decode(view.getSubjectDer().toByteArray()).toString())
                .setCreatedBy(row.getString("created_by"))
                .setExpiresAt(Timestamps.of(expiry))
                .setState(
                        row.getBoolean("cancelled")
                                ? CodeState.CODE_STATE_CANCELLED
                                : expiry.isAfter(clock.instant())
                                        ? CodeState.CODE_STATE_OPEN
                                        : CodeState.CODE_STATE_EXPIRED);
        Optional.ofNullable(row.getString("serial"))
                .ifPresent(serial -> view.setSerial(serial).setState(CodeState.CODE_STATE_SPENT));
        return new Stored(
                row.getLong("number"),
                view.build(),
                Optional.ofNullable(row.getBytes("sealed")).map(ByteString::copyFrom));
    }
}
