package io.pqtrust.adapter.submission;

import com.google.protobuf.InvalidProtocolBufferException;
import io.pqtrust.api.record.v1.CertificateId;
import io.pqtrust.api.record.v1.CertificateRecord;
import io.pqtrust.api.record.v1.Envelope;
import io.pqtrust.api.record.v1.EnvelopeEntry;
import io.pqtrust.api.record.v1.Heartbeat;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.record.v1.PrekeyBatch;
import io.pqtrust.api.record.v1.Status;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The keys that a record reads and writes, as far as they affect ordering. This is only an optimisation: the contracts
 * defer a record that comes too early, and the peers invalidate a transaction that read stale state. A kind of record
 * that depends on nothing recent therefore needs no case here.
 */
record ReadWriteSet(Set<Key> writes, Set<Key> reads) {
    /** A key in the ledger's state. */
    record Key(LedgerRecord.KindCase kind, List<Object> names) {
        Key(LedgerRecord.KindCase kind, Object name) {
            this(kind, List.of(name));
        }
    }

    private static final Key TRUST = new Key(LedgerRecord.KindCase.TRUST_LIST, List.of());
    private static final ReadWriteSet INDEPENDENT = new ReadWriteSet(Set.of(), Set.of(TRUST));

    static ReadWriteSet of(LedgerRecord record) {
        try {
            return switch (record.getKindCase()) {
                case TRUST_LIST -> new ReadWriteSet(Set.of(TRUST), Set.of());
                case CERTIFICATE -> {
                    CertificateRecord certificate = record.getCertificate();
                    yield about(record, certificate.getId(), certificate.getIssuer(), certificate.getIdentity());
                }
                case STATUS -> {
                    Status status = Status.parseFrom(record.getStatus().getPayload());
                    yield about(record, status.getCertificate(), status.getCertificate(), status.getSigner());
                }
                case HEARTBEAT -> {
                    CertificateId signer = Heartbeat.parseFrom(
                                    record.getHeartbeat().getPayload())
                            .getSigner();
                    yield about(record, signer, signer);
                }
                case PREKEYS -> {
                    CertificateId holder = PrekeyBatch.parseFrom(
                                    record.getPrekeys().getPayload())
                            .getHolder();
                    yield about(record, holder, holder);
                }
                case ENVELOPE ->
                    spending(Envelope.parseFrom(record.getEnvelope().getPayload()));
                default -> INDEPENDENT;
            };
        } catch (InvalidProtocolBufferException willBeRejected) {
            return INDEPENDENT;
        }
    }

    /**
     * The waiting records that can be submitted now, in order: those that touch no key written by a record in flight,
     * or by an earlier record that must wait.
     */
    static List<PendingRecord> ready(List<PendingRecord> waiting, Set<Key> inFlight) {
        Set<Key> unsettled = new HashSet<>(inFlight);
        List<PendingRecord> ready = new ArrayList<>();
        for (PendingRecord pending : waiting) {
            ReadWriteSet readWriteSet = of(pending.record());
            if (Stream.concat(readWriteSet.writes.stream(), readWriteSet.reads.stream())
                    .anyMatch(unsettled::contains)) {
                unsettled.addAll(readWriteSet.writes);
            } else {
                ready.add(pending);
            }
        }
        return ready;
    }

    /**
     * Using a prekey reads its holder's stock. Spending a one-time prekey also writes it, and the sender's count at that
     * holder.
     */
    private static ReadWriteSet spending(Envelope envelope) {
        Set<Key> reads = new HashSet<>(Set.of(TRUST));
        Set<Key> writes = new HashSet<>();
        for (EnvelopeEntry entry : envelope.getEntriesList()) {
            if (!entry.getPrekeyId().isEmpty()) {
                reads.add(new Key(LedgerRecord.KindCase.PREKEYS, entry.getRecipient()));
                if (!entry.getFallback()) {
                    writes.add(new Key(LedgerRecord.KindCase.ENVELOPE, entry.getPrekeyId()));
                    writes.add(new Key(
                            LedgerRecord.KindCase.ENVELOPE, List.of(entry.getRecipient(), envelope.getSender())));
                }
            }
        }
        return new ReadWriteSet(writes, reads);
    }

    private static ReadWriteSet about(LedgerRecord record, CertificateId subject, CertificateId... needed) {
        Set<Key> reads = new HashSet<>(Set.of(TRUST));
        for (CertificateId certificate : needed) {
            reads.add(new Key(LedgerRecord.KindCase.CERTIFICATE, certificate));
        }
        return new ReadWriteSet(Set.of(new Key(record.getKindCase(), subject)), reads);
    }
}
