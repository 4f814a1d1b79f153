package io.pqtrust.lab.peers;

import io.pqtrust.devstack.FreePorts;
import io.pqtrust.devstack.PrivateFiles;
import io.pqtrust.devstack.RunningStack;
import io.pqtrust.devstack.process.Supervisor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** Starts the CAs in a temporary directory, and measures one at a time. */
final class Comparison implements AutoCloseable {
    private static final Duration WARM_UP_STEP = Duration.ofSeconds(5);
    private static final Duration QUIET_WINDOW = Duration.ofMillis(500);
    private static final Duration QUIET_CPU = Duration.ofMillis(100);
    private static final int QUIET_ATTEMPTS = 60;

    private final Plan plan;
    private final Consumer<String> progress;
    private final Path dir;
    private final Supervisor supervisor;
    private final Thread onSignal = new Thread(this::close, "stop-comparison");
    private final List<RoundRunner> drivers = new ArrayList<>();
    private final Map<String, List<String>> notInstalled = new LinkedHashMap<>();

    private Comparison(Plan plan, Path dir, Consumer<String> progress) {
        this.plan = plan;
        this.dir = dir;
        this.progress = progress;
        this.supervisor = new Supervisor(dir, progress);
    }

    /** @param parent on the disk to be measured */
    static ComparisonResult run(Plan plan, Path parent, Consumer<String> progress) {
        Path dir = PrivateFiles.directory(parent.toAbsolutePath().resolve("peers-" + PrivateFiles.randomHex(4)));
        try (var comparison = new Comparison(plan, dir, progress)) {
            Runtime.getRuntime().addShutdownHook(comparison.onSignal);
            comparison.requireDisk();
            comparison.start();
            comparison.warmUp();
            return comparison.measure();
        }
    }

    @Override
    public synchronized void close() {
        supervisor.close();
        PrivateFiles.delete(dir);
    }

    private void requireDisk() {
        try {
            if (Set.of("tmpfs", "ramfs").contains(Files.getFileStore(dir).type())) {
                throw new ComparisonException(
                        dir.getParent() + " is in memory, where nothing is durable; name a disk with --dir");
            }
        } catch (IOException e) {
            progress.accept("Cannot tell whether " + dir + " is on a disk: " + e.getMessage());
        }
    }

    private void start() {
        Optional<RunningStack> named = plan.stack().map(RunningStack::in);
        var site = new Workspace(dir, supervisor, plan.path(), ClassicalAuthority.create(dir.resolve("authority")));
        int port = FreePorts.find();
        for (ClassicalCa peer : plan.peers()) {
            List<String> missing = peer.missing(plan.path());
            if (missing.isEmpty()) {
                progress.accept("Starting " + peer.label());
                enter(peer.start(site, port += 2));
            } else {
                progress.accept(peer.label() + " is not installed: found no " + String.join(" or ", missing));
                notInstalled.put(peer.label(), missing);
            }
        }
        if (!plan.profiles().isEmpty()) {
            RunningStack stack = named.orElseGet(this::startStack);
            for (String profile : plan.profiles()) {
                String name = profile.equals(plan.profiles().getFirst())
                        ? ComparisonResult.OURS
                        : ComparisonResult.OURS + "-" + profile;
                enter(new PqtrustCa(name, profile, stack));
            }
        }
        if (plan.floor()) {
            enter(BaselineCa.start(site, port + 2));
        }
    }

    private RunningStack startStack() {
        progress.accept("Starting pqtrust's whole stack, with " + plan.javaOptions());
        return RunningStack.start(dir.resolve("stack"), supervisor, plan.javaOptions());
    }

    private void enter(CaUnderTest contender) {
        drivers.add(new RoundRunner(contender, plan.clients()));
    }

    /**
     * Warms up in steps, each of which shows how many requests the next one needs. The JIT compiler runs mostly in the
     * pauses.
     */
    private void warmUp() {
        for (RoundRunner driver : drivers) {
            String name = driver.contender().name();
            Duration left = name.equals(ComparisonResult.OURS)
                    ? plan.warmUp()
                    : plan.warmUp().dividedBy(4);
            while (left.compareTo(Duration.ofMillis(200)) > 0) {
                Round round = driver.round(left.compareTo(WARM_UP_STEP) < 0 ? left : WARM_UP_STEP, this::awaitQuiet);
                progress.accept("Warming up " + name + ": " + Math.round(round.perSecond()) + " a second");
                left = left.minus(round.elapsed());
            }
        }
    }

    private ComparisonResult measure() {
        Map<RoundRunner, List<Round>> rounds = new LinkedHashMap<>();
        for (int number = 1; number <= plan.rounds(); number++) {
            for (RoundRunner driver : drivers) {
                Round round = driver.round(plan.round(), this::awaitQuiet);
                progress.accept("Round " + number + ", " + driver.contender().name() + ": "
                        + Math.round(round.perSecond()) + " a second");
                rounds.computeIfAbsent(driver, _ -> new ArrayList<>()).add(round);
            }
        }
        Map<String, Score> scores = new LinkedHashMap<>();
        rounds.forEach((driver, own) -> scores.put(
                driver.contender().name(), Score.of(driver.contender().setup(), own)));
        return new ComparisonResult(plan, scores, notInstalled);
    }

    /**
     * A projection, a vacuum or a JIT compiler that is still catching up would take processor time from the next CA.
     */
    private void awaitQuiet() {
        Map<String, ProcessHandle> everyone = new HashMap<>(Map.of("client", ProcessHandle.current()));
        drivers.forEach(driver -> driver.contender()
                .processes()
                .values()
                .forEach(process -> everyone.put(Long.toString(process.pid()), process)));
        for (int attempt = 0; attempt < QUIET_ATTEMPTS; attempt++) {
            var clock = new CpuClock(everyone);
            LockSupport.parkNanos(QUIET_WINDOW.toNanos());
            if (clock.total().compareTo(QUIET_CPU) <= 0) {
                return;
            }
        }
        progress.accept("The servers are still busy, which may slow this round");
    }
}
