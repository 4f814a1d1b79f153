package io.pqtrust.adapter.submission;

import com.google.protobuf.InvalidProtocolBufferException;
import io.pqtrust.api.record.v1.CertificateId;
import io.pqtrust.api.record.v1.CertificateRecord;
import io.pqtrust.api.record.v1.Envelope;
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
    record Key(LedgerRecord.KindCase kind, CertificateId certificate) {}

    private static final Key TRUST = new Key(LedgerRecord.KindCase.TRUST_LIST, CertificateId.getDefaultInstance());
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
    static List<LedgerRecord> ready(List<LedgerRecord> waiting, Set<Key> inFlight) {
        Set<Key> unsettled = new HashSet<>(inFlight);
        List<LedgerRecord> ready = new ArrayList<>();
        for (LedgerRecord record : waiting) {
            ReadWriteSet readWriteSet = of(record);
            if (Stream.concat(readWriteSet.writes.stream(), readWriteSet.reads.stream())
                    .anyMatch(unsettled::contains)) {
                unsettled.addAll(readWriteSet.writes);
            } else {
                ready.add(record);
            }
        }
        return ready;
    }

    /** Spending a prekey reads its holder's stock, and counts against the sender's share. */
    private static ReadWriteSet spending(Envelope envelope) {
        Set<Key> reads = new HashSet<>(Set.of(TRUST));
        envelope.getEntriesList().stream()
                .filter(entry -> !entry.getPrekeyId().isEmpty())
                .forEach(entry -> reads.add(new Key(LedgerRecord.KindCase.PREKEYS, entry.getRecipient())));
        return reads.size() == 1
                ? INDEPENDENT
                : new ReadWriteSet(Set.of(new Key(LedgerRecord.KindCase.ENVELOPE, envelope.getSender())), reads);
    }

    private static ReadWriteSet about(LedgerRecord record, CertificateId subject, CertificateId... needed) {
        Set<Key> reads = new HashSet<>(Set.of(TRUST));
        for (CertificateId certificate : needed) {
            reads.add(new Key(LedgerRecord.KindCase.CERTIFICATE, certificate));
        }
        return new ReadWriteSet(Set.of(new Key(record.getKindCase(), subject)), reads);
    }
}
