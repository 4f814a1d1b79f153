package io.pqtrust.lab.peers;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pqtrust.devstack.PrivateFiles;
import io.pqtrust.devstack.process.ChildProcess;
import io.pqtrust.devstack.process.ChildSpec;
import io.pqtrust.devstack.process.ReadinessProbes;
import io.pqtrust.devstack.process.Supervisor;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where the peers run: one directory, so one disk, and one supervisor that stops them all. */
record Workspace(Path dir, Supervisor supervisor, SearchPath path, ClassicalAuthority authority) {
    static final Duration TIMEOUT = Duration.ofMinutes(2);

    Path home(String name) {
        return PrivateFiles.directory(dir.resolve(name));
    }

    Path writeJson(String name, String file, Map<String, ?> content) {
        Path written = home(name).resolve(file);
        PrivateFiles.write(written, Json.write(content));
        return written;
    }

    /** Starts a server with a home of its own, so that it reads and writes none of the user's settings. */
    ProcessHandle serve(String program, int port, Map<String, String> environment, String... arguments) {
        ChildProcess child = supervisor.start(spec(program, program, environment, arguments));
        supervisor.awaitReady(child, TIMEOUT, () -> ReadinessProbes.listens(port));
        return ProcessHandle.of(child.pid()).orElseThrow();
    }

    void run(String program, String owner, String... arguments) {
        supervisor.run(spec(program, owner, Map.of(), arguments), TIMEOUT);
    }

    /** The first version number that the program prints. */
    String version(String program) {
        try {
            Process process = new ProcessBuilder(
                            path.find(program).orElseThrow().toString(), "version")
                    .redirectErrorStream(true)
                    .start();
            Matcher number = Pattern.compile("(?<![\\w.])v?(\\d+\\.\\d+\\.\\d+)")
                    .matcher(new String(process.getInputStream().readAllBytes(), UTF_8));
            return number.find() ? program + " " + number.group(1) : program;
        } catch (IOException e) {
            throw new ComparisonException("cannot run " + program + ": " + e.getMessage(), e);
        }
    }

    private ChildSpec spec(String program, String owner, Map<String, String> environment, String... arguments) {
        List<String> command =
                new ArrayList<>(List.of(path.find(program).orElseThrow().toString()));
        command.addAll(List.of(arguments));
        Map<String, String> settings = new HashMap<>(environment);
        settings.put("HOME", home(owner).toString());
        // Go's default collects a small heap very often. The JVMs get room to spare, so these do too.
        settings.put("GOGC", "400");
        return new ChildSpec(program, command, settings, home(owner));
    }
}
