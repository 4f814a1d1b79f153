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

/** Looks at a channel every few seconds, so that health and metrics answer at once even while it hangs. */
final class ChannelMonitor extends Worker {
    private static final Logger LOG = LoggerFactory.getLogger(ChannelMonitor.class);
    private static final Duration INTERVAL = Duration.ofSeconds(5);
    /** For this long after start-up, a channel that is not well yet is looked at twice a second. */
    private static final Duration STARTING = Duration.ofMinutes(1);

    private final Ledger ledger;
    private final ChannelDiagnostics diagnosis;
    private final Map<String, Boolean> pinned = new ConcurrentHashMap<>();
    private volatile List<String> problems = List.of("it has not been tried yet");
    private final long started = System.nanoTime();
    private long lookAt = started;

    private ChannelMonitor(Ledger ledger, ChannelDiagnostics diagnosis, MeterRegistry meters) {
        super(ledger.channel() + "-watch", Duration.ofMillis(500));
        this.ledger = ledger;
        this.diagnosis = diagnosis;
        Gauge.builder("pqtrust.ledger.up", () -> problems().isEmpty() ? 1 : 0)
                .description("Whether the channel is read and written")
                .tag("channel", ledger.channel())
                .register(meters);
        for (Contract contract : Contract.all()) {
            Gauge.builder("pqtrust.ledger.chaincode.mismatch", () -> pinned.getOrDefault(contract.name(), true) ? 0 : 1)
                    .description("Whether the chaincode's definition was last seen to differ from its pin")
                    .tags("channel", ledger.channel(), "chaincode", contract.name())
                    .register(meters);
        }
    }

    @Component
    static final class Monitors extends ChannelWorkers<ChannelMonitor> {
        Monitors(Ledgers ledgers, ChannelDiagnostics diagnosis, MeterRegistry meters) {
            super(ledgers, ledger -> new ChannelMonitor(ledger, diagnosis, meters));
        }
    }

    List<String> problems() {
        return failure().map(List::of).orElse(problems);
    }

    @Override
    protected boolean step() {
        boolean awaited = !problems.isEmpty() && System.nanoTime() - started < STARTING.toNanos();
        if (awaited || System.nanoTime() - lookAt >= 0) {
            problems = look().stream()
                    .filter(finding -> !finding.ok())
                    .map(CheckResult::detail)
                    .distinct()
                    .toList();
            lookAt = System.nanoTime() + INTERVAL.toNanos();
        }
        return false;
    }

    private List<CheckResult> look() {
        ledger.leaveStalledPeer();
        List<CheckResult> findings = new ArrayList<>(ledger.definitions());
        for (CheckResult definition : findings) {
            Boolean before = pinned.put(definition.subject(), definition.ok());
            if (!definition.ok() && !Objects.equals(before, false)) {
                LOG.error("{}", definition.detail());
            }
        }
        findings.add(diagnosis.trustList(ledger));
        findings.addAll(diagnosis.progress(ledger));
        return findings;
    }
}
