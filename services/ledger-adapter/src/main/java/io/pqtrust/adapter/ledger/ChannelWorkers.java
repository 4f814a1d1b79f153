package io.pqtrust.adapter.ledger;

import static java.util.Objects.requireNonNull;

import io.pqtrust.kit.Worker;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.springframework.context.SmartLifecycle;

/** A worker for each channel, so that none waits for another's. */
public abstract class ChannelWorkers<W extends Worker> implements SmartLifecycle {
    private final Map<String, W> workers;

    protected ChannelWorkers(Ledgers ledgers, Function<Ledger, W> worker) {
        workers = ledgers.all().stream().collect(Collectors.toUnmodifiableMap(Ledger::channel, worker));
    }

    public final W of(Ledger ledger) {
        return requireNonNull(workers.get(ledger.channel()));
    }

    @Override
    public final void start() {
        workers.values().forEach(Worker::start);
    }

    @Override
    public final void stop() {
        workers.values().forEach(Worker::stop);
    }

    @Override
    public final boolean isRunning() {
        return workers.values().stream().anyMatch(Worker::isRunning);
    }

    /** The same phase as a single {@code Worker}. */
    @Override
    public final int getPhase() {
        return 0;
    }
}
