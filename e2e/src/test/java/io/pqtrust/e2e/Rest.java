package io.pqtrust.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.HashMap;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Plain HTTP to one service, with none of the SDK's knowledge, as a user of curl has it. */
record Rest(String base, Map<String, String> headers, HttpClient http) {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    Rest(String base, Map<String, String> headers) {
        this(base, headers, HTTP);
    }

    record Answer(int status, HttpHeaders headers, String body) {
        String header(String name) {
            return headers.firstValue(name).orElse("");
        }

        /** The body, which must be JSON and have come with this status. */
        JsonNode json(int expected) {
            assertThat(status).as(body).isEqualTo(expected);
            assertThat(header("Content-Type")).startsWith("application/json");
            return JsonMapper.shared().readTree(body);
        }

        /** Asserts an RFC 9457 problem whose detail names the cause. */
        void isProblem(int expected, String code, String... cause) {
            assertThat(status).as(body).isEqualTo(expected);
            assertThat(header("Content-Type")).startsWith("application/problem+json");
            JsonNode problem = JsonMapper.shared().readTree(body);
            assertThat(problem.required("code").stringValue()).as(body).isEqualTo(code);
            assertThat(problem.required("status").intValue()).isEqualTo(expected);
            assertThat(problem.required("title").stringValue()).isNotBlank();
            assertThat(problem.required("detail").stringValue()).contains(cause);
        }
    }

    Rest with(String header, String value) {
        Map<String, String> more = new HashMap<>(headers);
        more.put(header, value);
        return new Rest(base, more, http);
    }

    Rest withToken(String token) {
        return with("Authorization", "Bearer " + token);
    }

    Answer get(String path) {
        return send(request(path).GET());
    }

    /** Sends JSON, in which a byte array becomes base64. */
    Answer post(String path, Map<String, ?> body) {
        return post(path, "application/json", JsonMapper.shared().writeValueAsBytes(body));
    }

    Answer postCsr(String path, byte[] csr) {
        return post(path, "application/pkcs10", csr);
    }

    Answer post(String path, String type, byte[] body) {
        return send(request(path).header("Content-Type", type).POST(HttpRequest.BodyPublishers.ofByteArray(body)));
    }

    private HttpRequest.Builder request(String path) {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(URI.create(base + path)).timeout(Timeouts.LIMIT);
        headers.forEach(request::header);
        return request;
    }

    private Answer send(HttpRequest.Builder request) {
        try {
            HttpResponse<String> response = http.send(request.build(), HttpResponse.BodyHandlers.ofString());
            return new Answer(response.statusCode(), response.headers(), response.body());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }
}
