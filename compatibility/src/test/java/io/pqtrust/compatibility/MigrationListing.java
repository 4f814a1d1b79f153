package io.pqtrust.compatibility;

import io.pqtrust.crypto.Sha256;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Each migration's hash. A database that has run one never runs it again, so it must stay as it is. */
final class MigrationListing {
    private MigrationListing() {}

    static Listing of(Path checkout) throws IOException {
        var listing = new Listing();
        for (String modules : List.of("libs", "services")) {
            try (Stream<Path> files = Files.walk(checkout.resolve(modules))) {
                for (Path file : files.map(checkout::relativize)
                        .filter(MigrationListing::isMigration)
                        .toList()) {
                    listing.offer(file + " " + Sha256.hex(Files.readAllBytes(checkout.resolve(file))));
                }
            }
        }
        return listing;
    }

    private static boolean isMigration(Path file) {
        return file.toString().matches("[^/]+/[^/]+/src/main/resources/db/.+\\.sql");
    }
}
