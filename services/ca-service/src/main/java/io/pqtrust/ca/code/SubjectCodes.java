package io.pqtrust.ca.code;

import io.pqtrust.api.FieldText;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.ca.v1.EnrollmentCode;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.api.record.v1.State;
import io.pqtrust.api.record.v1.Status;
import io.pqtrust.ca.store.CaRegistry;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.ca.store.SubjectIndex;
import io.pqtrust.crypto.Transcript;
import io.pqtrust.kit.Sql;
import io.pqtrust.kit.auth.Scope;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.status.Statuses;
import io.pqtrust.pki.x509.AltName;
import io.pqtrust.pki.x509.Name;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Keeps a code from undoing a person's revocation or hold. A person is known by their subject. */
@Component
public final class SubjectCodes {
    private final JdbcClient jdbc;
    private final SubjectIndex subjects;
    private final CaRegistry registry;
    private final Clock clock;

    SubjectCodes(JdbcClient jdbc, SubjectIndex subjects, CaRegistry registry, Clock clock) {
        this.jdbc = jdbc;
        this.subjects = subjects;
        this.registry = registry;
        this.clock = clock;
    }

    /** The same for names that differ only in order or case. */
    static byte[] hash(Name subject) {
        Transcript all = Transcript.of("code subject");
        subject.searchTerms().stream().sorted().forEach(all::add);
        return all.hash();
    }

    /**
     * Cancels the open codes within the scope for this certificate's holder, and returns how many there were.
     *
     * @param sparedFrom if present, the codes that were made from then on stay open
     */
    public int cancelFor(StoredCertificate revoked, Scope scope, Optional<Instant> sparedFrom) {
        Name holder = revoked.metadata().holder();
        String[] ids = jdbc
                .sql("""
                        SELECT id, terms FROM codes
                        WHERE serial IS NULL AND NOT cancelled AND expires_at > ? AND (subject_hash = ? OR subject_hash IS NULL)
                            AND (created_at >= ?::timestamptz) IS NOT TRUE""")
                .params(Sql.time(clock.instant()), hash(holder))
                .param(sparedFrom.map(Sql::time).orElse(null))
                .query((row, index) -> Records.stored(EnrollmentCode.parser(), row.getBytes("terms")).toBuilder()
                        .setId(row.getString("id"))
                        .build())
                .list()
                .stream()
                .filter(code -> SubjectIndex.isSameHolder(
                        holder,
                        revoked.certificate().altNames(),
                        Name.decode(code.getSubjectDer().toByteArray()),
                        altNames(code)))
                .filter(code -> new Codes.Stored(0, code, Optional.empty()).isWithin(scope))
                .map(EnrollmentCode::getId)
                .toArray(String[]::new);
        return jdbc.sql("UPDATE codes SET cancelled = true, sealed = NULL WHERE id = ANY (?) AND serial IS NULL")
                .param(ids)
                .update();
    }

    /** Refuses to make a code in bulk for someone who was revoked or held. If only their CA was at fault, they may have one. */
    void requireWelcome(Name subject, List<AltName> altNames, Scope scope) {
        // Under any profile, since a restore may have lost the person's own.
        ownStatuses(
                        subject,
                        altNames,
                        stored -> scope.covers(
                                stored.issuer(), subject, stored.certificate().altNames()))
                .filter(status -> status.getState() != State.STATE_ACTIVE
                        && status.getReason() != RevocationReason.REVOCATION_REASON_CA_COMPROMISE)
                .findFirst()
                .ifPresent(status -> {
                    boolean held = status.getState() == State.STATE_HELD;
                    throw new ProblemException(
                            held ? ProblemCode.CERTIFICATE_HELD : ProblemCode.CERTIFICATE_REVOKED,
                            "certificate %s of %s is %s (%s); to enrol them again, make a code for them alone"
                                    .formatted(
                                            status.getCertificate().getSerial(),
                                            subject,
                                            FieldText.of(status.getState()),
                                            FieldText.of(status.getReason())));
                });
    }

    /** A hold can be undone, so it suspends a person's codes and does not cancel them. */
    void requireNotHeld(EnrollmentCode code) {
        Name subject = Name.decode(code.getSubjectDer().toByteArray());
        ownStatuses(
                        subject,
                        altNames(code),
                        stored -> stored.issuer().equals(code.getIssuer())
                                && stored.certificate().notAfter().isAfter(clock.instant()))
                .filter(status -> status.getState() == State.STATE_HELD)
                .findFirst()
                .ifPresent(hold -> Statuses.requireActive(
                        hold,
                        "the code's subject has certificate "
                                + hold.getCertificate().getSerial() + ", which"));
    }

    private static List<AltName> altNames(EnrollmentCode code) {
        return code.getAltNamesList().stream().map(AltName::parse).toList();
    }

    /** Those of the newest certificate and of the newest identity, which a later TLS certificate must not hide. */
    private Stream<Status> ownStatuses(Name subject, List<AltName> altNames, Predicate<StoredCertificate> counts) {
        return Stream.of(counts, counts.and(stored -> stored.certificate().isIdentity()))
                .flatMap(kind -> subjects.newest(subject, altNames, kind).stream())
                .flatMap(newest -> registry.status(newest.registration().ref()).stream());
    }
}
