package io.pqtrust.adapter.query;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.pqtrust.adapter.ledger.ChannelWorkers;
import io.pqtrust.adapter.ledger.CheckResult;
import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.adapter.ledger.Ledgers;
import io.pqtrust.chaincode.Contract;
import io.pqtrust.kit.Worker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * Checks a channel every few seconds and caches the result, so that health and metrics answer even while the channel
 * hangs.
 */
final class ChannelMonitor extends Worker {
    private static final Logger LOG = LoggerFactory.getLogger(ChannelMonitor.class);
    private static final Duration INTERVAL = Duration.ofSeconds(5);
    /** For this long after start-up, an unhealthy channel is checked twice a second. */
    private static final Duration STARTING = Duration.ofMinutes(1);

    private final Ledger ledger;
    private final ChannelDiagnostics diagnostics;
    private final Map<String, Boolean> pinned = new ConcurrentHashMap<>();
    private volatile List<String> problems = List.of("it has not been tried yet");
    private final long started = System.nanoTime();
    private long nextCheck = started;

    private ChannelMonitor(Ledger ledger, ChannelDiagnostics diagnostics, MeterRegistry meters) {
        super(ledger.channel() + "-monitor", Duration.ofMillis(500));
        this.ledger = ledger;
        this.diagnostics = diagnostics;
        Gauge.builder("pqtrust.ledger.up", () -> problems().isEmpty() ? 1 : 0)
                .description("1 if the channel can be read and written, else 0")
                .tag("channel", ledger.channel())
                .register(meters);
        for (Contract contract : Contract.all()) {
            Gauge.builder("pqtrust.ledger.chaincode.mismatch", () -> pinned.getOrDefault(contract.name(), true) ? 0 : 1)
                    .description("1 if the chaincode's definition differed from its pin at the last check, else 0")
                    .tags("channel", ledger.channel(), "chaincode", contract.name())
                    .register(meters);
        }
    }

    @Component
    static final class Monitors extends ChannelWorkers<ChannelMonitor> {
        Monitors(Ledgers ledgers, ChannelDiagnostics diagnostics, MeterRegistry meters) {
            super(ledgers, ledger -> new ChannelMonitor(ledger, diagnostics, meters));
        }
    }

    List<String> problems() {
        return failure().map(List::of).orElse(problems);
    }

    @Override
    protected boolean step() {
        boolean awaited = !problems.isEmpty() && System.nanoTime() - started < STARTING.toNanos();
        if (awaited || System.nanoTime() - nextCheck >= 0) {
            problems = check().stream()
                    .filter(finding -> !finding.ok())
                    .map(CheckResult::detail)
                    .distinct()
                    .toList();
            nextCheck = System.nanoTime() + INTERVAL.toNanos();
        }
        return false;
    }

    private List<CheckResult> check() {
        ledger.leaveStalledPeer();
        List<CheckResult> findings = new ArrayList<>(ledger.definitions());
        for (CheckResult definition : findings) {
            Boolean before = pinned.put(definition.subject(), definition.ok());
            if (!definition.ok() && !Objects.equals(before, false)) {
                LOG.error("{}", definition.detail());
            }
        }
        findings.addAll(diagnostics.checkHealth(ledger));
        return findings;
    }
}
