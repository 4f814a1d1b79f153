package io.pqtrust.devstack.process;

import io.pqtrust.devstack.DevStackException;
import io.pqtrust.devstack.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * {@code NAME.pid} holds a child's pid and nothing else, for scripts. Pids are reused, so {@code .NAME.started} next to
 * it holds the child's start time, to tell it from an unrelated process, and its stop signal.
 */
record PidFile(Path dir, String name) {
    private static final Pattern STARTED = Pattern.compile("(\\d{1,10}) (\\d{1,15}) (TERM|INT)");
    // Linux derives start times from a boot time in whole seconds, which moves a little as the clock is adjusted.
    private static final Duration CLOCK_SLACK = Duration.ofSeconds(2);

    record Leftover(String name, ProcessHandle process, Instant started, Signal stopSignal) {}

    /** The children that an earlier supervisor left running, youngest first. */
    static List<Leftover> leftovers(List<PidFile> files) {
        return files.stream()
                .flatMap(file -> file.leftover().stream())
                .sorted(Comparator.comparing(Leftover::started).reversed())
                .toList();
    }

    static List<PidFile> in(Path dir) {
        try (Stream<Path> files = Files.list(dir)) {
            return files.map(file -> file.getFileName().toString())
                    .filter(file -> file.endsWith(".pid"))
                    .map(file -> new PidFile(dir, file.substring(0, file.length() - ".pid".length())))
                    .toList();
        } catch (IOException e) {
            throw new DevStackException("cannot list " + dir + ": " + e, e);
        }
    }

    void write(ProcessHandle process, Signal stopSignal) {
        long started = process.info().startInstant().orElseGet(Instant::now).toEpochMilli();
        PrivateFiles.write(started(), process.pid() + " " + started + " " + stopSignal + "\n");
        PrivateFiles.write(pid(), process.pid() + "\n");
    }

    void delete() {
        PrivateFiles.delete(pid());
        PrivateFiles.delete(started());
    }

    private Optional<Leftover> leftover() {
        Matcher recorded = STARTED.matcher(Files.exists(started()) ? PrivateFiles.read(started()) : "");
        if (!recorded.matches()) {
            return Optional.empty();
        }
        Instant started = Instant.ofEpochMilli(Long.parseLong(recorded.group(2)));
        return ProcessHandle.of(Long.parseLong(recorded.group(1)))
                .filter(Signal::isRunning)
                .filter(process -> startedAt(process, started))
                .map(process -> new Leftover(name, process, started, Signal.valueOf(recorded.group(3))));
    }

    private static boolean startedAt(ProcessHandle process, Instant recorded) {
        return process.info()
                .startInstant()
                .filter(actual -> Duration.between(actual, recorded).abs().compareTo(CLOCK_SLACK) <= 0)
                .isPresent();
    }

    private Path pid() {
        return dir.resolve(name + ".pid");
    }

    private Path started() {
        return dir.resolve("." + name + ".started");
    }
}
