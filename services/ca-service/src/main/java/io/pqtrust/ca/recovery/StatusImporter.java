package io.pqtrust.ca.recovery;

import com.google.protobuf.ByteString;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.record.v1.Heartbeat;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.api.record.v1.State;
import io.pqtrust.api.record.v1.Status;
import io.pqtrust.ca.issuer.ConsortiumId;
import io.pqtrust.ca.issuer.IssuerKey;
import io.pqtrust.ca.issuer.Issuers;
import io.pqtrust.ca.recovery.RestoreFindings.Kind;
import io.pqtrust.ca.store.IssuerKeyStore;
import io.pqtrust.ca.store.StatusStore;
import io.pqtrust.ca.store.StoredStatus;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.time.SigningTimes;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.status.Heartbeats;
import io.pqtrust.pki.status.Statuses;
import java.time.Clock;
import java.time.Instant;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Takes back from the ledger the status records that a restore has lost, and learns from heartbeats how many there were. */
@Component
final class StatusImporter {
    private final RestoreFindings findings;
    private final Issuers issuers;
    private final IssuerKeyStore keys;
    private final StatusStore statuses;
    private final ConsortiumId consortium;
    private final Clock clock;

    StatusImporter(
            RestoreFindings findings,
            Issuers issuers,
            IssuerKeyStore keys,
            StatusStore statuses,
            ConsortiumId consortium,
            Clock clock) {
        this.findings = findings;
        this.issuers = issuers;
        this.keys = keys;
        this.statuses = statuses;
        this.consortium = consortium;
        this.clock = clock;
    }

    /** Returns whether the record was this CA's and missing. */
    boolean status(Signed signed, ByteString id) {
        Status status = Statuses.read(signed);
        Optional<IssuerKey> signer = issuers.key(CertificateRef.of(status.getSigner()));
        Optional<StoredStatus> stored = statuses.find(CertificateRef.of(status.getCertificate()), status.getSequence());
        if (signer.isEmpty() || stored.filter(own -> own.recordId().equals(id)).isPresent()) {
            return false;
        }
        Purpose.STATUS.verify(consortium.value(), signed, signer.get().certificate());
        // One that was signed before the restore was noticed has lost its place to this, but must not be forgotten.
        stored.filter(_ -> stored.equals(
                        statuses.inForce(CertificateRef.of(status.getCertificate()), CallContext.internal())))
                .map(StoredStatus::status)
                .filter(own -> own.getState() != State.STATE_ACTIVE)
                .ifPresent(own -> findings.add(
                        Kind.DISPLACED_REVOCATION, own.getCertificate().getSerial(), own.getReasonValue()));
        stored.ifPresent(statuses::remove);
        statuses.saveAndAnnounce(signed, CallContext.internal());
        findings.add(Kind.STATUS, Records.hex(id), 1);
        findings.add(Kind.STATUS_COUNT, signer.get().serial(), status.getNumber());
        return true;
    }

    /** It may count status records that never reached the ledger. A date in the future shows a clock's jump, not a restore. */
    void heartbeat(Signed signed) {
        Heartbeat heartbeat = Heartbeats.read(signed);
        Instant time = Timestamps.toInstant(heartbeat.getTime());
        issuers.key(CertificateRef.of(heartbeat.getSigner())).ifPresent(key -> {
            IssuerKeyStore.Stored known = keys.get(key.serial());
            // PostgreSQL rounds a time to microseconds.
            boolean isLater = known.heartbeatAt().isBefore(time.minusMillis(1))
                    && time.isBefore(clock.instant().plus(SigningTimes.MAX_LEAD));
            if (isLater || known.statusCount() < heartbeat.getStatusCount()) {
                Purpose.HEARTBEAT.verify(consortium.value(), signed, key.certificate());
                findings.add(Kind.STATUS_COUNT, key.serial(), heartbeat.getStatusCount());
            }
        });
    }
}
