package io.pqtrust.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A process that has run to its end. */
record ProcessResult(int status, String out, String err) {
    /** Runs a command with no input, and with these variables alone. */
    static ProcessResult run(List<String> command, Map<String, String> environment) {
        return run(command, environment, "");
    }

    /** The same with some input. */
    static ProcessResult run(List<String> command, Map<String, String> environment, String input) {
        var builder = new ProcessBuilder(command);
        builder.environment().clear();
        builder.environment().putAll(environment);
        try (ExecutorService readers = Executors.newVirtualThreadPerTaskExecutor()) {
            Process process = builder.start();
            try {
                try (OutputStream in = process.getOutputStream()) {
                    in.write(input.getBytes(UTF_8));
                }
                Future<byte[]> out = readers.submit(process.getInputStream()::readAllBytes);
                Future<byte[]> err = readers.submit(process.getErrorStream()::readAllBytes);
                assertThat(process.waitFor(Timeouts.LIMIT))
                        .as("%s ends", command)
                        .isTrue();
                return new ProcessResult(
                        process.exitValue(), new String(out.get(), UTF_8), new String(err.get(), UTF_8));
            } finally {
                process.destroyForcibly();
            }
        } catch (IOException | InterruptedException | ExecutionException e) {
            throw new IllegalStateException("cannot run " + command, e);
        }
    }

    ProcessResult exited(int expected) {
        assertThat(status).as("the exit status, after:%n%s%s", out, err).isEqualTo(expected);
        return this;
    }

    /** Standard output, which must be one JSON value and nothing else. */
    JsonNode json(int expected) {
        return JsonMapper.shared().readTree(exited(expected).out());
    }
}
