package io.pqtrust.e2e;

import io.pqtrust.devstack.RunningStack;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The processor time that each of a stack's processes has used, with the client's as {@code benchmark}. */
record ProcessorTime(Map<String, Duration> byProcess) {
    static ProcessorTime of(Stack stack) {
        return of(stack.dir(), ProcessHandle.current());
    }

    static ProcessorTime of(Path dir, ProcessHandle client) {
        var stack = new RunningStack(dir, Map.of());
        Map<String, Duration> used = new HashMap<>(Map.of("benchmark", usedBy(client)));
        try (Stream<Path> files = Files.list(dir.resolve("run"))) {
            files.map(file -> file.getFileName().toString())
                    .filter(name -> name.endsWith(".pid"))
                    .map(name -> name.substring(0, name.length() - ".pid".length()))
                    .forEach(name -> used.put(name, usedByFamily(stack.process(name))));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new ProcessorTime(used);
    }

    ProcessorTime since(ProcessorTime start) {
        Map<String, Duration> used = new HashMap<>(byProcess);
        used.replaceAll((name, time) -> time.minus(start.byProcess.getOrDefault(name, Duration.ZERO)));
        return new ProcessorTime(used);
    }

    /** In milliseconds for each of that many items, with the largest share first. */
    String per(int count) {
        Function<Duration, String> each = time -> String.format(Locale.ROOT, "%.2f", time.toNanos() / 1e6 / count);
        return each.apply(byProcess.values().stream().reduce(Duration.ZERO, Duration::plus)) + " ms: "
                + byProcess.entrySet().stream()
                        .sorted(Map.Entry.<String, Duration>comparingByValue().reversed())
                        .map(process -> process.getKey() + " " + each.apply(process.getValue()))
                        .collect(Collectors.joining(", "));
    }

    /** PostgreSQL works in its children. */
    private static Duration usedByFamily(ProcessHandle parent) {
        return parent.descendants().map(ProcessorTime::usedBy).reduce(usedBy(parent), Duration::plus);
    }

    private static Duration usedBy(ProcessHandle process) {
        return process.info().totalCpuDuration().orElse(Duration.ZERO);
    }
}
