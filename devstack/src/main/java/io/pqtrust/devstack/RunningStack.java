package io.pqtrust.devstack;

import io.pqtrust.devstack.process.ChildProcess;
import io.pqtrust.devstack.process.ChildSpec;
import io.pqtrust.devstack.process.Supervisor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A stack that another process runs with {@code pqtrust dev}, known by its directory.
 *
 * @param environment what {@code DIR/env} holds
 */
public record RunningStack(Path dir, Map<String, String> environment) {
    /** For measuring. A stack's own options favour a quick start, and leave out the optimising compiler. */
    public static final String PRODUCTION_JAVA_OPTIONS = "-Xms512m -Xmx512m -XX:+UseSerialGC";

    /** Starts one on free ports, as the child {@code stack} of a supervisor, with these options for each of its JVMs. */
    public static RunningStack start(Path dir, Supervisor supervisor, String javaOptions) {
        List<String> arguments = new ArrayList<>();
        System.getProperties().stringPropertyNames().stream()
                .filter(name -> name.startsWith("pqtrust."))
                .forEach(name -> arguments.add("-D" + name + "=" + System.getProperty(name)));
        arguments.addAll(List.of(
                "-jar",
                Programs.cli().toString(),
                "dev",
                "--dir",
                dir.toString(),
                "--port",
                Integer.toString(FreePorts.find())));
        ChildProcess child = supervisor.start(new ChildSpec(
                "stack",
                Programs.java(256, arguments.toArray(String[]::new)),
                Map.of("PQTRUST_DEV_JAVA_OPTIONS", javaOptions),
                supervisor.logs()));
        supervisor.awaitReady(child, Duration.ofMinutes(10), () -> runsIn(dir));
        return in(dir);
    }

    public static boolean runsIn(Path dir) {
        return Files.isRegularFile(new StackDirectory(dir).env());
    }

    public static RunningStack in(Path dir) {
        if (!runsIn(dir)) {
            throw new DevStackException("no stack runs in " + dir + "; start one with `pqtrust dev --dir " + dir + "`");
        }
        return new RunningStack(dir, EnvFile.read(new StackDirectory(dir).env()));
    }

    public String setting(String name) {
        String value = environment.get(name);
        if (value == null) {
            throw new DevStackException(new StackDirectory(dir).env() + " does not set " + name);
        }
        return value;
    }

    /** The present run of a child, such as {@code postgres} or {@code ca-service}. */
    public ProcessHandle process(String name) {
        String pid =
                PrivateFiles.read(dir.resolve("run").resolve(name + ".pid")).strip();
        return ProcessHandle.of(Long.parseLong(pid))
                .orElseThrow(() -> new DevStackException(name + " has stopped; its log is under " + dir));
    }

    /** Leaves out the environment, which holds a token. */
    @Override
    public String toString() {
        return "the stack in " + dir;
    }
}
