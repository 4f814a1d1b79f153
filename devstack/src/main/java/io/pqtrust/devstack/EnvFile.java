package io.pqtrust.devstack;

import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;

/** {@code KEY=value} lines that a shell can source. A value is quoted only if a shell would misread it. */
final class EnvFile {
    private EnvFile() {}

    static void write(Path file, Map<String, String> variables) {
        PrivateFiles.write(
                file,
                variables.entrySet().stream()
                        .map(variable -> variable.getKey() + "=" + quote(variable.getValue()) + "\n")
                        .collect(Collectors.joining()));
    }

    private static String quote(String value) {
        return value.matches("[\\p{L}\\p{N}_@%+=:,./-]*") ? value : "'" + value.replace("'", "'\\''") + "'";
    }
}
