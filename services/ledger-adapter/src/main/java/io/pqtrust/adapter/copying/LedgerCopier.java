package io.pqtrust.adapter.copying;

import io.pqtrust.adapter.ledger.Block;
import io.pqtrust.adapter.ledger.ChannelWorkers;
import io.pqtrust.adapter.ledger.CopyJobs;
import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.adapter.ledger.LedgerSettings;
import io.pqtrust.adapter.ledger.Ledgers;
import io.pqtrust.adapter.local.LocalLedgers;
import io.pqtrust.adapter.submission.BatchSettings;
import io.pqtrust.adapter.submission.BatchSubmitter;
import io.pqtrust.adapter.submission.PendingRecord;
import io.pqtrust.adapter.submission.SubmissionWorkers;
import io.pqtrust.api.contract.v1.Outcome;
import io.pqtrust.api.contract.v1.Verdict;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.chaincode.Contract;
import io.pqtrust.chaincode.PqCa;
import io.pqtrust.kit.Worker;
import io.pqtrust.pki.record.Records;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * Copies another ledger's records to a channel, in order, one transaction at a time. The contracts validate each record
 * again and recognise duplicates, so an interrupted copy resumes from its last block.
 */
public final class LedgerCopier extends Worker {
    private static final Logger LOG = LoggerFactory.getLogger(LedgerCopier.class);

    private record Dependencies(
            Ledgers ledgers,
            LocalLedgers local,
            LedgerSettings settings,
            BatchSettings batches,
            CopyJobs copies,
            BatchSubmitter submitter,
            SubmissionWorkers workers) {}

    private final Ledger target;
    private final Dependencies dependencies;

    private LedgerCopier(Ledger target, Dependencies dependencies) {
        super(target.channel() + "-copier", Duration.ofSeconds(2));
        this.target = target;
        this.dependencies = dependencies;
    }

    /** Every channel's copier. */
    @Component
    public static final class Copiers extends ChannelWorkers<LedgerCopier> {
        Copiers(
                Ledgers ledgers,
                LocalLedgers local,
                LedgerSettings settings,
                BatchSettings batches,
                CopyJobs copies,
                BatchSubmitter submitter,
                SubmissionWorkers workers) {
            super(
                    ledgers,
                    ledger -> new LedgerCopier(
                            ledger, new Dependencies(ledgers, local, settings, batches, copies, submitter, workers)));
        }
    }

    @Override
    protected boolean step() {
        Optional<CopyJobs.Copy> copy = dependencies.copies().to(target.channel());
        copy.ifPresent(this::copyNextBlocks);
        return copy.isPresent();
    }

    private void copyNextBlocks(CopyJobs.Copy copy) {
        Ledger source = copy.source()
                .map(dependencies.ledgers()::named)
                .orElseGet(() -> dependencies.local().open(copy.channel()));
        long height = source.height();
        if (copy.nextBlock() >= height) {
            dependencies.copies().finish(copy);
            LOG.info("Copied {} blocks of {} to {}", height, copy.source().orElse("the local ledger"), copy.channel());
            return;
        }
        List<PendingRecord> records = new ArrayList<>();
        long next = copy.nextBlock();
        try (Ledger.Blocks blocks = source.blocks(next)) {
            for (; next < height && dependencies.batches().fitting(records).size() == records.size(); next++) {
                for (Block.Transaction transaction : blocks.next().transactions()) {
                    transaction.accepted().stream()
                            .filter(record -> belongs(copy, transaction, record))
                            .map(PendingRecord::of)
                            .forEachOrdered(records::add);
                }
            }
        }
        submit(records);
        dependencies.copies().advance(copy, next);
    }

    /**
     * A copy between channels leaves out envelopes and other CAs' records, which the target's members should not see.
     */
    private boolean belongs(CopyJobs.Copy copy, Block.Transaction transaction, LedgerRecord record) {
        boolean ownCa = transaction.contract().equals(PqCa.NAME)
                && transaction.organisation().equals(dependencies.settings().organisation());
        return !record.hasHeartbeat() && (copy.source().isEmpty() || ownCa || record.hasTrustList());
    }

    private void submit(List<PendingRecord> records) {
        List<PendingRecord> left = records;
        while (!left.isEmpty()) {
            String contract = Contract.storing(left.getFirst().record());
            List<PendingRecord> batch = dependencies.batches().fitting(left).stream()
                    .takeWhile(pending -> Contract.storing(pending.record()).equals(contract))
                    .toList();
            dependencies.submitter().deliver(target, contract, batch).forEach(this::settle);
            left = left.subList(batch.size(), left.size());
        }
    }

    private void settle(BatchSubmitter.Result result) {
        Outcome outcome = result.outcome();
        if (outcome.getVerdict() == Verdict.VERDICT_DEFERRED) {
            dependencies.workers().add(target, result.pending().record(), false);
        } else if (outcome.getVerdict() == Verdict.VERDICT_REJECTED
                && result.pending().record().hasTrustList()) {
            throw new IllegalStateException("nothing can be copied to " + target.channel()
                    + ", which refuses the trust list: " + outcome.getReason());
        } else if (outcome.getVerdict() == Verdict.VERDICT_REJECTED) {
            LOG.warn(
                    "Record {} was not copied to {}: {}",
                    Records.hex(outcome.getRecordId()),
                    target.channel(),
                    outcome.getReason());
        }
    }
}
