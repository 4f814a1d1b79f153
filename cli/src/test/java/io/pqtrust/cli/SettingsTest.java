package io.pqtrust.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.cli.command.EnvFile;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.record.CodeText;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SettingsTest extends CliTest {
    private Path envFile;

    @BeforeEach
    void describe_a_local_stack() throws IOException {
        envFile = Files.writeString(
                Files.createDirectory(home.resolve("dev")).resolve("env"),
                "PQTRUST_LEDGER_URL=" + url + "/file\nPQTRUST_TOKEN=from-file\n");
    }

    @Test
    void a_flag_wins_over_the_environment_and_that_over_the_stacks_file() throws IOException {
        Files.writeString(home.resolve("token"), "from-flag\n");

        run("ledger", "status", "--ledger-url", url + "/flag", "--token-file", file("token"));
        run("ledger", "status");
        environment.keySet().retainAll(Set.of("PQTRUST_HOME"));
        run("ledger", "status");

        assertThat(requests)
                .containsExactly(
                        "/flag/v1/ledger Bearer from-flag",
                        "/v1/ledger Bearer secret",
                        "/file/v1/ledger Bearer from-file");
    }

    @Test
    void the_stacks_settings_stay_out_of_a_command_that_is_aimed_elsewhere() throws IOException {
        Files.writeString(
                envFile,
                "PQTRUST_CA_URL=" + url + "/dev\nPQTRUST_KEX_URL=" + url + "/dev\nPQTRUST_TOKEN=dev\nPQTRUST_TRUST="
                        + file("dev.pem"));
        Files.writeString(
                home.resolve("dev.pem"),
                new TestConsortium().root().certificate().pem());
        environment.keySet().retainAll(Set.of("PQTRUST_HOME"));
        String code = CodeText.random(new TestConsortium().root().certificate(), URI.create(url + "/other"))
                .reveal();

        run("cert", "show", "01", "--ca-url", url.replace("127.0.0.1", "localhost") + "/dev/");
        run("enroll", "--code", code);
        assertThat(run("cert", "show", "01", "--ca-url", url + "/other").err()).contains("PQTRUST_TOKEN", "left out");
        environment.put("PQTRUST_CA_URL", url + "/other");
        environment.put("PQTRUST_TOKEN", "mine");
        run("cert", "show", "01");
        assertThat(run("lookup", "bob").status()).isNotZero();
        assertThat(run("cert", "verify", file("dev.pem"), "--offline").err()).contains("--trust");

        assertThat(requests)
                .containsExactly(
                        "/dev/v1/certificates/01 Bearer dev",
                        "/other/v1/enrollments/code-lookup null",
                        "/other/v1/certificates/01 Bearer mine");
    }

    @Test
    void an_empty_variable_switches_a_setting_off() {
        environment.put("PQTRUST_TOKEN", "");

        assertThat(run("ledger", "status"))
                .extracting(Result::status, Result::err)
                .containsExactly(1, "pqtrust: this needs an operator's token; set PQTRUST_TOKEN\n");
    }

    @Test
    void with_no_stack_and_no_address_the_service_is_unreachable() throws IOException {
        Files.delete(envFile);
        environment.remove("PQTRUST_LEDGER_URL");

        Result result = run("ledger", "status");

        assertThat(result.status()).isEqualTo(3);
        assertThat(result.err()).contains("PQTRUST_LEDGER_URL", "pqtrust dev");
    }

    @Test
    void the_stacks_file_is_unquoted_and_never_expanded() throws IOException {
        Files.writeString(envFile, "# a comment\r\n\r\nexport A='it'\\''s $HOME\\x'\r\nB=\"a b\"\r\nC=x=$1\r\n");

        assertThat(EnvFile.read(envFile)).isEqualTo(Map.of("A", "it's $HOME\\x", "B", "a b", "C", "x=$1"));
    }

    @Test
    void a_comment_after_a_value_is_no_part_of_it() throws IOException {
        Files.writeString(envFile, "A=1  # checked\nB='x # y' # quoted\nC=a#b\n");

        assertThat(EnvFile.read(envFile)).isEqualTo(Map.of("A", "1", "B", "x # y", "C", "a#b"));
    }

    @Test
    void a_stacks_file_may_be_saved_as_utf_16() throws IOException {
        Files.writeString(envFile, "A=größe\r\n", StandardCharsets.UTF_16);

        assertThat(EnvFile.read(envFile)).isEqualTo(Map.of("A", "größe"));
    }

    @Test
    void a_malformed_line_is_numbered_and_not_quoted() throws IOException {
        Files.writeString(envFile, "A=1\nhunter2\n");

        assertThat(run("ledger", "status").err()).contains("line 2").doesNotContain("hunter2");
    }
}
