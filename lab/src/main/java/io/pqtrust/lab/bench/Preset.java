package io.pqtrust.lab.bench;

import io.pqtrust.crypto.Engines;
import io.pqtrust.lab.algorithms.Implementation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How the measuring JVM is started. */
public enum Preset {
    PLAIN,
    CONSTRAINED;

    public String label() {
        return this == PLAIN
                ? ""
                : "constrained to %s, a 64 MB heap and pure Java, as a stand-in for a phone, which it is not"
                        .formatted(pinning().isEmpty() ? "what Java takes for one core" : "one core");
    }

    public boolean admits(Implementation implementation) {
        return this == PLAIN
                || implementation
                        .subject()
                        .engine()
                        .startsWith(Engines.bouncyCastle().name());
    }

    public List<String> javaOptions() {
        List<String> options = new ArrayList<>(List.of(
                "-XX:+UseSerialGC", "--enable-native-access=ALL-UNNAMED", "--sun-misc-unsafe-memory-access=allow"));
        System.getProperties().stringPropertyNames().stream()
                .filter(name -> name.startsWith("pqtrust."))
                .forEach(name -> options.add("-D" + name + "=" + System.getProperty(name)));
        // The heap is touched beforehand, or the first algorithm would pay for the page faults.
        options.addAll(
                this == PLAIN
                        ? List.of("-Xms256m", "-XX:+AlwaysPreTouch")
                        : List.of("-Xmx64m", "-XX:ActiveProcessorCount=1", "-Dpqtrust.engine=bouncycastle"));
        return options;
    }

    List<String> command(Class<?> main) {
        List<String> command = new ArrayList<>(this == PLAIN ? List.of() : pinning());
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(javaOptions());
        // CROSS keeps megabytes on the stack.
        command.addAll(List.of("-Xss16m", "-cp", System.getProperty("java.class.path"), main.getName()));
        return command;
    }

    /** Only Linux can be told to keep a process on one core. */
    private static List<String> pinning() {
        Path taskset = Path.of("/usr/bin/taskset");
        try {
            Matcher first = Pattern.compile("Cpus_allowed_list:\\s*(\\d+)")
                    .matcher(Files.readString(Path.of("/proc/self/status")));
            return Files.isExecutable(taskset) && first.find()
                    ? List.of(taskset.toString(), "-c", first.group(1))
                    : List.of();
        } catch (IOException notLinux) {
            return List.of();
        }
    }
}
