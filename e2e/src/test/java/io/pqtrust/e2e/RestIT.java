package io.pqtrust.e2e;

import static io.pqtrust.client.Service.CA;
import static io.pqtrust.e2e.Timeouts.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.crypto.Catalogue;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificateRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import tools.jackson.databind.JsonNode;

/** The CA's routes, spelled out as a client without the SDK sees them. */
@StackTest
@Isolated
class RestIT {
    private static final String CERTIFICATES = "/v1/certificates";

    private final Stack stack;
    private final Rest ca;

    RestIT(Stack stack) {
        this.stack = stack;
        this.ca = stack.admin(CA);
    }

    @Test
    void a_request_is_certified_and_then_anchored() {
        CertificateRequest request = stack.request("rest");

        JsonNode issued =
                ca.postCsr(CERTIFICATES + "?profile=&issuer=", request.der()).json(201);

        assertThat(serial(issued))
                .matches("[0-9a-f]{32,40}")
                .isEqualTo(leaf(issued).serial().toString());
        assertThat(leaf(issued).publicKey()).isEqualTo(request.publicKey());
        assertThat(issued.at("/status").stringValue()).isEqualTo("active");
        assertThat(issued.at("/anchor/state").stringValue()).isIn("pending", "anchored");
        JsonNode anchored = await("the anchor")
                .until(
                        () -> ca.get(CERTIFICATES + "/" + serial(issued)).json(200),
                        shown -> !shown.at("/anchor/state").stringValue().equals("pending"));
        assertThat(anchored.at("/anchor/state").stringValue()).isEqualTo("anchored");
        assertThat(anchored.at("/anchor/txId").stringValue()).matches("[0-9a-f]{64}");
        assertThat(anchored.at("/anchor/block").longValue()).isPositive();
        assertThat(anchored.at("/pem")).isEqualTo(issued.at("/pem"));
    }

    @Test
    void a_request_may_come_as_pem_alone_or_inside_json() {
        CertificateRequest request = stack.request("rest");

        JsonNode alone = ca.postCsr(CERTIFICATES, request.pem().getBytes(UTF_8)).json(201);
        JsonNode inside = ca.post(CERTIFICATES + "?profile=identity&issuer=default", Map.of("csr", request.pem()))
                .json(201);

        assertThat(List.of(alone, inside))
                .extracting(issued -> leaf(issued).publicKey())
                .containsOnly(request.publicKey());
        assertThat(serial(alone)).isNotEqualTo(serial(inside));
    }

    @Test
    void the_issuers_certificates_need_no_token_and_complete_the_chain() throws IOException {
        Certificate root = issuer("root");
        Certificate issuing = issuer("default");

        assertThat(root.pem()).isEqualTo(Files.readString(Path.of(stack.setting("PQTRUST_TRUST"))));
        assertThat(root.publicKey().algorithm()).isEqualTo(Catalogue.ML_DSA_87);
        assertThat(issuing.publicKey().algorithm()).isEqualTo(Catalogue.ML_DSA_65);
        assertThat(issue().at("/pem").stringValue()).endsWith(issuing.pem() + root.pem());
    }

    @Test
    void a_serial_is_found_however_a_tool_printed_it() {
        String serial = serial(issue());
        String upper = serial.toUpperCase(Locale.ROOT);
        byte[] bytes = HexFormat.of().parseHex(serial);

        assertThat(List.of(
                        upper,
                        "0x" + serial,
                        "0X" + upper,
                        "0000" + serial,
                        HexFormat.ofDelimiter(":").withUpperCase().formatHex(bytes),
                        HexFormat.ofDelimiter("%3A").formatHex(bytes),
                        HexFormat.ofDelimiter("%20").formatHex(bytes)))
                .allSatisfy(spelling -> assertThat(
                                serial(ca.get(CERTIFICATES + "/" + spelling).json(200)))
                        .isEqualTo(serial));
    }

