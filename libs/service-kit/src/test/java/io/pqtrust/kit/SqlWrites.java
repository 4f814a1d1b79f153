package io.pqtrust.kit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the SQL that changes a table, in the main source of the module under test. */
final class SqlWrites {
    private static final Pattern WRITE =
            Pattern.compile("(?:INSERT INTO|UPDATE|DELETE FROM|TRUNCATE)\\s+([a-z][\\w.]+)");

    private SqlWrites() {}

    /** The names of the files that write each table. */
    static Map<String, Set<String>> byTable() throws IOException {
        Map<String, Set<String>> writers = new TreeMap<>();
        try (Stream<Path> files = Files.walk(Path.of("src/main/java"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                WRITE.matcher(Files.readString(file))
                        .results()
                        .forEach(write -> writers.computeIfAbsent(write.group(1), _ -> new TreeSet<>())
                                .add(file.getFileName().toString()));
            }
        }
        return writers;
    }
}
