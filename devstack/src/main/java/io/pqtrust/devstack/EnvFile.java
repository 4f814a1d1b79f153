package io.pqtrust.devstack;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pqtrust.crypto.Sha256;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code KEY=value} lines that a shell can source. A value is quoted only if a shell would misread it. */
final class EnvFile {
    private static final int DIGEST_DIGITS = 12;

    private EnvFile() {}

    static void write(Path file, Map<String, String> variables) {
        PrivateFiles.write(
                file,
                variables.entrySet().stream()
                        .map(variable -> variable.getKey() + "=" + quote(variable.getValue()) + "\n")
                        .collect(Collectors.joining()));
    }

    /**
     * Adds a digest of each setting. With it a client recognises a stack's settings after a shell has sourced them, and
     * does not send them to another service.
     *
     * @param shared addresses of the same stack that these settings do not name
     */
    static Map<String, String> marked(Map<String, String> settings, Map<String, String> shared) {
        Map<String, String> marked = new LinkedHashMap<>(settings);
        marked.put(
                "PQTRUST_DEV_STACK",
                Stream.concat(settings.entrySet().stream(), shared.entrySet().stream())
                        .map(setting -> setting.getKey() + "=" + setting.getValue())
                        .map(line -> Sha256.hex(line.getBytes(UTF_8)).substring(0, DIGEST_DIGITS))
                        .collect(Collectors.joining(",")));
        return marked;
    }

    /** Reads what {@link #write} wrote. */
    static Map<String, String> read(Path file) {
        return PrivateFiles.read(file)
                .lines()
                .map(line -> line.split("=", 2))
                .filter(pair -> pair.length == 2)
                .collect(Collectors.toUnmodifiableMap(pair -> pair[0], pair -> unquote(pair[1]), (_, later) -> later));
    }

    private static String unquote(String value) {
        return value.matches("'.*'") ? value.substring(1, value.length() - 1).replace("'\\''", "'") : value;
    }

    private static String quote(String value) {
        return value.matches("[\\p{L}\\p{N}_@%+=:,./-]*") ? value : "'" + value.replace("'", "'\\''") + "'";
    }
}
