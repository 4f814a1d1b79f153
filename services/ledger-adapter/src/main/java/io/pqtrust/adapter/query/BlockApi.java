package io.pqtrust.adapter.query;

import io.grpc.ServiceDescriptor;
import io.pqtrust.adapter.ledger.Block;
import io.pqtrust.adapter.ledger.HashedBlock;
import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.adapter.ledger.LedgerException;
import io.pqtrust.adapter.ledger.LedgerSettings;
import io.pqtrust.adapter.ledger.Ledgers;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.ledger.v1.*;
import io.pqtrust.api.ledger.v1.BlockServiceGrpc;
import io.pqtrust.api.ledger.v1.BlockSummary;
import io.pqtrust.api.ledger.v1.LedgerKind;
import io.pqtrust.api.ledger.v1.ListBlocksRequest;
import io.pqtrust.api.ledger.v1.ListBlocksResponse;
import io.pqtrust.api.ledger.v1.RecordSummary;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.serving.Api;
import io.pqtrust.kit.serving.Page;
import io.pqtrust.kit.serving.Rpc;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.receipt.DigestBatches;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.status.Statuses;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.stereotype.Component;

/** Shows what blocks hold, for an audit or for the check of a receipt. */
@Component
final class BlockApi implements Api {
    private static final int PAGE_RECORDS = 2000;

    private final Ledgers ledgers;
    private final LedgerSettings settings;

    BlockApi(Ledgers ledgers, LedgerSettings settings) {
        this.ledgers = ledgers;
        this.settings = settings;
    }

    @Override
    public ServiceDescriptor service() {
        return BlockServiceGrpc.getServiceDescriptor();
    }

    @Override
    public List<Rpc<?, ?>> rpcs() {
        return List.of(Rpc.of(BlockServiceGrpc.getListBlocksMethod(), this::list));
    }

    private ListBlocksResponse list(ListBlocksRequest request, CallContext call) {
        Ledger ledger = ledgers.named(request.getChannel());
        Page page = Page.of(request.getLimit(), request.getCursor());
        long from = page.after().orElse(request.getFrom());
        var answer = ListBlocksResponse.newBuilder()
                .setChannel(ledger.channel())
                .setOrganisation(settings.organisation())
                .setKind(
                        settings.kind() == LedgerSettings.Kind.LOCAL
                                ? LedgerKind.LEDGER_KIND_LOCAL
                                : LedgerKind.LEDGER_KIND_FABRIC);
        try {
            answer.setHeight(ledger.height());
            if (Long.compareUnsigned(from, answer.getHeight()) < 0) {
                fill(answer, ledger, from, Math.min(answer.getHeight(), from + page.limit()));
            }
        } catch (LedgerException e) {
            throw new ProblemException(ProblemCode.UNAVAILABLE, "the ledger cannot be reached: " + e.getMessage(), e);
        }
        return answer.build();
    }

    private static void fill(ListBlocksResponse.Builder answer, Ledger ledger, long from, long to) {
        var records = new AtomicInteger();
        ledger.examine(from, to, block -> {
            BlockSummary summary = summary(block);
            answer.addBlocks(summary);
            return records.addAndGet(summary.getRecordsCount() + summary.getOthersCount()) < PAGE_RECORDS;
        });
        long next = records.get() < PAGE_RECORDS
                ? to
                : answer.getBlocksList().getLast().getNumber() + 1;
        if (next < answer.getHeight()) {
            answer.setNextCursor(Page.cursor(next));
        }
    }

    private static BlockSummary summary(HashedBlock hashed) {
        var summary = BlockSummary.newBuilder()
                .setNumber(hashed.block().number())
                .setHash(hashed.hash())
                .setPreviousHash(hashed.previousHash())
                .setIntact(hashed.intact());
        for (Block.Transaction transaction : hashed.block().transactions()) {
            for (LedgerRecord record : transaction.accepted()) {
                var entry = RecordSummary.newBuilder();
                // Bytes that do not parse can only come from colluding endorsers, and are not a record.
                Problems.refusal(() -> describe(record, entry));
                entry.setRecordId(Records.id(record))
                        .setTxId(transaction.id())
                        .setOrganisation(transaction.organisation());
                if (entry.getKindCase() == RecordSummary.KindCase.KIND_NOT_SET) {
                    summary.addOthers(entry);
                } else {
                    summary.addRecords(entry);
                }
            }
        }
        return summary.build();
    }

    private static void describe(LedgerRecord record, RecordSummary.Builder entry) {
        if (record.hasCertificate()) {
            entry.setCertificate(record.getCertificate().toBuilder().clearDer());
        } else if (record.hasStatus()) {
            entry.setStatus(Statuses.read(record.getStatus()));
        } else if (record.hasDigestBatch()) {
            entry.setDigestBatch(
                    DigestBatches.read(record.getDigestBatch()).toBuilder().clearSigner());
        }
    }
}
