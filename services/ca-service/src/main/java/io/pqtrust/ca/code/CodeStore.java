package io.pqtrust.ca.code;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.ca.v1.CodeState;
import io.pqtrust.api.ca.v1.EnrollmentCode;
import io.pqtrust.ca.issuance.CertificateTemplate;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.Transcript;
import io.pqtrust.kit.Sql;
import io.pqtrust.kit.auth.Caller;
import io.pqtrust.kit.auth.Scope;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.database.DatabaseLock;
import io.pqtrust.kit.database.GroupCommit;
import io.pqtrust.kit.sealing.SealedColumn;
import io.pqtrust.kit.sealing.Sealer;
import io.pqtrust.kit.serving.Page;
import io.pqtrust.kit.token.IssuedCodes;
import io.pqtrust.pki.record.CodeText;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.x509.AltName;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.Serial;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The one-time codes. An open code is tied to every token that has seen it, so that revoking any of them cancels it. */
@Component
public final class CodeStore implements IssuedCodes {
    /** Any later status of its inviter cancels an invitation, so a release does not bring it back. */
    private static final String SELECT = """
            SELECT id, number, sealed, terms, created_by, expires_at, serial,
                cancelled OR EXISTS (SELECT FROM statuses WHERE certificate = inviter AND sequence > inviter_sequence) AS cancelled
            FROM codes
            """;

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
    private final GroupCommit commits;
    private final Sealer sealer;
    private final Clock clock;

    CodeStore(JdbcClient jdbc, GroupCommit commits, Sealer sealer, Clock clock) {
        this.jdbc = jdbc;
        this.commits = commits;
        this.sealer = sealer;
        this.clock = clock;
    }

    @Bean
    static SealedColumn sealedCodes() {
        return new SealedColumn("codes", "id", "sealed", "'code ' || id");
    }

    /** Returns the new code with its secret. */
    EnrollmentCode add(
            CodeText code,
            CertificateTemplate template,
            String continues,
            Duration lifetime,
            Caller creator,
            CallContext call) {
        String id = newId();
        EnrollmentCode.Builder stated = termsOf(template);
        if (stated.hasUserId()) {
            stated.setContinues(Serial.parse(continues).toString());
        }
        jdbc.sql(
                        "INSERT INTO codes (id, hash, sealed, terms, terms_hash, subject_hash, created_by, created_at, expires_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)")
                .params(
                        id,
                        code.hash(),
                        sealer.seal("code " + id, Secret.of(code.reveal().getBytes(US_ASCII)), call),
                        stated.build().toByteArray(),
                        hash(template),
                        hash(template.subject()),
                        creator.id(),
                        Sql.time(clock.instant()),
                        Sql.time(clock.instant().plus(lifetime).truncatedTo(ChronoUnit.SECONDS)))
                .update();
        return lookUp(code.reveal()).toBuilder().setCode(code.reveal()).build();
    }

    /** Its hash stands in for that of its terms, so that no request to reuse a code finds it. */
    EnrollmentCode addInvitation(
            byte[] hash,
            EnrollmentCode terms,
            StoredCertificate inviter,
            long statusSequence,
            byte[] attachment,
            Duration lifetime) {
        String id = newId();
        int added = jdbc.sql("""
                        INSERT INTO codes (id, hash, terms, terms_hash, subject_hash, created_by, created_at, expires_at,
                                           inviter, inviter_sequence, attachment)
                        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, nullif(?::bytea, '')) ON CONFLICT (hash) DO NOTHING""")
                .params(
                        id,
                        hash,
                        terms.toByteArray(),
                        hash,
                        hash(inviter.metadata().holder()),
                        "holder of " + inviter.serial(),
                        Sql.time(clock.instant()),
                        Sql.time(clock.instant().plus(lifetime).truncatedTo(ChronoUnit.SECONDS)),
                        inviter.registration().ref().toString(),
                        statusSequence,
                        attachment)
                .update();
        if (added == 0) {
            throw new ProblemException(
                    ProblemCode.ALREADY_EXISTS, "this invitation has been made already; make one with a new code");
        }
        return select("WHERE id = ?", id).getFirst().view();
    }

    static EnrollmentCode.Builder termsOf(CertificateTemplate template) {
        EnrollmentCode.Builder terms = EnrollmentCode.newBuilder()
                .setSubjectDer(ByteString.copyFrom(template.subject().der()))
                .addAllAltNames(
                        template.altNames().stream().map(AltName::toString).toList())
                .setProfile(template.profile().name())
                .setIssuer(template.issuer());
        template.userId().ifPresent(user -> terms.setUserId(user.toString()));
        return terms;
    }

    private static String newId() {
        return HexFormat.of().formatHex(Randomness.bytes(8));
    }

    /** That of the invitation which was spent on this certificate, or none. */
    ByteString attachment(Serial spentOn) {
        return jdbc.sql("SELECT attachment FROM codes WHERE serial = ? AND attachment IS NOT NULL")
                .param(spentOn.toString())
                .query((row, index) -> ByteString.copyFrom(row.getBytes("attachment")))
                .optional()
                .orElse(ByteString.EMPTY);
    }

