package io.pqtrust.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.pqtrust.devstack.FreePorts;
import io.pqtrust.devstack.RunningStack;
import io.pqtrust.devstack.postgres.Postgres;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Whole exchanges and logins a second, beside those of the built checkout in {@code -Dbenchmark.baseline} and beside a
 * floor. It runs only when named, and writes {@code e2e/target/capacity.txt}.
 */
class CapacityBenchmark {
    private static final int WARM_UP = Integer.getInteger("benchmark.warmUp", 90);
    private static final int SECONDS = Integer.getInteger("benchmark.seconds", 10);
    private static final int ROUNDS = 3;
    private static final List<String> WORK = List.of("exchange", "login");

    private record Round(double perSecond, String cost) {}

    private final List<String> report = new ArrayList<>();

    @Test
    void measure(@TempDir Path dir) throws Exception {
        String baseline = System.getProperty("benchmark.baseline");
        Map<String, Double> now = rates("this checkout", Stack.CHECKOUT, dir.resolve("now"));
        if (baseline != null) {
            Map<String, Double> before = rates("the baseline", Path.of(baseline), dir.resolve("baseline"));
            WORK.forEach(work -> say("%s: %.1f times the baseline".formatted(work, now.get(work) / before.get(work))));
        }
        try (Postgres postgres = Postgres.start(dir.resolve("floor"), FreePorts.find());
                var floor = new ExchangeFloor(postgres.database("floor"))) {
            IntSupplier round = () -> SdkLoad.repeat(floor, Duration.ofSeconds(SECONDS / 2));
            SdkLoad.repeat(floor, Duration.ofSeconds(SECONDS));
            median("exchange, the floor", round, () -> ProcessorTime.of(dir.resolve("floor"), ProcessHandle.current()));
        }
        Files.write(Stack.CHECKOUT.resolve("e2e/target/capacity.txt"), report);
    }

    private Map<String, Double> rates(String name, Path checkout, Path dir) throws Exception {
        Path stackDir = Files.createDirectories(dir).resolve("stack");
        var dev = new ProcessBuilder(
                        checkout.resolve("pqtrust").toString(),
                        "dev",
                        "--dir=" + stackDir,
                        "--port=" + FreePorts.find(),
                        "--ledger=" + System.getProperty("pqtrust.ledger"))
                .redirectErrorStream(true)
                .redirectOutput(dir.resolve("dev.log").toFile());
        dev.environment().putIfAbsent("PQTRUST_DEV_JAVA_OPTIONS", RunningStack.PRODUCTION_JAVA_OPTIONS);
        Process supervisor = dev.start();
        try {
            await().atMost(Duration.ofMinutes(10)).until(() -> RunningStack.runsIn(stackDir) || !supervisor.isAlive());
            assertThat(supervisor.isAlive())
                    .as(Files.readString(dir.resolve("dev.log")))
                    .isTrue();
            return rates(name, checkout, RunningStack.in(stackDir));
        } finally {
            supervisor.destroy();
            supervisor.waitFor();
        }
    }

    private Map<String, Double> rates(String name, Path checkout, RunningStack stack) throws Exception {
        var command = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xms256m",
                        "-XX:+UseSerialGC",
                        "--enable-native-access=ALL-UNNAMED",
                        "--sun-misc-unsafe-memory-access=allow",
                        "-cp",
                        checkout.resolve("cli/target/lib/*").toString(),
                        Stack.CHECKOUT
                                .resolve("e2e/src/test/java/io/pqtrust/e2e/SdkLoad.java")
                                .toString())
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        command.environment().putAll(stack.environment());
        command.environment()
                .put("PQTRUST_HOME", stack.dir().resolveSibling("home").toString());
        Process client = command.start();
        try {
            Map<String, Double> rates = new HashMap<>();
            for (String work : WORK) {
                run(client, work, work.equals("login") ? WARM_UP / 4 : WARM_UP);
                IntSupplier round = () -> run(client, work, SECONDS);
                rates.put(
                        work,
                        median(work + ", " + name, round, () -> ProcessorTime.of(stack.dir(), client.toHandle())));
            }
            return rates;
        } finally {
            client.destroy();
        }
    }

    private static int run(Process client, String work, int seconds) {
        try {
            client.outputWriter().append(work + " " + seconds + "\n").flush();
            String done = client.inputReader().readLine();
            assertThat(done).as("the client's answer").isNotNull();
            return Integer.parseInt(done);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private double median(String title, IntSupplier work, Supplier<ProcessorTime> clock) {
        List<Round> rounds = Stream.generate(() -> {
                    ProcessorTime before = clock.get();
                    long start = System.nanoTime();
                    int done = work.getAsInt();
                    return new Round(
                            done * 1e9 / (System.nanoTime() - start),
                            clock.get().since(before).per(done));
                })
                .limit(ROUNDS)
                .sorted(Comparator.comparingDouble(Round::perSecond))
                .toList();
        Round median = rounds.get(ROUNDS / 2);
        say(String.format(
                Locale.ROOT,
                "%s: %.0f/s (%.0f to %.0f), %s",
                title,
                median.perSecond(),
                rounds.getFirst().perSecond(),
                rounds.getLast().perSecond(),
                median.cost()));
        return median.perSecond();
    }

    private void say(String line) {
        IO.println(line);
        report.add(line);
    }
}
