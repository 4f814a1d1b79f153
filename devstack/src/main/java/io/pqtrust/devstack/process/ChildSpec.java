package io.pqtrust.devstack.process;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * How to run a child process.
 *
 * @param name names its pid file and its log
 * @param command must stay in the foreground; anyone on the machine can read it, so it holds no secret
 * @param environment all it gets, apart from the caller's {@code PATH}, home, locale and the like
 * @param stopSignal the signal that asks it to shut down in good order
 */
public record ChildSpec(
        String name, List<String> command, Map<String, String> environment, Path workingDirectory, Signal stopSignal) {

    public ChildSpec {
        command = List.copyOf(command);
        environment = Map.copyOf(environment);
    }

    public ChildSpec(String name, List<String> command, Map<String, String> environment, Path workingDirectory) {
        this(name, command, environment, workingDirectory, Signal.TERM);
    }

    /** Leaves out the environment, which holds secrets. */
    @Override
    public String toString() {
        return name + " " + command;
    }
}
