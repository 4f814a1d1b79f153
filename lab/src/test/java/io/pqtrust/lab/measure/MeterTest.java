package io.pqtrust.lab.measure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MeterTest {
    @Test
    void every_result_is_checked_and_warm_up_is_not_counted() {
        var made = new AtomicLong();
        var checked = new AtomicLong();
        var trial = new CheckedOperation<>(
                "count", made::incrementAndGet, number -> assertThat(number).isEqualTo(checked.incrementAndGet()));

        Timing timing = Meter.measure(Duration.ofMillis(200), List.of(trial)).get("count");

        assertThat(checked.get()).isEqualTo(made.get());
        assertThat(timing.samples() < made.get()).isEqualTo(timing.warm());
        assertThat(List.of(timing.p50Ms(), timing.p90Ms(), timing.p99Ms())).isSorted();
    }

    @Test
    void a_first_run_that_outlasts_the_budget_is_not_the_result() {
        var runs = new AtomicLong();

        Timing timing = Meter.measure(
                        Duration.ofNanos(1),
                        List.of(new CheckedOperation<>(
                                "count",
                                runs::incrementAndGet,
                                run -> assertThat(run).isPositive())))
                .get("count");

        assertThat(timing.warm()).isTrue();
        assertThat(runs.get()).isGreaterThan(timing.samples());
    }

    @Test
    void with_no_budget_an_operation_runs_once_and_is_marked_cold() {
        Timing timing = Meter.measure(
                        Duration.ZERO,
                        List.of(new CheckedOperation<>(
                                "allocate",
                                () -> new byte[1 << 20],
                                bytes -> assertThat(bytes).isNotEmpty())))
                .get("allocate");

        assertThat(timing.samples()).isOne();
        assertThat(timing.warm()).isFalse();
        assertThat(timing.allocatedBytes()).isBetween(1L << 20, 2L << 20);
    }

    @Test
    void energy_is_the_packages_alone_and_survives_the_counter_wrapping(@TempDir Path powercap) throws IOException {
        for (var zone : Map.of("intel-rapl:0", "package-0", "intel-rapl:0:0", "core", "intel-rapl:1", "psys")
                .entrySet()) {
            Path dir = Files.createDirectory(powercap.resolve(zone.getKey()));
            Files.writeString(dir.resolve("name"), zone.getValue() + "\n");
            Files.writeString(dir.resolve("max_energy_range_uj"), "10000\n");
            Files.writeString(dir.resolve("energy_uj"), "9000\n");
        }
        var watch = new Stopwatch(Energy.under(powercap));

        watch.time(() -> Stream.of("intel-rapl:0", "intel-rapl:0:0", "intel-rapl:1")
                .map(zone -> assertDoesNotThrow(
                        () -> Files.writeString(powercap.resolve(zone).resolve("energy_uj"), "1500\n")))
                .toList());

        assertThat(watch.timing(true).millijoules()).isEqualTo(2.5);
        Files.delete(powercap.resolve("intel-rapl:0/energy_uj"));
        assertThat(Energy.under(powercap).isReadable()).isFalse();
    }
}
