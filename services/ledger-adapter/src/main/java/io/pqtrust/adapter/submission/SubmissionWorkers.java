package io.pqtrust.adapter.submission;

import static java.util.Objects.requireNonNull;

import io.pqtrust.adapter.ledger.ChannelWorkers;
import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.adapter.ledger.Ledgers;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.chaincode.Contract;
import io.pqtrust.kit.database.Wakeups;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.context.SmartLifecycle;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Queues records for submission. A transaction calls one contract on one channel, so each such pair has a worker. */
@Component
public final class SubmissionWorkers implements SmartLifecycle {
    private final Map<String, ChannelWorkers<SubmissionWorker>> byContract = new LinkedHashMap<>();

    SubmissionWorkers(
            Ledgers ledgers,
            BatchSettings settings,
            PendingRecords pending,
            BatchSubmitter submitter,
            VerdictHandler verdictHandler,
            JdbcClient jdbc,
            Wakeups wakeups) {
        for (Contract contract : Contract.anchoring()) {
            byContract.put(
                    contract.name(),
                    new ChannelWorkers<>(
                            ledgers,
                            ledger -> new SubmissionWorker(
                                    ledger,
                                    contract.name(),
                                    settings,
                                    pending,
                                    submitter,
                                    verdictHandler,
                                    new SubmissionLease(jdbc, wakeups, ledger.channel(), contract.name()))) {});
        }
    }

    public void add(Ledger ledger, LedgerRecord record, boolean urgent) {
        of(ledger, record).store(List.of(PendingRecord.of(record)), urgent);
    }

    SubmissionWorker of(Ledger ledger, LedgerRecord record) {
        return requireNonNull(byContract.get(Contract.storing(record))).of(ledger);
    }

    /** Why records are not reaching this channel, if they are not. */
    public Optional<String> problem(Ledger ledger) {
        return byContract.values().stream()
                .flatMap(workers -> workers.of(ledger).problem().stream())
                .findFirst();
    }

    @Override
    public void start() {
        byContract.values().forEach(ChannelWorkers::start);
    }

    @Override
    public void stop() {
        byContract.values().forEach(ChannelWorkers::stop);
    }

    @Override
    public boolean isRunning() {
        return byContract.values().stream().anyMatch(ChannelWorkers::isRunning);
    }

    @Override
    public int getPhase() {
        return 0;
    }
}
