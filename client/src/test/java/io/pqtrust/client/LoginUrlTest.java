package io.pqtrust.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.api.kex.v1.Login;
import io.pqtrust.client.internal.Settings;
import io.pqtrust.client.internal.transport.Connection;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A login names kex-service by what the client knows, never by what the service says. */
class LoginUrlTest extends ScriptedTest {
    @Test
    void a_challenge_from_another_service_is_not_signed() {
        client().enroll("alice", EnrollmentOptions.of("CN=Alice"));
        int answered = services.callsTo("AnswerLogin").size();
        services.alter(
                "CreateLogin",
                Login.class,
                login -> login.toBuilder()
                        .setService("https://other.invalid:443")
                        .build());

        assertFails(() -> client().session("alice").login("payroll"), "untrusted", "https://other.invalid:443");

        assertThat(services.callsTo("AnswerLogin")).hasSize(answered);
    }

    @ParameterizedTest
    @CsvSource({
        "REST, HTTPS://Kex.Invalid/, '', https://kex.invalid:443",
        "REST, https://gateway.invalid:8443/Bank-A/, '', https://gateway.invalid:8443/Bank-A",
        "GRPC, 127.0.0.1:9191, '', http://127.0.0.1:9191",
        "REST, https://localhost:8081, 'https://a.invalid,https://grpc.a.invalid', https://a.invalid:443",
        "GRPC, https://kex.pqtrust.svc:9090, https://a.invalid, https://a.invalid:443",
        "REST, https://b.invalid, https://a.invalid, https://b.invalid:443"
    })
    void the_name_is_the_address_dialled_or_the_end_of_a_tunnel(
            Protocol protocol, String dialled, String publicUrl, String name) {
        Settings settings = PqTrust.builder()
                .protocol(protocol)
                .address(Service.KEX, dialled)
                .kexPublicUrl(publicUrl)
                .settings();

        assertThat(new Connection(Service.KEX, settings, services).loginUrl()).isEqualTo(name);
    }
}