    /** Erases those of the invitations that expired before these times. */
    void eraseAttachments(Instant ifUnspent, Instant ifSpent) {
        jdbc.sql("""
                        UPDATE codes SET attachment = NULL
                        WHERE attachment IS NOT NULL AND (expires_at < ? AND serial IS NULL OR expires_at < ?)""").params(Sql.time(ifUnspent), Sql.time(ifSpent)).update();
    }

    EnrollmentCode lookUp(String code) {
        CodeText text = CodeText.parse(code);
        return select("WHERE hash IN (?, ?)", text.hash(), text.invitationHash()).stream()
                .findFirst()
                .orElseThrow(() -> new ProblemException(
                        ProblemCode.INVALID_CODE, "this CA does not know the code; check that it was copied whole"))
                .view();
    }

    /** Returns the code as it is now. The caller commits only if it is not spent, cancelled or expired meanwhile. */
    EnrollmentCode guard(EnrollmentCode code, CallContext call) {
        return commits.guard(
                DatabaseLock.onRow("SELECT FROM codes WHERE id = ?", code.getId()),
                () -> select("WHERE id = ?", code.getId()).getFirst().view(),
                call);
    }

    void markSpent(EnrollmentCode code, Serial issued, CallContext call) {
        commits.add(call, "UPDATE codes SET serial = ?, sealed = NULL WHERE id = ?", issued.toString(), code.getId());
    }

    /** The codes for a template, spent ones first. No other is made for it until the transaction ends. */
    List<Stored> lockMatching(CertificateTemplate template) {
        byte[] hash = hash(template);
        Sql.lock(jdbc, "code " + HexFormat.of().formatHex(hash));
        return select("WHERE terms_hash = ? ORDER BY serial IS NULL, number DESC", (Object) hash);
    }

    /** Empty unless the code is open. */
    Optional<String> secret(Stored code) {
        return code.secret()
                .filter(_ -> code.view().getState() == CodeState.CODE_STATE_OPEN)
                .map(box -> new String(
                        sealer.open("code " + code.view().getId(), box.toByteArray())
                                .reveal(),
                        US_ASCII));
    }

    /** The open codes that may be for this subject, without those made from {@code sparedFrom} on. */
    List<Stored> openFor(Name subject, Optional<Instant> sparedFrom) {
        return select(
                """
                WHERE serial IS NULL AND NOT cancelled AND expires_at > ? AND (subject_hash = ? OR subject_hash IS NULL)
                  AND (created_at >= ?) IS NOT TRUE ORDER BY number""",
                Sql.time(clock.instant()),
                hash(subject),
                sparedFrom.map(Sql::time).orElse(OffsetDateTime.MAX));
    }

    List<Stored> newestFirst(Page page) {
        return select(
                "WHERE number < ? ORDER BY number DESC LIMIT ?", page.after().orElse(Long.MAX_VALUE), page.fetch());
    }

    void noteGivenTo(EnrollmentCode code, Caller caller) {
        jdbc.sql(
                        "UPDATE codes SET given_to = array_append(array_remove(given_to, :token::text), :token::text) WHERE id = :id")
                .param("token", caller.id())
                .param("id", code.getId())
                .update();
    }

    EnrollmentCode cancel(String id, Scope scope, CallContext call) {
        EnrollmentCode code = guard(
                select("WHERE id = ?", id).stream()
                        .filter(stored -> stored.isWithin(scope))
                        .findFirst()
                        .orElseThrow(() -> new ProblemException(
                                ProblemCode.UNKNOWN_CODE,
                                "there is no code with the id \"" + id + "\" that your token covers"))
                        .view(),
                call);
        if (code.hasSerial()) {
            throw new ProblemException(
                    ProblemCode.ALREADY_EXISTS,
                    "the code was spent on certificate " + code.getSerial() + "; revoke that");
        }
        markCancelled(code, call);
        return code.toBuilder().setState(CodeState.CODE_STATE_CANCELLED).build();
    }

    /** Call {@link #guard} first. */
    void markCancelled(EnrollmentCode code, CallContext call) {
        commits.add(call, "UPDATE codes SET cancelled = true, sealed = NULL WHERE id = ?", code.getId());
    }

    /** Cancels every open code, and returns how many there were. */
    public int cancelAll() {
        return jdbc.sql(
                        "UPDATE codes SET cancelled = true, sealed = NULL WHERE serial IS NULL AND NOT cancelled AND expires_at > ?")
                .param(Sql.time(clock.instant()))
                .update();
    }

    @Override
    public int cancelGivenTo(List<String> names) {
        return jdbc.sql("""
                        UPDATE codes SET cancelled = true, sealed = NULL
                        WHERE serial IS NULL AND NOT cancelled AND expires_at > ? AND (given_to || created_by) && ?::text[]""")
                .params(Sql.time(clock.instant()), names.toArray(String[]::new))
                .update();
    }

    /** The same for names that differ only in order or case. */
    private static byte[] hash(CertificateTemplate template) {
        Transcript all =
                Transcript.of("code terms").add(template.profile().name()).add(template.issuer());
        Stream.concat(
                        template.subject().searchTerms().stream(),
                        template.altNames().stream().map(AltName::toString))
                .sorted()
                .forEach(all::add);
        return all.hash();
    }

    /** The same for names that differ only in order or case. */
    private static byte[] hash(Name subject) {
        Transcript all = Transcript.of("code subject");
        subject.searchTerms().stream().sorted().forEach(all::add);
        return all.hash();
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
