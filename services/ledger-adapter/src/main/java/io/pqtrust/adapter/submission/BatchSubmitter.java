package io.pqtrust.adapter.submission;

import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.adapter.ledger.LedgerException;
import io.pqtrust.api.contract.v1.Batch;
import io.pqtrust.api.contract.v1.Outcome;
import io.pqtrust.api.contract.v1.Outcomes;
import io.pqtrust.api.contract.v1.Verdict;
import io.pqtrust.chaincode.Contract;
import io.pqtrust.pki.record.Records;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Submits one batch to a contract, and returns the verdict on each record. */
@Component
public final class BatchSubmitter {
    /** How often a batch is retried at once after an MVCC conflict, before that counts as a failure. */
    private static final int CONFLICTS = 3;

    /** A record, and the contract's verdict on it. */
    public record Result(PendingRecord pending, Outcome outcome) {
        boolean accepted() {
            return outcome.getVerdict() == Verdict.VERDICT_ACCEPTED;
        }
    }

    private final SubmissionMeters meters;
    private final RecordTraces traces;
    private final ClockJumps jumps;

    BatchSubmitter(SubmissionMeters meters, RecordTraces traces, ClockJumps jumps) {
        this.jumps = jumps;
        this.traces = traces;
        this.meters = meters;
    }

    /**
     * Returns once the accepted records are committed. After a failure they may still commit, and a retry reports them
     * as duplicates.
     */
    public List<Result> deliver(Ledger ledger, String contract, List<PendingRecord> records) {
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
    private List<Result> submit(Ledger ledger, String contract, List<PendingRecord> records) {
        jumps.requireNone();
        long start = System.nanoTime();
        Ledger.Endorsed endorsed = ledger.endorse(
                contract,
                Contract.SUBMIT,
                List.of(Batch.newBuilder()
                        .addAllRecords(
                                records.stream().map(PendingRecord::record).toList())
                        .build()
                        .toByteString()));
        List<Outcome> outcomes = Records.stored(
                        Outcomes.parser(), endorsed.result().toByteArray())
                .getOutcomesList();
        if (!outcomes.stream()
                .map(Outcome::getRecordId)
                .toList()
                .equals(records.stream().map(PendingRecord::id).toList())) {
            throw new LedgerException(
                    LedgerException.Stage.ENDORSE,
                    contract + " returned verdicts for other records than it was given",
                    null);
        }
        List<Result> results = IntStream.range(0, records.size())
                .mapToObj(at -> new Result(records.get(at), outcomes.get(at)))
                .toList();
        List<PendingRecord> accepted =
                results.stream().filter(Result::accepted).map(Result::pending).toList();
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
