package io.pqtrust.e2e.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** A program that has run to its end. */
record CommandResult(List<String> command, int status, String out, String err) {
    static final Path CHECKOUT = Path.of(System.getProperty("pqtrust.checkout"));

    /** Ends a hang, and measures nothing. */
    static final Duration PATIENCE = Duration.ofMinutes(8);

    /** Expects success, and returns the output. */
    static String run(Object... command) {
        return attempt(Map.of(), "", command).succeeded();
    }

    /** A list among the words stands for its items. */
    static CommandResult attempt(Map<String, String> environment, String input, Object... words) {
        List<String> command = flatten(words).toList();
        var builder = new ProcessBuilder(command);
        builder.environment().putAll(environment);
        try (ExecutorService readers = Executors.newVirtualThreadPerTaskExecutor()) {
            Process process = builder.start();
            try {
                Future<byte[]> out = readers.submit(process.getInputStream()::readAllBytes);
                Future<byte[]> err = readers.submit(process.getErrorStream()::readAllBytes);
                try (OutputStream in = process.getOutputStream()) {
                    in.write(input.getBytes(UTF_8));
                }
                assertThat(process.waitFor(PATIENCE)).as("%s ends", command).isTrue();
                return new CommandResult(
                        command, process.exitValue(), new String(out.get(), UTF_8), new String(err.get(), UTF_8));
            } finally {
                process.destroyForcibly();
            }
        } catch (IOException | InterruptedException | ExecutionException e) {
            throw new IllegalStateException("cannot run " + command, e);
        }
    }

    static ConditionFactory await(String what) {
        return Awaitility.await(what).atMost(PATIENCE).pollInSameThread().pollInterval(Duration.ofMillis(250));
    }

    String succeeded() {
        assertThat(status)
                .as("the exit status of %s, after:%n%s%s", command, out, err)
                .isZero();
        return out;
    }

    /** Expects failure, and returns the complaint. */
    String refused() {
        assertThat(status).as("the exit status of %s", command).isNotZero();
        return err;
    }

    private static Stream<String> flatten(Object word) {
        return switch (word) {
            case Object[] words -> Stream.of(words).flatMap(CommandResult::flatten);
            case List<?> words -> flatten(words.toArray());
            default -> Stream.of(word.toString());
        };
    }
}
