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

/** Takes one batch to a contract, and brings back its verdicts. */
@Component
public final class BatchSubmitter {
    /** How often a batch is endorsed again at once, before a conflict counts as a failure. */
    private static final int CONFLICTS = 3;

    /** The local ledger judges by this service's clock, and a rejection is final, so records wait to see whether a jump lasts. */
    private static final Duration AFTER_JUMP = Duration.ofSeconds(15);

    /** A record, and what the contract made of it. */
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

    /** Returns once the accepted records are committed. After a failure they may still be, and then come back as duplicates. */
    public List<Result> deliver(Ledger ledger, String contract, List<LedgerRecord> records) {
        for (int conflicts = 0; ; conflicts++) {
            RecordTraces.Attempt attempt = traces.begin(ledger.channel(), contract, records);
            try {
                List<Result> judged = submit(ledger, contract, records);
                meters.judged(ledger.channel(), contract, judged);
                attempt.judged(judged);
                return judged;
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
                    LedgerException.Stage.ENDORSE, contract + " judged other records than it was given", null);
        }
        List<Result> judged = IntStream.range(0, records.size())
                .mapToObj(at -> new Result(records.get(at), outcomes.get(at)))
                .toList();
        List<LedgerRecord> accepted =
                judged.stream().filter(Result::accepted).map(Result::record).toList();
        if (accepted.size() == records.size()) {
            endorsed.submit();
            meters.committed(ledger.channel(), contract, records.size(), System.nanoTime() - start);
        } else if (!accepted.isEmpty()) {
            return Stream.concat(
                            submit(ledger, contract, accepted).stream(),
                            judged.stream().filter(one -> !one.accepted()))
                    .toList();
        }
        return judged;
    }
}
