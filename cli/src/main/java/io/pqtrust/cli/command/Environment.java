package io.pqtrust.cli.command;

import io.pqtrust.client.Protocol;
import io.pqtrust.client.Service;
import io.pqtrust.client.internal.DevSettings;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The environment, over a stack's env file. A stack's settings, from its file or sourced into the shell, are left out of
 * a command that is aimed at any other service.
 *
 * @param own the variables that the user set, as opposed to a stack
 * @param setAside the names of a stack's settings that were left out
 */
record Environment(Map<String, String> values, Set<String> own, Set<String> setAside) {
    /** @param named whether the user named the file, which then takes the place of a sourced one */
    static Environment of(
            Map<String, String> environment, Map<String, String> file, boolean named, Map<Service, String> addresses) {
        Map<String, String> given = DevSettings.in(environment)
                .filter(_ -> named)
                .map(sourced -> sourced.removedFrom(environment))
                .orElse(environment);
        Map<String, String> shell = DevSettings.applicable(given, addresses);
        Set<Service> elsewhere = DevSettings.ofFile(file).elsewhere(shell, addresses);
        boolean written = named && DevSettings.in(file).isEmpty();
        if (written) {
            // A file that the user wrote may leave some addresses to flags.
            elsewhere.removeIf(service -> !file.containsKey(service.variable(Protocol.REST)));
        }
        Map<String, String> values = new HashMap<>(elsewhere.isEmpty() ? file : Map.of());
        values.putAll(shell);
        values.remove(DevSettings.MARKER);
        Set<String> own = DevSettings.in(shell)
                .map(sourced -> sourced.removedFrom(shell))
                .orElse(shell)
                .keySet();
        Set<String> setAside = Stream.concat(file.keySet().stream(), given.keySet().stream())
                .filter(name -> !values.containsKey(name))
                .collect(Collectors.toSet());
        return new Environment(values, written ? values.keySet() : own, setAside);
    }

    boolean isStacks(String name) {
        return values.containsKey(name) && !own.contains(name);
    }

    Optional<String> get(String name) {
        return Optional.ofNullable(values.get(name)).filter(value -> !value.isEmpty());
    }

    /** Leaves out the values. */
    @Override
    public String toString() {
        return "variables";
    }
}
