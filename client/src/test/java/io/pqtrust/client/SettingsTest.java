package io.pqtrust.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.pqtrust.client.internal.Settings;
import io.pqtrust.client.internal.transport.Endpoint;
import io.pqtrust.pki.x509.Serial;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest extends ScriptedTest {
    @Test
    void a_method_wins_over_the_environment_even_if_called_first() {
        PqTrustBuilder builder = PqTrust.builder()
                .token("chosen")
                .environment(Map.of("PQTRUST_TOKEN", "ambient", "PQTRUST_KEX_AUDIENCE", "bank-b", "HOME", "/home/a"));

        assertThat(builder.settings().tokens().shared()).contains("chosen");
        assertThat(builder.settings().login().audience()).isEqualTo("bank-b");
        assertThat(builder.settings().toString()).doesNotContain("chosen");
        assertThat(builder.home()).isEqualTo(Path.of("/home/a/.pqtrust"));
    }

    @Test
    void each_service_gets_its_own_token_and_no_other_does() {
        PqTrustBuilder builder =
                PqTrust.builder().environment(Map.of("PQTRUST_CA_TOKEN", "ca", "PQTRUST_LEDGER_TOKEN", "ledger"));
        assertThat(tokens(builder)).containsExactly("ca", "none", "ledger");

        assertThat(tokens(builder.environment(Map.of("PQTRUST_TOKEN", "any")))).containsExactly("ca", "any", "ledger");
        assertThat(tokens(builder.token(Service.KEX, "kex").token("chosen")))
                .containsExactly("chosen", "kex", "chosen");
    }

    private static Stream<String> tokens(PqTrustBuilder builder) {
        Settings settings = builder.settings();
        return Stream.of(Service.values())
                .map(service -> settings.tokens().of(service).orElse("none"));
    }

    @ParameterizedTest
    @CsvSource({
        "REST, http://127.0.0.1:1, true",
        "REST, http://LOCALHOST/, true",
        "REST, http://[::1]:1, true",
        "REST, https://ca.invalid, true",
        "REST, http://ca.invalid, false",
        "REST, http://127.0.0.1.invalid, false",
        "REST, http://localhost.invalid, false",
        "GRPC, 127.0.0.1:1, true",
        "GRPC, ca.invalid:1, false",
        "GRPC, https://ca.invalid:1, true"
    })
    void only_tls_and_loopback_are_confidential(Protocol protocol, String address, boolean confidential) {
        assertThat(Endpoint.parse(Service.CA, protocol, address).isConfidential())
                .isEqualTo(confidential);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "ca.invalid:1",
                "ftp://ca.invalid",
                "http://a:hunter2@ca.invalid",
                "http://ca.invalid:99999",
                "http://ca.invalid?a"
            })
    void a_malformed_address_names_its_variable_and_is_not_quoted(String address) {
        assertThatExceptionOfType(SettingsException.class)
                .isThrownBy(() -> Endpoint.parse(Service.CA, Protocol.REST, address))
                .withMessageContaining("PQTRUST_CA_URL")
                .withMessageNotContaining("hunter2");
    }

    @Test
    void no_token_travels_in_clear_text_unless_that_is_allowed() {
        Serial serial = client().enroll("alice", ALICE).wallet().identity().serial();
        services.calls.clear();
        PqTrustBuilder exposed =
                settings().address(Service.CA, "http://ca.invalid").address(Service.KEX, "http://kex.invalid");

        assertFails(() -> services.client(exposed).certificates().get(serial), "invalid-settings", "clear text");
        assertFails(() -> services.client(exposed).session("alice").login(), "invalid-settings", "clear text");
        assertThat(services.calls).isEmpty();

        services.client(exposed.environment(Map.of("PQTRUST_ALLOW_CLEARTEXT", "true")))
                .certificates()
                .get(serial);
        assertThat(services.calls).hasSize(1);
    }

    @Test
    void a_token_that_would_break_a_header_is_refused_without_being_quoted() {
        assertThatExceptionOfType(SettingsException.class)
                .isThrownBy(() -> settings().token("hunter2\r\nX: y").settings())
                .withMessageNotContaining("hunter2");
    }

    @Test
    void a_service_without_an_address_is_unreachable() {
        assertFails(() -> client().ledger().status(), "unreachable", "PQTRUST_LEDGER_URL");
    }
}
