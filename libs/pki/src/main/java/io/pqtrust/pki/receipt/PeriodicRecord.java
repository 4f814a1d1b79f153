package io.pqtrust.pki.receipt;

import com.google.protobuf.Timestamp;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.record.v1.AuditHead;
import io.pqtrust.api.record.v1.CertificateId;
import io.pqtrust.api.record.v1.Heartbeat;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.status.Heartbeats;
import java.time.Instant;
import java.util.Optional;

/** A heartbeat or an audit head: what a CA signs at intervals, each in place of its last. */
public record PeriodicRecord(Purpose purpose, Signed signed, CertificateRef signer, Instant time) {
    /** Empty for any other kind of record. The result is unverified until {@link #requireSignedBy} returns. */
    public static Optional<PeriodicRecord> of(LedgerRecord record) {
        if (record.hasHeartbeat()) {
            Heartbeat heartbeat = Heartbeats.read(record.getHeartbeat());
            return of(Purpose.HEARTBEAT, record.getHeartbeat(), heartbeat.getSigner(), heartbeat.getTime());
        }
        if (record.hasAuditHead()) {
            AuditHead head = Purpose.AUDIT_HEAD.peek(record.getAuditHead(), AuditHead.parser());
            return of(Purpose.AUDIT_HEAD, record.getAuditHead(), head.getSigner(), head.getTime());
        }
        return Optional.empty();
    }

    private static Optional<PeriodicRecord> of(Purpose purpose, Signed signed, CertificateId signer, Timestamp time) {
        return Optional.of(new PeriodicRecord(purpose, signed, CertificateRef.of(signer), Timestamps.toInstant(time)));
    }

    /** The name counts as well as the signature, since another CA could certify the same key. */
    public void requireSignedBy(Registration authority, String consortium) {
        purpose.verify(consortium, signed, authority.certificate());
        Records.require(
                signer.equals(authority.ref()), "the record names another signer than " + authority.certificate());
    }
}
