package io.pqtrust.client.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
class StreamFileTest {
    @TempDir
    Path home;

    @Test
    void a_file_behind_a_descriptor_is_added_to_by_any_of_its_names() throws IOException {
        Path all = home.resolve("all.txt");
        try (OutputStream shell = Files.newOutputStream(all)) {
            shell.write('>');
            String number = descriptorOf(all);
            Path link = Files.createSymbolicLink(home.resolve("stdout"), Path.of("/proc/self/fd", number));

            for (Path name : List.of(Path.of("/dev/fd", number), Path.of("/proc/self/fd", number), link)) {
                AtomicOutput.toFile(name, Overwrite.ANYTHING, out -> out.write('x'));
            }
        }
        assertThat(all).hasContent(">xxx");

        AtomicOutput.toFile(
                Files.createSymbolicLink(home.resolve("plain"), all), Overwrite.ANYTHING, out -> out.write('y'));
        assertThat(all).hasContent("y");
    }

    @Test
    void a_descriptor_that_is_open_for_reading_is_left_alone() throws IOException {
        Path input = Files.writeString(home.resolve("input"), "mine");
        try (InputStream in = Files.newInputStream(input)) {
            assertThatThrownBy(() -> AtomicOutput.toFile(
                            Path.of("/dev/fd", descriptorOf(input)), Overwrite.ANYTHING, out -> out.write('x')))
                    .hasMessageContaining("not open for writing");
            assertThat(in).hasContent("mine");
        }
    }

    private static String descriptorOf(Path file) throws IOException {
        for (File descriptor : new File("/proc/self/fd").listFiles()) {
            if (descriptor.getCanonicalFile().equals(file.toFile().getCanonicalFile())) {
                return descriptor.getName();
            }
        }
        throw new AssertionError(file + " is not open");
    }
}
