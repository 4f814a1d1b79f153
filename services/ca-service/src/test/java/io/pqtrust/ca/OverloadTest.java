package io.pqtrust.ca;

import static io.pqtrust.ca.TestCa.SERVICE;
import static io.pqtrust.ca.TestCa.createIssuer;
import static io.pqtrust.ca.TestCa.csr;
import static io.pqtrust.ca.TestCa.issue;
import static io.pqtrust.ca.TestCa.key;
import static io.pqtrust.ca.TestCa.revoke;
import static io.pqtrust.ca.TestCa.subject;
import static io.pqtrust.ca.TestCa.user;
import static io.pqtrust.ca.TestCa.verify;
import static io.pqtrust.pki.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.ca.v1.CertificateStatus;
import io.pqtrust.api.ca.v1.CreateIssuerRequest;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.api.v1.Access;
import io.pqtrust.ca.TestCa.Held;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.KeyOperation;
import io.pqtrust.kit.auth.Credentials;
import io.pqtrust.kit.pipeline.CallMetadata;
import io.pqtrust.kit.pipeline.CallPipeline;
import io.pqtrust.kit.pipeline.KeyOperationScheduler;
import io.pqtrust.kit.pipeline.Operation;
import io.pqtrust.kit.telemetry.RequestTelemetry;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class OverloadTest {
    private static final String SLOW = "SLH-DSA-SHA2-192f";

    @Test
    void a_full_queue_gives_429_and_no_verdict_while_other_issuers_sign_and_its_own_revokes() {
        String slow = createIssuer(CreateIssuerRequest.newBuilder().setAlgorithm(SLOW))
                .getName();
        Held issued = user(slow);
        var ending = new CompletableFuture<Boolean>();
        List<CompletableFuture<Boolean>> filling = new ArrayList<>();
        try (HttpClient http = HttpClient.newHttpClient()) {
            fill(ending, filling);

            HttpResponse<String> refused = http.sendAsync(
                            HttpRequest.newBuilder(SERVICE.url("/v1/certificates?issuer=" + slow))
                                    .header("Authorization", "Bearer " + SERVICE.adminToken())
                                    .POST(HttpRequest.BodyPublishers.ofByteArray(
                                            csr(subject(), key()).toByteArray()))
                                    .build(),
                            HttpResponse.BodyHandlers.ofString())
                    .join();

            assertThat(refused.statusCode()).isEqualTo(429);
            assertThat(refused.body()).contains("\"overloaded\"", SLOW);
            assertThat(refused.headers().firstValueAsLong("Retry-After").orElseThrow())
                    .isPositive();
            assertRefused(ProblemCode.OVERLOADED, SLOW, () -> verify(issued.serial()));
            assertThat(issue().getStatus()).isEqualTo(CertificateStatus.CERTIFICATE_STATUS_ACTIVE);
            assertThat(revoke(issued.serial(), RevocationReason.REVOCATION_REASON_KEY_COMPROMISE)
                            .hasRevocation())
                    .isTrue();
        } finally {
            ending.complete(true);
        }
        assertThat(filling).allMatch(CompletableFuture::join);
        assertThat(verify(issued.serial()).getCode()).isEqualTo("certificate-revoked");
    }

    /** Adds work that does not end, until the queue takes no more. */
    private static void fill(CompletableFuture<Boolean> ending, List<CompletableFuture<Boolean>> filling) {
        var full = new AtomicBoolean();
        Operation<String, Boolean> endless = Operation.of(
                "test/Endless",
                List.of(Access.ACCESS_ADMIN),
                Operation.Commit.NONE,
                (_, _) -> SERVICE.bean(KeyOperationScheduler.class)
                        .around(Catalogue.named(SLOW), KeyOperation.ENCAPSULATE, ending::join));
        var admin = new CallMetadata(
                RequestTelemetry.Protocol.REST,
                "7f000001",
                () -> Credentials.of("Bearer " + SERVICE.adminToken(), Optional.empty()),
                null,
                null);
        await().pollInterval(Duration.ofMillis(1)).pollDelay(Duration.ZERO).until(() -> {
            filling.add(CompletableFuture.supplyAsync(
                            () -> SERVICE.bean(CallPipeline.class).call(endless, admin, _ -> ""),
                            Thread::startVirtualThread)
                    .exceptionally(failure -> {
                        full.set(true);
                        return failure.getCause() instanceof ProblemException refusal
                                && refusal.problemCode() == ProblemCode.OVERLOADED;
                    }));
            return full.get();
        });
    }
}
