package io.pqtrust.compatibility;

import io.pqtrust.client.Service;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import java.util.Properties;
import java.util.stream.Stream;

/** The files of one release's data. {@link Recorder} writes them. Its keys and passwords are public, and protect nothing. */
record DataSet(Path dir) {
    static final String CONSORTIUM = "test-data-only";
    static final String PASSWORD = "a public test password";
    static final String CONTENT = "Zoë's balance is 50,000 €";
    static final String ATTRIBUTE = "balance-cents";
    static final long BALANCE = 50_000;

    /** Of the wallets, only this one has a password. */
    static final String ENCRYPTED = "bob";

    /** The part of a dev stack's directory that is not a server's own. */
    Path stack() {
        return dir.resolve("stack");
    }

    Path dump(Service service) {
        return dir.resolve("databases/" + service + ".sql.xz");
    }

    Path home() {
        return dir.resolve("home");
    }

    Path file(String name) {
        return dir.resolve("files").resolve(name);
    }

    byte[] bytes(String name) throws IOException {
        return Files.readAllBytes(file(name));
    }

    /** An id, a secret or a count that the release gave its caller. */
    String told(String name) throws IOException {
        var told = new Properties();
        try (Reader reader = Files.newBufferedReader(dir.resolve("told.properties"))) {
            told.load(reader);
        }
        return Objects.requireNonNull(told.getProperty(name), name);
    }

    void tell(String name, Object value) throws IOException {
        Files.writeString(
                dir.resolve("told.properties"),
                name + "=" + value + "\n",
                StandardOpenOption.CREATE,
                StandardOpenOption.APPEND);
    }

    /** Copies a directory, without the files whose path within it matches the pattern. */
    static Path copy(Path from, Path to, String leftOut) throws IOException {
        try (Stream<Path> files = Files.walk(from)) {
            for (Path file :
                    files.filter(Files::isRegularFile).map(from::relativize).toList()) {
                if (!file.toString().matches(leftOut)) {
                    Files.createDirectories(to.resolve(file).getParent());
                    Files.copy(from.resolve(file), to.resolve(file));
                }
            }
        }
        return to;
    }

    static Path copy(Path from, Path to) throws IOException {
        return copy(from, to, "");
    }
}
