package io.pqtrust.e2e;

import static io.pqtrust.client.Service.CA;
import static io.pqtrust.e2e.EstDevice.BASE;
import static io.pqtrust.e2e.EstDevice.basic;
import static io.pqtrust.e2e.Timeouts.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.api.access.v1.CreateTokenRequest;
import io.pqtrust.api.access.v1.Role;
import io.pqtrust.api.ca.v1.CreateCodeRequest;
import io.pqtrust.api.ca.v1.CreateIssuerRequest;
import io.pqtrust.api.ca.v1.EnrollmentCode;
import io.pqtrust.pki.x509.AltName;
import io.pqtrust.pki.x509.Certificate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** First enrolments. Enrolling again needs TLS, so {@link TlsIT} has that. */
@StackTest
class EstIT {
    private final Stack stack;

    EstIT(Stack stack) {
        this.stack = stack;
    }

    @Test
    void a_label_picks_the_issuer_and_the_profile() throws Exception {
        String issuer = stack.name("est");
        stack.client()
                .issuers()
                .create(CreateIssuerRequest.newBuilder().setName(issuer).build());
        Map<String, String> expected = Map.of(
                "",
                "default tls-client",
                "tls-server/",
                "default tls-server",
                issuer + "/",
                issuer + " tls-client",
                issuer + ".tls-server/",
                issuer + " tls-server");
        for (String label : expected.keySet()) {
            EstDevice device = EstDevice.named(stack.name("device"));
            Certificate issued = device.get(basic(stack.anonymous(CA), stack.adminToken()), label + "simpleenroll");
            var filed = stack.client().certificates().get(issued.serial());
            assertThat(filed.getIssuer() + " " + filed.getProfile()).isEqualTo(expected.get(label));
            assertThat(filed.getAltNamesList()).containsExactly("DNS:" + device.host());
            assertThat(EstDevice.certificates(stack.anonymous(CA).get(BASE + label + "cacerts")))
                    .containsExactlyInAnyOrder(
                            stack.client().issuers().certificate(filed.getIssuer()),
                            stack.client().issuers().certificate("root"));
        }
        stack.anonymous(CA).get(BASE + "a&label=root/cacerts").isProblem(404, "unknown-issuer", "a&label=root");
    }

    @Test
    void a_code_works_once_for_its_own_terms_and_nowhere_else() throws Exception {
        EstDevice device = EstDevice.named(stack.name("device"));
        EnrollmentCode code = stack.client()
                .codes()
                .create(CreateCodeRequest.newBuilder()
                        .setSubject(device.subject())
                        .addAltNames("DNS:granted.example")
                        .setProfile("tls-client")
                        .build());
        Rest bearer = basic(stack.anonymous(CA), code.getCode());

        stack.anonymous(CA).withToken(code.getCode()).get("/v1/certificates").isProblem(403, "forbidden", "role code");
        EstDevice.named("another").post(bearer, "simpleenroll").isProblem(422, "policy-violation", device.subject());
        device.post(bearer, "tls-server/simpleenroll").isProblem(422, "policy-violation", "default.tls-client");
        device.post(bearer, "simpleenroll").isProblem(422, "policy-violation", device.host(), "the code lacks");
        Certificate issued =
                new EstDevice(device.subject(), "granted.example", device.key()).get(bearer, "simpleenroll");
        assertThat(issued.altNames()).containsExactly(AltName.parse("DNS:granted.example"));
        device.rekeyed().post(bearer, "simpleenroll").isProblem(403, "invalid-code", "spent");

        await("the audit log to have it")
                .untilAsserted(() -> assertThat(stack.admin(CA)
                                .get("/v1/audit-log?action=SimpleEnroll&actor=code+" + code.getId())
                                .body())
                        .contains(issued.serial().toString(), "invalid-code")
                        .doesNotContain(code.getCode()));
    }

    @Test
    void a_validity_that_the_issuer_cuts_short_is_named_in_a_header() throws Exception {
        String issuer = stack.name("brief");
        stack.client()
                .issuers()
                .create(CreateIssuerRequest.newBuilder()
                        .setName(issuer)
                        .setValidity("10d")
                        .build());
        EstDevice device = EstDevice.named(stack.name("device"));

        assertThat(device.post(stack.admin(CA), issuer + "/simpleenroll")
                        .headers()
                        .allValues("Warning"))
                .singleElement()
                .asString()
                .startsWith("299 - \"the validity is cut short at "
                        + stack.client().issuers().certificate(issuer).notAfter());
        assertThat(device.rekeyed()
                        .post(stack.admin(CA), "simpleenroll")
                        .headers()
                        .allValues("Warning"))
                .isEmpty();
    }

    @Test
    void a_registrar_is_held_to_its_scope() throws Exception {
        String token = stack.client()
                .tokens(CA)
                .create(CreateTokenRequest.newBuilder()
                        .setName(stack.name("est"))
                        .setRole(Role.ROLE_REGISTRAR)
                        .addIssuers("default")
                        .build())
                .getToken();
        EstDevice device = EstDevice.named(stack.name("device"));
        device.post(basic(stack.anonymous(CA), token), "root/simpleenroll").isProblem(403, "forbidden", "root");
        device.get(stack.anonymous(CA).withToken(token), "simpleenroll");
    }

    @Test
    void a_client_without_a_good_password_is_asked_for_one() throws Exception {
        EstDevice device = EstDevice.named("device");
        Rest anonymous = stack.anonymous(CA);
        for (Rest caller : List.of(
                anonymous,
                basic(anonymous, "wrong"),
                basic(anonymous, ""),
                anonymous.with("Authorization", "Basic %"))) {
            Rest.Answer answer = device.post(caller, "simpleenroll");
            assertThat(answer.status()).isEqualTo(401);
            assertThat(answer.headers().allValues("WWW-Authenticate")).contains("Basic realm=\"pqtrust\"");
        }
        device.post(stack.admin(CA), "simplereenroll")
                .isProblem(401, "missing-client-certificate", "TLS client certificate");
    }
}
