package io.pqtrust.e2e.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.client.EnrollmentOptions;
import io.pqtrust.client.PqTrust;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.Service;
import io.pqtrust.client.Session;
import io.pqtrust.client.SharedKey;
import io.pqtrust.client.UnreachableException;
import io.pqtrust.client.Wallet;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.e2e.faults.ClientHistory.Sighting;
import io.pqtrust.e2e.faults.ClientHistory.View;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificateRequest;
import io.pqtrust.pki.x509.Name;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What users do. Each act is repeated through any outage until it is answered, and its answer goes into the journal. */
final class Clients implements AutoCloseable {
    private static final Duration CALL = Duration.ofSeconds(10);

    /** The CA's final answer to a plain REST call. */
    static final class Refusal extends RuntimeException {
        private static final long serialVersionUID = 1;

        Refusal(String message) {
            super(message);
        }
    }

    final ClientHistory journal = ClientHistory.empty();

    /** Counts each clock fault as it begins, and again when service is back. */
    final AtomicInteger clockFaults = new AtomicInteger();

    private final FaultStack testbed;
    private final PqTrust sdk;
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final AtomicInteger names = new AtomicInteger();
    private final Session sender;
    private final Wallet recipient;

    Clients(FaultStack testbed) {
        this.testbed = testbed;
        sdk = testbed.client().build();
        sender = sdk.session(enroll().name());
        recipient = enroll();
    }

    String recipient() {
        return recipient.name();
    }

    /** No two requests have the same subject, so a second certificate for one would show. */
    String issue(String profile) {
        byte[] request = CertificateRequest.create(
                        Name.parse("CN=request-" + names.incrementAndGet()), PrivateKey.generate(Catalogue.ML_DSA_65))
                .der();
        JsonNode issued = write("/v1/certificates?profile=" + profile, "application/pkcs10", request);
        return note(PkiFile.of(issued.required("pem").stringValue().getBytes(UTF_8))
                .certificates()
                .getFirst());
    }

    void revoke(String serial) {
        write(
                "/v1/certificates/" + serial + "/revocation",
                "application/json",
                "{\"reason\": \"key-compromise\"}".getBytes(UTF_8));
        journal.revocations().putIfAbsent(serial, Instant.now());
    }

    Wallet enroll() {
        String name = "user-" + names.incrementAndGet();
        Wallet wallet = persistently(() -> sdk.enroll(name, EnrollmentOptions.of("CN=" + name)))
                .wallet();
        List.of(wallet.identity(), wallet.kem()).forEach(held -> note(held.certificate()));
        return wallet;
    }

    /** The SDK waits for an envelope that kex-service has acknowledged, so it fails here if that is lost. */
    void exchange() {
        SharedKey sent = persistently(() -> sender.send(recipient.identity().serial()));
        journal.envelopes().put(sent.id().toString(), sent.key());
    }

    /** Asks once. It gives the code of a refusal, {@code valid}, or nothing if no answer came. */
    Optional<String> look(View view, String serial) {
        Instant asked = Instant.now();
        Optional<String> verdict = send(switch (view) {
                    case CA -> request(Service.CA, "/v1/certificates/" + serial + "/verification");
                    case KEX -> request(Service.KEX, "/v1/users/" + serial);
                    case LEDGER -> request(Service.LEDGER, "/v1/ledger/certificates/" + serial + "/verification");
                })
                .map(answer ->
                        JsonMapper.shared().readTree(answer.body()).path("code").asString("valid"));
        verdict.filter(List.of("valid", ProblemCode.CERTIFICATE_REVOKED.text())::contains)
                .ifPresent(said -> journal.sightings().add(new Sighting(view, serial, asked, said.equals("valid"))));
        return verdict;
    }

    @Override
    public void close() {
        sdk.close();
        http.shutdownNow();
    }

    private String note(Certificate certificate) {
        journal.certificates().put(certificate.serial().toString(), Sha256.hex(certificate.der()));
        return certificate.serial().toString();
    }

    /** Every attempt carries the same key, however long the outage. */
    private JsonNode write(String path, String type, byte[] body) {
        HttpRequest.Builder request = request(Service.CA, path)
                .header("Idempotency-Key", UUID.randomUUID().toString())
                .header("Content-Type", type)
                .POST(HttpRequest.BodyPublishers.ofByteArray(body));
        HttpResponse<String> answer = FaultStack.await("an answer to " + path)
                .until(
                        () -> send(request).filter(got -> got.statusCode() != 503 && got.statusCode() != 429),
                        Optional::isPresent)
                .orElseThrow();
        if (answer.statusCode() / 100 != 2) {
            throw new Refusal(path + " was answered with " + answer.body());
        }
        return JsonMapper.shared().readTree(answer.body());
    }

    private HttpRequest.Builder request(Service service, String path) {
        return HttpRequest.newBuilder(testbed.url(service, path))
                .timeout(CALL)
                .header("Authorization", "Bearer " + testbed.token());
    }

    private Optional<HttpResponse<String>> send(HttpRequest.Builder request) {
        try {
            HttpResponse<String> answer = http.send(request.build(), HttpResponse.BodyHandlers.ofString());
            if (answer.statusCode() == 500) {
                journal.surprises().add(answer.uri().getPath() + " was answered with " + answer.body());
            }
            return Optional.of(answer);
        } catch (IOException e) {
            return Optional.empty();
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    private static <T> T persistently(Supplier<T> act) {
        return FaultStack.await("the SDK to get through")
                .ignoreExceptionsMatching(failure -> failure instanceof UnreachableException
                        || (failure instanceof RefusedException refusal && refusal.is(ProblemCode.STALE_STATUS)))
                .until(act::get, _ -> true);
    }
}
