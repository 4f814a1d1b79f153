package io.pqtrust.ca.recovery;

import com.google.protobuf.ByteString;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.event.v1.CommittedEvent;
import io.pqtrust.api.record.v1.AuditHead;
import io.pqtrust.api.record.v1.CertificateId;
import io.pqtrust.api.record.v1.DigestBatch;
import io.pqtrust.api.record.v1.Heartbeat;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.api.record.v1.State;
import io.pqtrust.api.record.v1.Status;
import io.pqtrust.ca.digest.BatchStore;
import io.pqtrust.ca.issuer.ConsortiumId;
import io.pqtrust.ca.issuer.IssuerKey;
import io.pqtrust.ca.issuer.Issuers;
import io.pqtrust.ca.recovery.RestoreFindings.Kind;
import io.pqtrust.ca.store.CaRegistry;
import io.pqtrust.ca.store.RestoreState;
import io.pqtrust.ca.store.StatusStore;
import io.pqtrust.ca.store.StoredStatus;
import io.pqtrust.kit.Sql;
import io.pqtrust.kit.outbox.Anchors;
import io.pqtrust.kit.outbox.Projection;
import io.pqtrust.kit.time.SigningTimes;
import io.pqtrust.kit.token.BootstrapToken;
import io.pqtrust.kit.trust.TrustLists;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.receipt.DigestBatches;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.status.Heartbeats;
import io.pqtrust.pki.status.Statuses;
import java.time.Clock;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Takes from the ledger what this CA signed and its database lacks. It does so only during a comparison: at any other
 * time such a record is the work of someone who stole a key, and must stay for the audit to find.
 */
@Component
final class LedgerImporter implements Projection {
    private final RestoreState restoreState;
    private final TrustLists trustLists;
    private final CaRegistry registry;
    private final RestoreFindings findings;
    private final CertificateImporter certificateImporter;
    private final Issuers issuers;
    private final StatusStore statuses;
    private final BatchStore batches;
    private final Anchors anchors;
    private final ConsortiumId consortium;
    private final BootstrapToken firstToken;
    private final JdbcClient jdbc;
    private final Clock clock;

    LedgerImporter(
            RestoreState restoreState,
            RestoreFindings findings,
            CertificateImporter certificateImporter,
            Issuers issuers,
            StatusStore statuses,
            BatchStore batches,
            Anchors anchors,
            ConsortiumId consortium,
            BootstrapToken firstToken,
            JdbcClient jdbc,
            CaRegistry registry,
            TrustLists trustLists,
            Clock clock) {
        this.clock = clock;
        this.restoreState = restoreState;
        this.trustLists = trustLists;
        this.registry = registry;
        this.findings = findings;
        this.certificateImporter = certificateImporter;
        this.issuers = issuers;
        this.statuses = statuses;
        this.batches = batches;
        this.anchors = anchors;
        this.consortium = consortium;
        this.firstToken = firstToken;
        this.jdbc = jdbc;
    }

    @Override
    public boolean followsEveryChannel() {
        return true;
    }

    @Override
    public void apply(CommittedEvent event) {
        salvage(event.getRecord(), () -> anchors.keep(event));
    }

    @Override
    public void deferred(LedgerRecord record) {
        salvage(record, () -> {});
    }

    private void salvage(LedgerRecord record, Runnable ifRecovered) {
        // The lock keeps the comparison from ending halfway through a record.
        if (!Records.isSignedByUser(record)
                && restoreState.state().isInDoubt()
                && restoreState.lock().isInDoubt()) {
            // Only colluding endorsers can have written what does not parse or verify, and it is no record.
            Problems.refusal(() -> {
                if (recover(record)) {
                    ifRecovered.run();
                }
            });
        }
    }

    private boolean recover(LedgerRecord record) {
        switch (record.getKindCase()) {
            case CERTIFICATE -> {
                return certificateImporter.recover(Registration.of(record.getCertificate()));
            }
            case STATUS -> {
                return status(record.getStatus(), Records.id(record));
            }
            case HEARTBEAT -> heartbeat(record.getHeartbeat());
            case DIGEST_BATCH -> batch(record.getDigestBatch(), Records.id(record));
            case AUDIT_HEAD -> auditHead(record.getAuditHead());
            default -> {}
        }
        return false;
    }

