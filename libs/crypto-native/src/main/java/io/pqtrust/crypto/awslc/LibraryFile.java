package io.pqtrust.crypto.awslc;

import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Gets the library out of the jar and into the process. */
final class LibraryFile {
    private static final String NAME = System.mapLibraryName("pqtrust_native");
    private static final String PLATFORM = platform(System.getProperty("os.name"), System.getProperty("os.arch"));

    private LibraryFile() {}

    /** This platform's library, if the build included one. */
    static @Nullable URL bundled() {
        return LibraryFile.class.getResource("lib/" + PLATFORM + "/" + NAME);
    }

    /** The directory name that {@code build-library} derives from Rust's name for the platform. */
    static String platform(String system, String processor) {
        String os = system.startsWith("Mac") ? "macos" : system.toLowerCase(Locale.ROOT);
        return os + "-"
                + switch (processor) {
                    case "amd64" -> "x86_64";
                    case "arm64" -> "aarch64";
                    default -> processor;
                };
    }

    /** Loads a copy from a new directory that has a random name and that only this user can enter, then removes it. */
    static SymbolLookup load(@Nullable URL library, Path temporary) {
        if (library == null) {
            throw new IllegalStateException(
                    "this build has no library for " + PLATFORM + "; install cargo and run mvn package");
        }
        try (InputStream content = library.openStream()) {
            Path directory = Files.createTempDirectory(temporary, "pqtrust-native-");
            Path copy = directory.resolve(NAME);
            try {
                Files.copy(content, copy);
                return SymbolLookup.libraryLookup(copy, Arena.global());
            } finally {
                Files.deleteIfExists(copy);
                Files.delete(directory);
            }
        } catch (IOException e) {
            throw new IllegalStateException(
                    "its library cannot be unpacked (" + e + "); set java.io.tmpdir to a writable directory", e);
        } catch (IllegalArgumentException e) {
            throw new IllegalStateException(
                    "its library does not load: it is damaged or was built for another system, or " + temporary
                            + " is mounted noexec; rebuild it here, or set java.io.tmpdir",
                    e);
        }
    }
}
