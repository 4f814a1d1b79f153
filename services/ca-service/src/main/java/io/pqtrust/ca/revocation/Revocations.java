package io.pqtrust.ca.revocation;

import io.pqtrust.api.FieldText;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.api.record.v1.State;
import io.pqtrust.api.record.v1.Status;
import io.pqtrust.ca.issuer.ConsortiumId;
import io.pqtrust.ca.issuer.Issuer;
import io.pqtrust.ca.issuer.Issuers;
import io.pqtrust.ca.store.StatusStore;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.ca.store.StoredStatus;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Purpose;
import java.time.Clock;
import java.time.temporal.ChronoUnit;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Signs status records. What depends on a revoked certificate is found from its ancestors, and never stored. */
@Component
public final class Revocations {
    private final Issuers issuers;
    private final StatusStore statuses;
    private final ConsortiumId consortium;
    private final JdbcClient jdbc;
    private final Clock clock;

    Revocations(Issuers issuers, StatusStore statuses, ConsortiumId consortium, JdbcClient jdbc, Clock clock) {
        this.issuers = issuers;
        this.statuses = statuses;
        this.consortium = consortium;
        this.jdbc = jdbc;
        this.clock = clock;
    }

    /** Revoking twice changes nothing: the first reason and time stand. */
    public void revoke(StoredCertificate certificate, RevocationReason reason) {
        if (reason == RevocationReason.UNRECOGNIZED) {
            throw new ProblemException(
                    ProblemCode.INVALID_REQUEST,
                    "the reason must be one of " + FieldText.choices(RevocationReason.getDescriptor()));
        }
        State state =
                reason == RevocationReason.REVOCATION_REASON_CERTIFICATE_HOLD ? State.STATE_HELD : State.STATE_REVOKED;
        Issuer issuer = issuers.named(certificate.issuer());
        // The lock numbers an issuer's records without gaps, across replicas, and does not hold up issuance.
        long count = jdbc.sql("SELECT status_count FROM issuers WHERE name = ? FOR NO KEY UPDATE")
                .param(issuer.name())
                .query(Long.class)
                .single();
        CertificateRef subject = certificate.registration().ref();
        Status current = statuses.inForce(subject).map(StoredStatus::status).orElse(Status.getDefaultInstance());
        if (current.getState() == State.STATE_REVOKED || current.getState() == state) {
            return;
        }
        Status next = Status.newBuilder()
                .setCertificate(subject.toId())
                .setSequence(current.getSequence() + 1)
                .setState(state)
                .setReason(reason)
                .setTime(Timestamps.of(clock.instant().truncatedTo(ChronoUnit.SECONDS)))
                .setSigner(issuer.registration().ref().toId())
                .setNumber(count + 1)
                .build();
        jdbc.sql("UPDATE issuers SET status_count = ? WHERE name = ?")
                .params(next.getNumber(), issuer.name())
                .update();
        statuses.saveAndAnnounce(issuer.name(), Purpose.STATUS.sign(consortium.value(), next, issuer.key()));
    }
}
