package io.pqtrust.adapter.query;

import io.pqtrust.adapter.copying.LedgerCopier;
import io.pqtrust.adapter.ledger.CheckResult;
import io.pqtrust.adapter.ledger.CopyJobs;
import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.adapter.reading.BlockReader;
import io.pqtrust.adapter.reading.LedgerIndex;
import io.pqtrust.adapter.reading.RefusedReplays;
import io.pqtrust.adapter.submission.SubmissionWorkers;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Checks that the workers that read and write a channel make progress. */
@Component
final class ChannelProgress {
    private final LedgerIndex index;
    private final BlockReader.Readers readers;
    private final RefusedReplays refused;
    private final SubmissionWorkers workers;
    private final CopyJobs copies;
    private final LedgerCopier.Copiers copiers;

    ChannelProgress(
            LedgerIndex index,
            BlockReader.Readers readers,
            RefusedReplays refused,
            SubmissionWorkers workers,
            CopyJobs copies,
            LedgerCopier.Copiers copiers) {
        this.index = index;
        this.readers = readers;
        this.refused = refused;
        this.workers = workers;
        this.copies = copies;
        this.copiers = copiers;
    }

    /** The reader's last failure stops counting once it has read every block. */
    List<CheckResult> check(Ledger ledger) {
        CheckResult reading = CheckResult.of("reading", () -> {
            long height = ledger.height();
            long read = index.checkpoint(ledger.channel()).nextBlock();
            Optional<String> failure = readers.of(ledger).failure();
            if (failure.isPresent() && read < height) {
                throw new ProblemException(ProblemCode.UNAVAILABLE, failure.get());
            }
            Optional<String> stalled = ledger.stall().or(() -> refused.problem(ledger));
            if (stalled.isPresent()) {
                throw new ProblemException(ProblemCode.UNAVAILABLE, stalled.get());
            }
            return "has read " + read + " of " + Math.max(read, height) + " blocks";
        });
        Optional<String> writing = copiers.of(ledger)
                .failure()
                .or(() -> copies.isMoving(ledger.channel())
                        ? Optional.of("new records wait until the local ledger has been copied")
                        : workers.problem(ledger));
        return List.of(
                reading, new CheckResult("writing", writing.isEmpty(), writing.orElse("no transaction is failing")));
    }
}
