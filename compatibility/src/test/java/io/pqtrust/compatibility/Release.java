package io.pqtrust.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.client.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** What was recorded of one release: its interfaces, and data that it wrote. */
record Release(Path dir) {
    static final Path CHECKOUT = Path.of(System.getProperty("pqtrust.checkout"));
    static final Path DIRECTORY = CHECKOUT.resolve("compatibility/releases");

    /** Fails if there is none, since every check would then pass. */
    static List<Release> all() throws IOException {
        try (Stream<Path> entries = Files.list(DIRECTORY)) {
            List<Release> releases = entries.filter(Files::isDirectory)
                    .sorted()
                    .map(Release::new)
                    .toList();
            assertThat(releases).as("the releases in %s", DIRECTORY).isNotEmpty();
            return releases;
        }
    }

    Path protobuf(String module) {
        return dir.resolve("interfaces/protobuf-" + module + ".json");
    }

    Path openApi(Service service) {
        return dir.resolve("interfaces/openapi-" + service + ".json");
    }

    Path listing(Surface surface) {
        return dir.resolve("interfaces/" + surface.name().toLowerCase(Locale.ROOT) + ".txt");
    }

    Path jsonFields() {
        return dir.resolve("interfaces/json-fields.txt");
    }

    Path metrics() {
        return dir.resolve("interfaces/metrics.txt");
    }

    DataSet data() {
        return new DataSet(dir.resolve("test-data"));
    }

    @Override
    public String toString() {
        return dir.getFileName().toString();
    }
}