    @Test
    void revoking_twice_changes_nothing() {
        String certificate = CERTIFICATES + "/" + serial(issue());

        JsonNode revoked = ca.post(certificate + "/revocation", Map.of("reason", "keyCompromise"))
                .json(200);

        assertThat(revoked.at("/status").stringValue()).isEqualTo("revoked");
        Snapshot.assertUnchangedBy(
                stack,
                () -> ca.post(certificate + "/revocation", Map.of("reason", "superseded"))
                        .json(200));
        JsonNode shown = ca.get(certificate).json(200);
        assertThat(shown.at("/status").stringValue()).isEqualTo("revoked");
        assertThat(shown.at("/revocation/reason").stringValue()).isEqualTo("key-compromise");
        assertThat(shown.at("/revocation/anchor/state").stringValue()).isEqualTo("anchored");
    }

    @Test
    void pages_give_each_certificate_once_while_more_are_issued() {
        for (int i = 0; i < 8; i++) {
            issue();
        }
        List<String> stored =
                Tables.rows(stack.database(CA), "SELECT serial FROM certificates ORDER BY number DESC").stream()
                        .map(row -> row.get("serial").toStringUtf8())
                        .toList();

        List<String> paged = new ArrayList<>();
        String cursor = "";
        do {
            JsonNode page = ca.get(CERTIFICATES + "?limit=7&cursor=" + cursor).json(200);
            assertThat(page.at("/certificates").size())
                    .isEqualTo(Math.min(7, stored.size() - paged.size()))
                    .isPositive();
            page.at("/certificates").forEach(item -> paged.add(serial(item)));
            cursor = page.path("nextCursor").asString("");
            issue();
        } while (!cursor.isEmpty());

        assertThat(paged).isEqualTo(stored);
    }

    @Test
    void retries_that_overtake_each_other_issue_one_certificate() throws Exception {
        Rest retrying = ca.with("Idempotency-Key", stack.name("key"));
        CertificateRequest request = stack.request("retried");
        Callable<String> attempt =
                () -> serial(retrying.postCsr(CERTIFICATES, request.der()).json(201));

        Set<String> serials = new HashSet<>();
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (Future<String> answer : threads.invokeAll(Collections.nCopies(8, attempt))) {
                serials.add(answer.get());
            }
        }

        assertThat(serials).containsExactly(attempt.call());
        assertThat(stack.client().certificates().list())
                .filteredOn(
                        listed -> listed.getSubject().equals(request.subject().toString()))
                .hasSize(1);
    }

    @Test
    void an_idempotency_key_cannot_be_used_for_another_request() {
        Rest retrying = ca.with("Idempotency-Key", stack.name("key"));
        retrying.postCsr(CERTIFICATES, stack.request("first").der()).json(201);

        Snapshot.assertUnchangedBy(
                stack,
                () -> retrying.postCsr(CERTIFICATES, stack.request("second").der())
                        .isProblem(422, "idempotency-key-reused", "different request"));
    }

    @Test
    void a_refused_request_does_not_spend_its_idempotency_key() {
        Rest retrying = ca.with("Idempotency-Key", stack.name("key"));
        CertificateRequest request = stack.request("corrected");

        retrying.postCsr(CERTIFICATES + "?profile=idnetity", request.der())
                .isProblem(400, "unknown-profile", "idnetity");

        assertThat(leaf(retrying.postCsr(CERTIFICATES, request.der()).json(201)).subject())
                .isEqualTo(request.subject());
    }

    private JsonNode issue() {
        return ca.postCsr(CERTIFICATES, stack.request("rest").der()).json(201);
    }

    private Certificate issuer(String name) {
        Rest.Answer answer = stack.anonymous(CA).get("/v1/issuers/" + name + "/certificate");
        assertThat(answer.status()).isEqualTo(200);
        assertThat(answer.body()).startsWith("-----BEGIN CERTIFICATE-----");
        return PkiFile.of(answer.body().getBytes(UTF_8)).certificates().getFirst();
    }

    private static String serial(JsonNode certificate) {
        return certificate.at("/serial").stringValue();
    }

    private static Certificate leaf(JsonNode certificate) {
        return PkiFile.of(certificate.at("/pem").stringValue().getBytes(UTF_8))
                .certificates()
                .getFirst();
    }
}
