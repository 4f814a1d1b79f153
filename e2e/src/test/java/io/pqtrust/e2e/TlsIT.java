package io.pqtrust.e2e;

import static io.pqtrust.client.Service.CA;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.pqtrust.api.ca.v1.CreateIssuerRequest;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.client.PqTrust;
import io.pqtrust.client.PqTrustBuilder;
import io.pqtrust.client.Protocol;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.UnreachableException;
import io.pqtrust.devstack.FreePorts;
import io.pqtrust.devstack.process.ReadinessProbes;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.tls.PostQuantum;
import io.pqtrust.tls.TestCa;
import io.pqtrust.tls.Tls;
import io.pqtrust.tls.TlsIdentity;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A replica of ca-service that speaks nothing but post-quantum TLS, and its clients. */
@StackTest
@Tag("slow")
class TlsIT {
    @TempDir
    static Path dir;

    private final Stack stack;
    private final int statusPort = FreePorts.find();
    private TestCa ca;
    private Replica replica;

    TlsIT(Stack stack) {
        this.stack = stack;
    }

    @BeforeAll
    void start() throws IOException {
        ca = new TestCa(dir, "ML-DSA-65");
        Path clients = Files.writeString(
                dir.resolve("clients.pem"),
                Files.readString(ca.root()) + Files.readString(Path.of(stack.setting("PQTRUST_TRUST"))));
        replica = new Replica(
                stack,
                CA,
                List.of(ca.server("ML-DSA-65")),
                Map.of(
                        "PQTRUST_SERVER_TLS_POST_QUANTUM", "required",
                        "PQTRUST_SERVER_TLS_CLIENT_CERTIFICATES", "required",
                        "PQTRUST_SERVER_TLS_CLIENT_TRUST", clients.toString(),
                        "PQTRUST_CA_STATUS_PORT", String.valueOf(statusPort),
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
            assertThat(stack.enroll("tls", SecurityLevel.DEFAULT, client)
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
        Cli cli = stack.cli().asProcess().with("PQTRUST_TLS_TRUST", ca.root().toString());
        ProcessResult listed = cli.run(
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

    @ParameterizedTest
    @CsvSource({"REST, false", "GRPC, false", "REST, true", "GRPC, true"})
    void a_client_certificate_is_refused_once_it_or_its_issuer_is_revoked(Protocol protocol, boolean cascade)
            throws Exception {
        String name = stack.name("clients");
        stack.client()
                .issuers()
                .create(CreateIssuerRequest.newBuilder().setName(name).build());
        Certificate issuer = stack.client().issuers().certificate(name);
        EstDevice device = EstDevice.named(stack.name("device"));
        Certificate own = device.get(stack.admin(CA), name + "/simpleenroll");
        try (PqTrust client = replica.client(protocol)
                .tlsTrust(ca.root())
                .tlsCertificate(device.save(dir, own, issuer).certificate())
                .build()) {
            assertThat(client.issuers().get("default").getName()).isEqualTo("default");
            stack.client()
                    .certificates()
                    .revoke((cascade ? issuer : own).serial(), RevocationReason.REVOCATION_REASON_KEY_COMPROMISE);
            assertThatThrownBy(() -> client.issuers().get("default"))
                    .isInstanceOf(RefusedException.class)
                    .hasMessageContainingAll("TLS client certificate is refused", "revoked");
        }
    }

    @Test
    void the_status_port_needs_neither_tls_nor_a_client_certificate() {
        String base = "http://127.0.0.1:" + statusPort;

        assertThat(ReadinessProbes.get(base + "/v1/issuers/root/certificate")).isPresent();
        assertThat(ReadinessProbes.get(base + "/v3/api-docs")).isEmpty();
    }

    @Test
    void a_device_that_enrols_again_is_told_that_its_profile_has_been_shortened() throws Exception {
        String name = stack.name("devices");
        stack.cli().json(0, "profile", "set", name, "--from", "tls-client");
        EstDevice device = EstDevice.named(stack.name("device"));
        Certificate first = device.get(stack.admin(CA), name + "/simpleenroll");
        Rest holder =
                presenting(device.save(dir, first, stack.client().issuers().certificate("default")));
        stack.cli().json(0, "profile", "set", name, "--validity", "2d");

        assertThat(device.post(holder, "simplereenroll").headers().allValues("Warning"))
                .singleElement()
                .asString()
                .contains("allows no more");
    }

    @Test
    void a_device_enrols_again_with_its_certificate_and_only_for_its_names() throws Exception {
        EstDevice device = EstDevice.named(stack.name("device"));
        Certificate first = device.get(stack.admin(CA), "simpleenroll");
        Certificate issuer = stack.client().issuers().certificate("default");
        Rest holder = presenting(device.save(dir, first, issuer));

        new EstDevice("CN=another", device.host(), device.key())
                .post(holder, "simplereenroll")
                .isProblem(422, "policy-violation", "CN=another");
        new EstDevice(device.subject(), "another.example", device.key())
                .post(holder, "simplereenroll")
                .isProblem(422, "policy-violation", "another.example");
        device.post(holder, "tls-server/simplereenroll").isProblem(422, "policy-violation", "default.tls-client");
        device.post(holder, "simpleenroll").isProblem(401, "missing-token", "token");
        device.post(presenting(ca.client("ML-DSA-65")), "simplereenroll")
                .isProblem(401, "missing-client-certificate", "TLS client certificate");

        EstDevice rekeyed = device.rekeyed();
        Certificate second = rekeyed.get(holder, "simplereenroll");
        assertThat(second.subject()).isEqualTo(first.subject());
        assertThat(second.altNames()).isEqualTo(first.altNames());
        assertThat(rekeyed.get(holder, "simplereenroll")).isEqualTo(second);

        Rest renewed = presenting(rekeyed.save(dir, second, issuer));
        assertThat(rekeyed.get(renewed, "simplereenroll").serial()).isNotEqualTo(second.serial());
        stack.client().certificates().revoke(second.serial(), RevocationReason.REVOCATION_REASON_KEY_COMPROMISE);
        rekeyed.post(renewed, "simplereenroll").isProblem(403, "client-certificate-refused", "revoked");
    }

    private Rest presenting(TlsIdentity own) {
        SSLContext tls = Tls.client(Optional.of(ca.root()), Optional.of(own), PostQuantum.REQUIRED);
        return new Rest(
                replica.url(Protocol.REST),
                Map.of(),
                HttpClient.newBuilder().sslContext(tls).build());
    }

    private static String failure(PqTrustBuilder settings) {
        try (PqTrust client = settings.build()) {
            Throwable failure = catchThrowable(() -> client.issuers().get("default"));
            assertThat(failure).isInstanceOf(UnreachableException.class);
            return failure.getMessage();
        }
    }
}
