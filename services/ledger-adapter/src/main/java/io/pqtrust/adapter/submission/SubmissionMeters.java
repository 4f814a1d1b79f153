package io.pqtrust.adapter.submission;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.DistributionSummary;
import io.micrometer.core.instrument.MeterRegistry;
import io.pqtrust.adapter.ledger.LedgerException;
import io.pqtrust.api.contract.v1.Verdict;
import io.pqtrust.chaincode.Contract;
import io.pqtrust.kit.messaging.Channels;
import io.pqtrust.kit.telemetry.HistogramBuckets;
import io.pqtrust.kit.telemetry.Tags;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.springframework.stereotype.Component;

/**
 * The metrics of submitted batches. Counters are registered at start-up, since Prometheus sees no increase in a series'
 * first value.
 */
@Component
final class SubmissionMeters {
    private static final List<Verdict> VERDICTS = List.of(
            Verdict.VERDICT_ACCEPTED,
            Verdict.VERDICT_DUPLICATE,
            Verdict.VERDICT_DEFERRED,
            Verdict.VERDICT_REJECTED,
            Verdict.VERDICT_SUPERSEDED);

    private final MeterRegistry meters;

    SubmissionMeters(MeterRegistry meters, Channels channels) {
        this.meters = meters;
        for (String channel : channels.all()) {
            for (LedgerException.Stage stage : LedgerException.Stage.values()) {
                failures(channel, stage);
            }
            for (Contract contract : Contract.anchoring()) {
                transactions(channel, contract.name());
                VERDICTS.forEach(verdict -> verdicts(channel, contract.name(), verdict));
            }
        }
    }

    static String name(Verdict verdict) {
        return Tags.of(verdict).replace("verdict-", "");
    }

    void failed(String channel, LedgerException.Stage stage) {
        failures(channel, stage).increment();
    }

    void decided(String channel, String contract, List<BatchSubmitter.Result> batch) {
        batch.stream()
                .collect(Collectors.groupingBy(result -> result.outcome().getVerdict(), Collectors.counting()))
                .forEach(
                        (verdict, count) -> verdicts(channel, contract, verdict).increment(count.doubleValue()));
    }

    void committed(String channel, String contract, int records, long nanos) {
        transactions(channel, contract).increment();
        DistributionSummary.builder("pqtrust.ledger.batch.size")
                .description("Records in a committed transaction")
                .baseUnit("records")
                .serviceLevelObjectives(HistogramBuckets.doubling(1, 1024))
                .tags("channel", channel, "contract", contract)
                .register(meters)
                .record(records);
        HistogramBuckets.work("pqtrust.ledger.commit.duration")
                .description("Time from requesting a transaction's endorsement until it is committed")
                .tags("channel", channel, "contract", contract)
                .register(meters)
                .record(nanos, TimeUnit.NANOSECONDS);
    }

    private Counter failures(String channel, LedgerException.Stage stage) {
        return Counter.builder("pqtrust.ledger.failures")
                .description("Attempts to submit a batch that failed")
                .tags("channel", channel, "stage", Tags.of(stage))
                .register(meters);
    }

    private Counter transactions(String channel, String contract) {
        return Counter.builder("pqtrust.ledger.transactions")
                .description("Transactions committed")
                .tags("channel", channel, "contract", contract)
                .register(meters);
    }

    private Counter verdicts(String channel, String contract, Verdict verdict) {
        return Counter.builder("pqtrust.ledger.verdicts")
                .description("The contracts' verdicts on records, counted at each attempt")
                .tags("channel", channel, "contract", contract, "verdict", name(verdict))
                .register(meters);
    }
}
