package io.pqtrust.e2e;

import static io.pqtrust.client.Service.CA;
import static io.pqtrust.client.Service.KEX;
import static io.pqtrust.client.Service.LEDGER;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.client.Service;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.pki.x509.CertificateRequest;
import io.pqtrust.pki.x509.Name;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** What a caller writes is only ever text: in queries, in headers and in logs. */
@StackTest
class UsersTextIT {
    private static final String SQL = "x' OR ''='' -- :after ? %_";
    private static final String LINES = "x\r\nX-Forged: yes\r\n\r\n{\"level\":\"FORGED\"}\u001b[2J<b>";

    private final Stack stack;
    private final Rest ca;

    UsersTextIT(Stack stack) {
        this.stack = stack;
        ca = stack.admin(CA);
    }

    @Test
    void sql_in_a_name_is_stored_and_found_as_it_is_and_in_a_filter_matches_nothing_else() {
        String name = stack.name(SQL);
        var request =
                CertificateRequest.create(Name.EMPTY.withCommonName(name), PrivateKey.generate(Catalogue.ML_DSA_65));
        JsonNode issued = ca.postCsr("/v1/certificates", request.der()).json(201);
        ca.postCsr("/v1/certificates", stack.request("bystander").der()).json(201);

        for (String part : List.of(name, "%_")) {
            assertThat(list("/v1/certificates?subject=" + escaped(part), "certificates"))
                    .extracting(found -> found.required("serial"))
                    .containsExactly(issued.required("serial"));
        }
        for (String filter : List.of("issuer", "profile")) {
            assertThat(list("/v1/certificates?" + filter + "=" + escaped(SQL), "certificates"))
                    .isEmpty();
        }
        for (String filter : List.of("actor", "action")) {
            assertThat(list("/v1/audit-log?" + filter + "=" + escaped(SQL), "entries"))
                    .isEmpty();
        }
    }

    @Test
    void line_breaks_reach_no_header_and_no_log() throws IOException {
        String lines = escaped(LINES);

        for (Rest.Answer answer : List.of(
                ca.get("/v1/issuers/" + lines),
                ca.get("/v1/certificates?algorithm=" + lines),
                ca.get("/v1/certificates?" + lines + "=1"),
                ca.post("/v1/enrollments/codes", Map.of("subject", "CN=x", "profile", LINES)),
                stack.anonymous(KEX).post("/v1/logins", Map.of("serial", LINES)),
                stack.anonymous(LEDGER).get("/v1/ledger/channel?name=" + lines))) {
            assertThat(answer.status()).isBetween(400, 499);
            assertThat(answer.header("X-Forged")).isEmpty();
            assertThat(answer.header("Content-Type")).isEqualTo("application/problem+json");
            assertThat(answer.header("X-Content-Type-Options")).isEqualTo("nosniff");
            assertThat(answer.body()).doesNotContain("\\r", "\\n", "\\u001");
        }
        for (Service service : List.of(CA, KEX, LEDGER)) {
            assertThat(Files.readString(stack.running().logs().resolve(service + ".log")))
                    .isNotEmpty()
                    .doesNotContain("FORGED");
        }
    }

    private JsonNode list(String path, String items) {
        return ca.get(path).json(200).required(items);
    }

    private static String escaped(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }
}