    private boolean status(Signed signed, ByteString id) {
        Status status = Statuses.read(signed);
        Optional<IssuerKey> signer = ownKey(status.getSigner());
        Optional<StoredStatus> stored = statuses.find(CertificateRef.of(status.getCertificate()), status.getSequence());
        if (signer.isEmpty() || stored.filter(own -> own.recordId().equals(id)).isPresent()) {
            return false;
        }
        Purpose.STATUS.verify(consortium.value(), signed, signer.get().certificate());
        // One that was signed before the restore was noticed has lost its place to this, but must not be forgotten.
        stored.filter(_ -> stored.equals(statuses.inForce(CertificateRef.of(status.getCertificate()))))
                .map(StoredStatus::status)
                .filter(own -> own.getState() != State.STATE_ACTIVE)
                .ifPresent(own -> findings.add(
                        Kind.DISPLACED_REVOCATION, own.getCertificate().getSerial(), own.getReasonValue()));
        stored.ifPresent(statuses::remove);
        statuses.saveAndAnnounce(signed);
        findings.add(Kind.STATUS, Records.hex(id), 1);
        findings.add(Kind.STATUS_COUNT, signer.get().serial(), status.getNumber());
        return true;
    }

    /** It may count status records that never reached the ledger. A date in the future shows a clock's jump, not a restore. */
    private void heartbeat(Signed signed) {
        Heartbeat heartbeat = Heartbeats.read(signed);
        Instant time = Timestamps.toInstant(heartbeat.getTime());
        ownKey(heartbeat.getSigner())
                .filter(key -> jdbc.sql(
                                "SELECT (? AND heartbeat_at < ?) OR status_count < ? FROM issuer_keys WHERE serial = ?")
                        .params(
                                time.isBefore(clock.instant().plus(SigningTimes.MAX_LEAD)),
                                justBefore(time),
                                heartbeat.getStatusCount(),
                                key.serial().toString())
                        .query(Boolean.class)
                        .single())
                .ifPresent(key -> {
                    Purpose.HEARTBEAT.verify(consortium.value(), signed, key.certificate());
                    findings.add(Kind.STATUS_COUNT, key.serial(), heartbeat.getStatusCount());
                });
    }

    private void batch(Signed signed, ByteString id) {
        DigestBatch batch = DigestBatches.read(signed);
        if (ownKey(batch.getIssuer()).isPresent() && batches.find(id).isEmpty()) {
            trustLists.newest().ifPresent(list -> {
                DigestBatches.verify(signed, list, registry);
                findings.add(Kind.DIGEST_BATCH, Records.hex(id), batch.getSize());
            });
        }
    }

    private void auditHead(Signed signed) {
        AuditHead head = Purpose.AUDIT_HEAD.peek(signed, AuditHead.parser());
        ownKey(head.getSigner()).ifPresent(key -> {
            Purpose.AUDIT_HEAD.verify(consortium.value(), signed, key.certificate());
            firstToken.revokeIfAmong(head.getRevokedFirstTokensList());
            // After a clock's jump, a later date may be on a head that this database has signed for and still holds.
            if (!jdbc.sql("""
                            SELECT signed_at < :time AND NOT (
                                sequence >= :sequence AND EXISTS (SELECT FROM kit.audit_log WHERE sequence = :sequence AND hash = :hash))
                            FROM audit_head""")
                    .param("time", justBefore(Timestamps.toInstant(head.getTime())))
                    .param("sequence", head.getPosition().getSequence())
                    .param("hash", head.getPosition().getHash().toByteArray())
                    .query(Boolean.class)
                    .single()) {
                return;
            }
            long missing = head.getPosition().getSequence()
                    - jdbc.sql("""
                                    SELECT coalesce((SELECT max(sequence) FROM kit.audit_log WHERE time <= :time), 0)
                                        + (SELECT count(*) FROM kit.audit_queue WHERE time <= :time)""")
                            .param("time", Sql.time(Timestamps.toInstant(head.getTime())))
                            .query(Long.class)
                            .single();
            findings.add(Kind.AUDIT_LOG, "", Math.max(0, missing));
        });
    }

    private Optional<IssuerKey> ownKey(CertificateId id) {
        return issuers.key(CertificateRef.of(id));
    }

    /** PostgreSQL rounds a time to microseconds. */
    private static OffsetDateTime justBefore(Instant time) {
        return Sql.time(time.minusMillis(1));
    }
}
