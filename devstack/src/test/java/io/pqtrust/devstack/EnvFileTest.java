package io.pqtrust.devstack;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EnvFileTest {
    @TempDir
    Path dir;

    @ParameterizedTest
    @ValueSource(strings = {"", "/my stack/root.pem", "it's", "$(echo no) `echo no` $HOME", "a\\b\"c;#", "~", "/Zoë"})
    void a_shell_reads_back_exactly_what_was_written(String value) throws IOException {
        EnvFile.write(dir.resolve("env"), Map.of("VALUE", value));

        Process shell = new ProcessBuilder("sh", "-c", ". ./env; printf %s \"$VALUE\"")
                .directory(dir.toFile())
                .start();

        assertThat(new String(shell.getInputStream().readAllBytes(), UTF_8)).isEqualTo(value);
    }

    @Test
    void plain_values_are_bare_and_only_the_owner_may_read_them() throws IOException {
        Path file = dir.resolve("env");

        EnvFile.write(file, Map.of("URL", "http://127.0.0.1:8400"));

        assertThat(file).hasContent("URL=http://127.0.0.1:8400");
        assertThat(Files.getPosixFilePermissions(file)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }
}
