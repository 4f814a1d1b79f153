package io.pqtrust.client.internal.audit;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ledger.v1.BlockSummary;
import io.pqtrust.api.ledger.v1.ListBlocksRequest;
import io.pqtrust.api.ledger.v1.ListBlocksResponse;
import io.pqtrust.api.ledger.v1.RecordSummary;
import io.pqtrust.api.record.v1.CertificateRecord;
import io.pqtrust.api.record.v1.DigestBatch;
import io.pqtrust.api.record.v1.Status;
import io.pqtrust.client.audit.AuditListener;
import io.pqtrust.client.audit.Discrepancy;
import io.pqtrust.client.ledger.Ledger;
import java.time.Instant;
import java.util.function.Consumer;

/** The ledger's side of an audit: follows a channel's hash chain from block 0, and gives a fact for each record. */
public final class LedgerFacts {
    private static final int PAGE = 200;

    private final Ledger ledger;
    private final String channel;
    private final Instant restoredAt;
    private final AuditedKeys keys;
    private final Consumer<Fact> facts;
    private final AuditFindings findings;
    private long next;
    private ByteString previous = ByteString.EMPTY;

    public LedgerFacts(
            Ledger ledger,
            String channel,
            Instant restoredAt,
            AuditedKeys keys,
            Consumer<Fact> facts,
            AuditFindings findings) {
        this.ledger = ledger;
        this.channel = channel;
        this.restoredAt = restoredAt;
        this.keys = keys;
        this.facts = facts;
        this.findings = findings;
    }

    public long height() {
        return next;
    }

    /** Reads at least as far as the channel reaches now. If {@code binding}, the CA's records in it must be in the database. */
    public void readToCurrentHeight(boolean binding, AuditListener progress) {
        var request =
                ListBlocksRequest.newBuilder().setChannel(channel).setFrom(next).setLimit(PAGE);
        long end = Long.MAX_VALUE;
        long foreign = 0;
        do {
            ListBlocksResponse page = ledger.blocks(request.build());
            end = Math.min(end, page.getHeight());
            for (BlockSummary block : page.getBlocksList()) {
                follow(block);
                for (RecordSummary record : block.getRecordsList()) {
                    keys.noteAnchored(record.getRecordId());
                    boolean own = isOwn(record);
                    facts.accept(
                            fact(record, own && binding ? side(record) : Fact.Side.LEDGER_ALONE, block.getNumber()));
                    foreign += !own && record.getOrganisation().equals(page.getOrganisation()) ? 1 : 0;
                }
            }
            progress.advance(page.getBlocksCount());
            request.setCursor(page.getNextCursor());
        } while (next < end && !request.getCursor().isEmpty());
        if (binding && foreign > 0) {
            findings.remark(
                    "the organisation wrote " + foreign
                            + " records that no key of this CA signed: an outside CA's, another of its own, or an erased root's");
        }
    }

    private void follow(BlockSummary block) {
        String name = "block " + block.getNumber();
        if (block.getNumber() != next) {
            findings.add(Discrepancy.Kind.BROKEN, "block " + next, "is missing; the next is " + name);
        } else if (!block.getPreviousHash().equals(previous)) {
            findings.add(Discrepancy.Kind.BROKEN, name, "does not hold the hash of the block before it");
        } else if (!block.getIntact()) {
            findings.add(Discrepancy.Kind.BROKEN, name, "does not match its hash");
        }
        next = block.getNumber() + 1;
        previous = block.getHash();
    }

    private Fact.Side side(RecordSummary own) {
        return own.hasDigestBatch() && own.getDigestBatch().getTime().getSeconds() < restoredAt.getEpochSecond()
                ? Fact.Side.LEDGER_OR_LOST
                : Fact.Side.LEDGER;
    }

    private boolean isOwn(RecordSummary record) {
        if (record.hasCertificate()) {
            CertificateRecord certificate = record.getCertificate();
            boolean delegated = certificate.getIdentity().equals(certificate.getIssuer());
            return keys.issued(delegated ? certificate.getIssuer() : certificate.getId());
        }
        return keys.has(
                record.hasStatus()
                        ? record.getStatus().getSigner()
                        : record.getDigestBatch().getIssuer());
    }

    private static Fact fact(RecordSummary record, Fact.Side side, long block) {
        String place = Fact.place(block, record.getTxId());
        if (record.hasCertificate()) {
            CertificateRecord certificate = record.getCertificate();
            return new Fact(
                    Fact.certificate(Fact.ref(certificate.getId())),
                    side,
                    Fact.certificate(certificate.getId().getSerial()),
                    Fact.content(
                            record.getRecordId(),
                            Fact.ref(certificate.getIssuer()),
                            Fact.ref(certificate.getIdentity())),
                    place,
                    "");
        }
        if (record.hasStatus()) {
            Status status = record.getStatus();
            return new Fact(
                    Fact.status(status.getSequence(), Fact.ref(status.getCertificate())),
                    side,
                    Fact.status(status.getSequence(), status.getCertificate().getSerial()),
                    Fact.content(record.getRecordId()),
                    place,
                    "");
        }
        DigestBatch batch = record.getDigestBatch();
        String name = Fact.batch(record.getRecordId());
        return new Fact(name, side, name, Fact.content(batch.getRoot(), batch.getSize()), place, "");
    }
}
