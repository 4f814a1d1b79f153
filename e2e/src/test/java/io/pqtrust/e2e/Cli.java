package io.pqtrust.e2e;

import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import io.pqtrust.devstack.Programs;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The {@code pqtrust} command's jar. It runs in this JVM, since starting another costs far more than most commands. */
record Cli(Map<String, String> environment, boolean forked) {
    /** Sees only the jar and the libraries in its manifest, so the command shares no class or cache with the tests. */
    private static final ClassLoader JAR = loadJar();

    Cli(Map<String, String> environment) {
        this(environment, false);
    }

    /** For a test of what only a process has: its exit status, its arguments' encoding, or its libraries' logs. */
    Cli asProcess() {
        return new Cli(environment, true);
    }

    Cli with(String variable, String value) {
        Map<String, String> more = new HashMap<>(environment);
        more.put(variable, value);
        return new Cli(more, forked);
    }

    ProcessResult run(Object... arguments) {
        List<String> words = Stream.of(arguments).map(String::valueOf).toList();
        return forked ? fork(words) : assertTimeoutPreemptively(Timeouts.LIMIT, () -> call(words), words::toString);
    }

    /** Runs with {@code --json}, and expects this exit status. */
    JsonNode json(int status, Object... arguments) {
        return run(Stream.concat(Stream.of(arguments), Stream.of("--json")).toArray())
                .json(status);
    }

    private ProcessResult fork(List<String> arguments) {
        List<String> command = new ArrayList<>(Programs.command(Programs.cli(), 256));
        command.addAll(arguments);
        return ProcessResult.run(command, environment);
    }

    /** Runs on a thread of its own, which ends with the command. */
    private ProcessResult call(List<String> arguments) throws ReflectiveOperationException {
        Thread.currentThread().setContextClassLoader(JAR);
        var out = new StringWriter();
        var err = new StringWriter();
        int status = (int) JAR.loadClass("io.pqtrust.cli.Pqtrust")
                .getMethod("run", List.class, Map.class, PrintWriter.class, PrintWriter.class)
                .invoke(null, arguments, environment, new PrintWriter(out), new PrintWriter(err));
        return new ProcessResult(status, out.toString(), err.toString());
    }

    private static ClassLoader loadJar() {
        try {
            return new URLClassLoader(new URL[] {Programs.cli().toUri().toURL()}, ClassLoader.getPlatformClassLoader());
        } catch (MalformedURLException e) {
            throw new UncheckedIOException(e);
        }
    }
}
