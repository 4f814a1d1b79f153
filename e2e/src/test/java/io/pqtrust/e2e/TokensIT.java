package io.pqtrust.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.pqtrust.api.access.v1.CreateTokenRequest;
import io.pqtrust.api.access.v1.OperatorToken;
import io.pqtrust.api.access.v1.Role;
import io.pqtrust.api.ca.v1.IssueCertificateRequest;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.client.PqTrust;
import io.pqtrust.client.Protocol;
import io.pqtrust.client.Service;
import io.pqtrust.client.access.Tokens;
import io.pqtrust.client.ca.Certificates;
import io.pqtrust.pki.x509.Serial;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Operators' tokens on every service, and the TLS certificates that they hand out. */
@StackTest
class TokensIT {
    private final Stack stack;

    TokensIT(Stack stack) {
        this.stack = stack;
    }

    @ParameterizedTest
    @CsvSource({"CA, REST", "KEX, GRPC", "LEDGER, REST"})
    void a_revocation_ends_the_tokens_that_came_from_it_unless_they_are_kept(Service service, Protocol protocol) {
        Tokens tokens = stack.client(protocol).tokens(service);
        OperatorToken parent = tokens.create(admin().build());
        try (PqTrust holder = stack.clientSettings().token(parent.getToken()).build()) {
            OperatorToken child = holder.tokens(service).create(admin().build());
            Rest asChild = stack.anonymous(service).withToken(child.getToken());

            tokens.revokeKeepingIssued(parent.getName());
            assertThat(asChild.get("/v1/tokens").status()).isEqualTo(200);

            assertThat(tokens.revoke(parent.getName()).getRevokedTokensList()).containsExactly(child.getName());
            asChild.get("/v1/tokens").isProblem(401, "invalid-token", "was revoked");
        }
        assertThatThrownBy(() -> tokens.revoke("bootstrap")).hasMessageContaining("set keepIssued");
        assertThat(stack.cli().run("token", "revoke", "bootstrap").err())
                .contains("`pqtrust token revoke bootstrap --keep-issued`");
    }

    @Test
    void a_confined_admin_copies_no_channel() {
        String token = stack.client()
                .tokens(Service.LEDGER)
                .create(admin().addNames("O=Branch").build())
                .getToken();

        stack.anonymous(Service.LEDGER)
                .withToken(token)
                .post("/v1/ledger/copies", Map.of("from", "pqtrust", "to", "another"))
                .isProblem(403, "forbidden", "confined");
    }

    @Test
    void a_confined_admin_withdraws_no_hosted_keys() {
        String token = stack.client()
                .tokens(Service.KEX)
                .create(admin().addNames("O=Branch").build())
                .getToken();
        Serial user = Stack.serial(stack.enroll("hosted"));

        try (PqTrust confined = stack.clientSettings().token(token).build()) {
            assertThatThrownBy(() -> confined.hostedKeys().withdraw(user)).hasMessageContaining("confined");
        }
    }

    @Test
    void a_tls_certificate_and_its_revocation_are_anchored_without_the_certificate() {
        Certificates certificates = stack.client().certificates();
        Serial serial = tlsCertificate();

        assertThat(certificates.awaitAnchored(serial).getAnchor().hasTxId()).isTrue();
        certificates.revoke(serial, RevocationReason.REVOCATION_REASON_CESSATION_OF_OPERATION);
        certificates.awaitRevocationAnchored(serial);

        assertThat(certificates.verify(serial).getValid()).isFalse();
        stack.admin(Service.LEDGER)
                .get("/v1/ledger/certificates/" + serial)
                .isProblem(404, "unknown-certificate", "is not on the ledger");
    }

    @Test
    @Tag("slow")
    void the_command_line_confines_a_token_and_says_why_the_ledger_lacks_a_tls_certificate() {
        Cli cli = stack.cli();
        String name = stack.name("web");

        assertThat(cli.json(0, "token", "create", name, "--role", "registrar", "--profile", "tls-server")
                        .required("profiles"))
                .hasToString("[\"tls-server\"]");
        assertThat(cli.json(0, "token", "revoke", name, "--keep-issued")
                        .required("status")
                        .stringValue())
                .isEqualTo("revoked");
        assertThat(cli.json(1, "cert", "verify", tlsCertificate(), "--ledger")
                        .required("reason")
                        .stringValue())
                .contains("as a digest", "without --ledger");
    }

    private Serial tlsCertificate() {
        return Serial.parse(stack.client()
                .certificates()
                .issue(IssueCertificateRequest.newBuilder()
                        .setCsr(ByteString.copyFrom(stack.request("host").der()))
                        .setProfile("tls-server")
                        .addAltNames("DNS:internal.example")
                        .build())
                .getSerial());
    }

    private CreateTokenRequest.Builder admin() {
        return CreateTokenRequest.newBuilder().setName(stack.name("admin")).setRole(Role.ROLE_ADMIN);
    }
}
