package io.pqtrust.ca;

import static io.pqtrust.ca.TestCa.SERVICE;
import static io.pqtrust.ca.TestCa.user;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.ca.TestCa.Held;
import io.pqtrust.devstack.FreePorts;
import io.pqtrust.kit.TestService;
import io.pqtrust.pki.x509.OcspQuery;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Base64;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class StatusPortTest {
    private static final int PORT = FreePorts.find();
    private static final HttpClient HTTP = HttpClient.newHttpClient();
    private static TestService replica;

    @BeforeAll
    static void start() {
        replica = SERVICE.replica()
                .with("pqtrust.ca.status-port", String.valueOf(PORT))
                .start();
    }

    @AfterAll
    static void stop() {
        replica.close();
    }

    @ParameterizedTest
    @CsvSource({
        "GET, /v1/issuers/default/crl, 200",
        "HEAD, /v1/issuers/default/crl/1, 200",
        "GET, /v1/issuers/default/certificate, 200",
        "GET, /v1/issuers/root/cross-certificates, 200",
        "GET, /v1/issuers, 404",
        "POST, /v1/issuers, 404",
        "GET, /v1/issuers/default, 404",
        "POST, /v1/issuers/default/rollover, 404",
        "GET, /v1/issuers/default/crl/.., 404",
        "GET, /v1/certificates, 404",
        "GET, /v3/api-docs, 404",
        "GET, /actuator/health, 404"
    })
    void only_what_verifiers_fetch_is_served_even_to_an_admin(String method, String path, int status) throws Exception {
        assertThat(call(method, path, new byte[0]).statusCode()).isEqualTo(status);
    }

    @Test
    void ocsp_answers_by_post_and_by_get_and_its_path_leads_to_no_other_route() throws Exception {
        Held alice = user("");
        byte[] query = new OcspQuery(alice.certificate(), alice.chain().get(1)).der();
        String escaped = URLEncoder.encode(Base64.getEncoder().encodeToString(query), UTF_8);

        assertThat(call("POST", "/v1/ocsp", query).body()).hasSizeGreaterThan(3000);
        assertThat(call("GET", "/v1/ocsp/" + escaped, new byte[0]).body()).hasSizeGreaterThan(3000);
        assertThat(call("GET", "/v1/ocsp/../issuers", new byte[0]).body())
                .asString(UTF_8)
                .doesNotContain("default");
        assertThat(TestCa.fetch(replica.url("/v3/api-docs")).statusCode()).isEqualTo(200);
    }

    private static HttpResponse<byte[]> call(String method, String path, byte[] body) throws Exception {
        return HTTP.send(
                HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + PORT + path))
                        .method(method, HttpRequest.BodyPublishers.ofByteArray(body))
                        .header("Authorization", "Bearer " + SERVICE.adminToken())
                        .header("Content-Type", "application/ocsp-request")
                        .build(),
                HttpResponse.BodyHandlers.ofByteArray());
    }
}
