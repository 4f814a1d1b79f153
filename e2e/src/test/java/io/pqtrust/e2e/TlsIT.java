package io.pqtrust.e2e;

import static io.pqtrust.client.Service.CA;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.pqtrust.client.PqTrust;
import io.pqtrust.client.PqTrustBuilder;
import io.pqtrust.client.Protocol;
import io.pqtrust.client.UnreachableException;
import io.pqtrust.tls.TestCa;
import io.pqtrust.tls.TlsIdentity;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A replica of ca-service that speaks nothing but post-quantum TLS, and its clients. */
@StackTest
class TlsIT {
    @TempDir
    static Path dir;

    private final Stack stack;
    private TestCa ca;
    private Replica replica;

    TlsIT(Stack stack) {
        this.stack = stack;
    }

    @BeforeAll
    void start() throws IOException {
        ca = new TestCa(dir, "ML-DSA-65");
        replica = new Replica(
                stack,
                CA,
                List.of(ca.server("ML-DSA-65")),
                Map.of(
                        "PQTRUST_SERVER_TLS_POST_QUANTUM", "required",
                        "PQTRUST_SERVER_TLS_CLIENT_CERTIFICATES", "required",
                        "PQTRUST_SERVER_TLS_CLIENT_TRUST", ca.root().toString(),
                        "PQTRUST_SERVER_CLEARTEXT", "management"));
        replica.awaitStarted();
    }

    @AfterAll
    void stop() {
        replica.close();
    }

    @ParameterizedTest
    @EnumSource
    void the_sdk_enrols_over_it(Protocol protocol) {
        TlsIdentity own = ca.client("ML-DSA-65");
        try (PqTrust client = replica.client(protocol)
                .tlsTrust(ca.root())
                .tlsCertificate(own.certificate())
                .tlsKey(own.key())
                .build()) {
            assertThat(stack.enroll("tls", Level.DEFAULT, client)
                            .wallet()
                            .identity()
                            .certificate()
                            .isIdentity())
                    .isTrue();
        }
    }

    @ParameterizedTest
    @EnumSource
    void the_sdk_says_why_a_handshake_failed(Protocol protocol) {
        assertThat(failure(replica.client(protocol))).contains("its certificate is not accepted");
        assertThat(failure(replica.client(protocol).tlsTrust(ca.root()))).contains("client certificate");
    }

    @Test
    void the_command_speaks_it_quietly() {
        TlsIdentity own = ca.client("ML-DSA-65");
        Cli cli = stack.cli().with("PQTRUST_TLS_TRUST", ca.root().toString());
        Finished listed = cli.run(
                        "issuer",
                        "list",
                        "--ca-url",
                        replica.url(Protocol.REST),
                        "--tls-certificate",
                        own.certificate(),
                        "--tls-key",
                        own.key(),
                        "--tls-post-quantum",
                        "required")
                .exited(0);
        assertThat(listed.out()).contains("default");
        assertThat(listed.err()).isEmpty();
        assertThat(cli.run("issuer", "list", "--tls-post-quantum", "key-exchange")
                        .exited(2)
                        .err())
                .contains("has no TLS");
    }

    @Test
    void the_management_port_may_stay_plain_for_probes() throws Exception {
        try (HttpClient http = HttpClient.newHttpClient()) {
            var request = HttpRequest.newBuilder(
                    URI.create("http://127.0.0.1:" + replica.managementPort() + "/actuator/health/liveness"));
            assertThat(http.send(request.build(), HttpResponse.BodyHandlers.ofString())
                            .body())
                    .contains("UP");
        }
    }

    private static String failure(PqTrustBuilder settings) {
        try (PqTrust client = settings.build()) {
            Throwable failure = catchThrowable(() -> client.issuers().get("default"));
            assertThat(failure).isInstanceOf(UnreachableException.class);
            return failure.getMessage();
        }
    }
}
