package io.pqtrust.e2e;

import io.pqtrust.devstack.Programs;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The {@code pqtrust} command's jar, as a process. */
record Cli(Map<String, String> environment) {
    Cli with(String variable, String value) {
        Map<String, String> more = new HashMap<>(environment);
        more.put(variable, value);
        return new Cli(more);
    }

    ProcessResult run(Object... arguments) {
        List<String> command = new ArrayList<>(Programs.command(Programs.cli(), 256));
        Stream.of(arguments).map(String::valueOf).forEach(command::add);
        return ProcessResult.run(command, environment);
    }

    /** Runs with {@code --json}, and expects this exit status. */
    JsonNode json(int status, Object... arguments) {
        return run(Stream.concat(Stream.of(arguments), Stream.of("--json")).toArray())
                .json(status);
    }
}
