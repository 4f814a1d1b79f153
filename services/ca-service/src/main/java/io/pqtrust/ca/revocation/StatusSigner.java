package io.pqtrust.ca.revocation;

import com.google.protobuf.ByteString;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.record.v1.CertificateId;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.api.record.v1.State;
import io.pqtrust.api.record.v1.Status;
import io.pqtrust.ca.issuer.ConsortiumId;
import io.pqtrust.ca.issuer.IssuerKey;
import io.pqtrust.ca.issuer.Issuers;
import io.pqtrust.ca.store.CertificateStore;
import io.pqtrust.ca.store.StatusStore;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.ca.store.StoredStatus;
import io.pqtrust.kit.queue.AdmissionControl;
import io.pqtrust.pki.chain.Supersession;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.x509.Serial;
import java.time.Clock;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Numbers and signs status records. */
@Component
public final class StatusSigner {
    private final Issuers issuers;
    private final CertificateStore certificates;
    private final StatusStore statuses;
    private final ConsortiumId consortium;
    private final JdbcClient jdbc;
    private final Clock clock;

    StatusSigner(
            Issuers issuers,
            CertificateStore certificates,
            StatusStore statuses,
            ConsortiumId consortium,
            JdbcClient jdbc,
            Clock clock) {
        this.issuers = issuers;
        this.certificates = certificates;
        this.statuses = statuses;
        this.consortium = consortium;
        this.jdbc = jdbc;
        this.clock = clock;
    }

    /**
     * Has a key go on after the records that it is known to have numbered, and returns how many of those are lost. Members
     * vouch only while they have every number, so each lost one is given to a record that says nothing: that a serial which
     * was never issued is active.
     */
    public int numberFrom(IssuerKey key, long count) {
        long reached = jdbc.sql(
                        "UPDATE issuer_keys SET status_count = greatest(status_count, ?) WHERE serial = ? RETURNING status_count")
                .params(count, key.serial().toString())
                .query(Long.class)
                .single();
        List<Long> lost = statuses.gaps(key.serial(), reached);
        for (long number : lost) {
            Status filler = Status.newBuilder()
                    .setCertificate(CertificateId.newBuilder()
                            .setIssuerKeyHash(ByteString.copyFrom(
                                    key.certificate().publicKey().hash()))
                            .setSerial(Serial.random().toString()))
                    .setSequence(1)
                    .setState(State.STATE_ACTIVE)
                    .setTime(Timestamps.of(clock.instant().truncatedTo(ChronoUnit.SECONDS)))
                    .setSigner(key.registration().ref().toId())
                    .setNumber(number)
                    .build();
            statuses.saveAndAnnounce(Purpose.STATUS.sign(consortium.value(), filler, key.key()));
        }
        return lost.size();
    }

    /**
     * Returns whether it signed anything. The first revocation's reason and time stand, except that a compromise replaces
     * the reason.
     */
    boolean state(StoredCertificate certificate, State state, RevocationReason reason) {
        CertificateRef subject = certificate.registration().ref();
        Status current = statuses.inForce(subject)
                .map(StoredStatus::status)
                .orElse(Status.newBuilder().setState(State.STATE_ACTIVE).build());
        boolean worse = Supersession.givesWayTo(current, reason);
        if (!worse && (current.getState() == State.STATE_REVOKED || current.getState() == state)) {
            return false;
        }
        IssuerKey issuer = issuers.authorityOver(certificate);
        Status.Builder next = Status.newBuilder()
                .setCertificate(subject.toId())
                .setSequence(current.getSequence() + 1)
                .setState(state)
                .setReason(reason)
                .setTime(
                        worse
                                ? current.getTime()
                                : Timestamps.of(clock.instant().truncatedTo(ChronoUnit.SECONDS)))
                .setSigner(issuer.registration().ref().toId());
        certificates.expedite(certificate);
        AdmissionControl.ahead(issuer.key().publicKey().algorithm(), () -> numberAndSign(next, issuer));
        return true;
    }

    /** The row's lock numbers a key's records without gaps, across replicas, and does not hold up issuance. */
    private void numberAndSign(Status.Builder status, IssuerKey issuer) {
        long number = jdbc.sql(
                        "UPDATE issuer_keys SET status_count = status_count + 1 WHERE serial = ? RETURNING status_count")
                .param(issuer.serial().toString())
                .query(Long.class)
                .single();
        statuses.saveAndAnnounce(
                Purpose.STATUS.sign(consortium.value(), status.setNumber(number).build(), issuer.key()));
    }
}
