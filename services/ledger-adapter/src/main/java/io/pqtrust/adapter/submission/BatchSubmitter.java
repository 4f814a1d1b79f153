package io.pqtrust.adapter.submission;

import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.adapter.ledger.LedgerException;
import io.pqtrust.api.contract.v1.Batch;
import io.pqtrust.api.contract.v1.Outcome;
import io.pqtrust.api.contract.v1.Outcomes;
import io.pqtrust.api.contract.v1.Verdict;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.chaincode.Contract;
import io.pqtrust.kit.time.JumpDetector;
import io.pqtrust.pki.record.Records;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Submits one batch to a contract, and returns the verdict on each record. */
@Component
public final class BatchSubmitter {
    /** How often a batch is retried at once after an MVCC conflict, before that counts as a failure. */
    private static final int CONFLICTS = 3;

    /**
     * How long to pause after the clock jumps. The local ledger validates against this clock, and a rejection is final.
     */
    private static final Duration AFTER_JUMP = Duration.ofSeconds(15);

    /** A record, and the contract's verdict on it. */
    public record Result(LedgerRecord record, Outcome outcome) {
        boolean accepted() {
            return outcome.getVerdict() == Verdict.VERDICT_ACCEPTED;
        }
    }

    private final SubmissionMeters meters;
    private final RecordTraces traces;
    private final JumpDetector jumps;

    BatchSubmitter(SubmissionMeters meters, RecordTraces traces, Clock clock) {
        jumps = new JumpDetector(clock, System::nanoTime, AFTER_JUMP);
        this.traces = traces;
        this.meters = meters;
    }

    /**
     * Returns once the accepted records are committed. After a failure they may still commit, and a retry reports them
     * as duplicates.
     */
    public List<Result> deliver(Ledger ledger, String contract, List<LedgerRecord> records) {
        for (int conflicts = 0; ; conflicts++) {
            RecordTraces.Attempt attempt = traces.begin(ledger.channel(), contract, records);
            try {
                List<Result> results = submit(ledger, contract, records);
                meters.decided(ledger.channel(), contract, results);
                attempt.decided(results);
                return results;
            } catch (LedgerException e) {
                meters.failed(ledger.channel(), e.stage());
                attempt.failed(e.stage());
                if (e.stage() != LedgerException.Stage.CONFLICT || conflicts == CONFLICTS) {
                    throw e;
                }
            }
        }
    }

    /** Submits only what the contract accepts, so that nothing invalid or repeated enters a block. */
    private List<Result> submit(Ledger ledger, String contract, List<LedgerRecord> records) {
        if (jumps.read().hasJumped()) {
            throw new LedgerException(
                    LedgerException.Stage.SUBMIT,
                    "this service's clock has jumped, so records wait for up to " + AFTER_JUMP.toSeconds() + " s",
                    null);
        }
        long start = System.nanoTime();
        Ledger.Endorsed endorsed = ledger.endorse(
                contract,
                Contract.SUBMIT,
                List.of(Batch.newBuilder().addAllRecords(records).build().toByteString()));
        List<Outcome> outcomes = Records.stored(
                        Outcomes.parser(), endorsed.result().toByteArray())
                .getOutcomesList();
        if (!outcomes.stream()
                .map(Outcome::getRecordId)
                .toList()
                .equals(records.stream().map(Records::id).toList())) {
            throw new LedgerException(
                    LedgerException.Stage.ENDORSE,
                    contract + " returned verdicts for other records than it was given",
                    null);
        }
        List<Result> results = IntStream.range(0, records.size())
                .mapToObj(at -> new Result(records.get(at), outcomes.get(at)))
                .toList();
        List<LedgerRecord> accepted =
                results.stream().filter(Result::accepted).map(Result::record).toList();
        if (accepted.size() == records.size()) {
            endorsed.submit();
            meters.committed(ledger.channel(), contract, records.size(), System.nanoTime() - start);
        } else if (!accepted.isEmpty()) {
            return Stream.concat(
                            submit(ledger, contract, accepted).stream(),
                            results.stream().filter(one -> !one.accepted()))
                    .toList();
        }
        return results;
    }
}
