package io.pqtrust.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProtoOptionsTest {
    @ParameterizedTest
    @ValueSource(strings = {"api", "client"})
    void every_file_names_its_directory_as_its_go_package(String module) throws IOException {
        Path root = Path.of(System.getProperty("pqtrust.checkout"), module, "src/main/proto");
        List<Path> files;
        try (Stream<Path> tree = Files.walk(root)) {
            files = tree.filter(Files::isRegularFile).toList();
        }

        assertThat(files).isNotEmpty().allSatisfy(file -> {
            Path directory = root.relativize(file.getParent());
            String option = "option go_package = \"pqtrust/%1$s/%2$s;%1$s%2$s\";"
                    .formatted(directory.getName(1), directory.getName(2));
            assertThat(Files.readAllLines(file).contains(option))
                    .as("%s has the line %s", file, option)
                    .isTrue();
        });
    }
}
