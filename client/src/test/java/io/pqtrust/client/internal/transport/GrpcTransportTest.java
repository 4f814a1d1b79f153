package io.pqtrust.client.internal.transport;

import static io.pqtrust.client.ScriptedTest.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.Metadata;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.StreamObserver;
import io.pqtrust.api.Headers;
import io.pqtrust.api.ca.v1.Certificate;
import io.pqtrust.api.ca.v1.CertificateServiceGrpc;
import io.pqtrust.api.ca.v1.GetCertificateRequest;
import io.pqtrust.api.ca.v1.RevokeCertificateRequest;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.client.PqTrust;
import io.pqtrust.client.PqTrustBuilder;
import io.pqtrust.client.Protocol;
import io.pqtrust.client.RefusedException;
import io.pqtrust.pki.x509.Serial;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class GrpcTransportTest {
    private static final Serial SERIAL = Serial.parse("0a1b");

    private final Queue<Throwable> failures = new ConcurrentLinkedQueue<>();
    private final List<Metadata> seen = new CopyOnWriteArrayList<>();
    private Server server;
    private PqTrustBuilder settings;
    private PqTrust client;

    private final class Ca extends CertificateServiceGrpc.CertificateServiceImplBase implements ServerInterceptor {
        @Override
        public void revokeCertificate(RevokeCertificateRequest request, StreamObserver<Certificate> answer) {
            if (failures.isEmpty()) {
                answer.onNext(
                        Certificate.newBuilder().setSerial(request.getSerial()).build());
                answer.onCompleted();
            } else {
                answer.onError(failures.remove());
            }
        }

        /** Never answers. */
        @Override
        public void getCertificate(GetCertificateRequest request, StreamObserver<Certificate> answer) {}

        @Override
        public <Q, R> ServerCall.Listener<Q> interceptCall(
                ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
            seen.add(headers);
            return next.startCall(call, headers);
        }
    }

    @BeforeEach
    void listen() throws IOException {
        var ca = new Ca();
        server = NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                .addService(ca)
                .intercept(ca)
                .build()
                .start();
        settings = PqTrust.builder()
                .protocol(Protocol.GRPC)
                .environment(Map.of("PQTRUST_CA_GRPC", "127.0.0.1:" + server.getPort(), "PQTRUST_TOKEN", "secret"));
        client = settings.build();
    }

    @AfterEach
    void stop() throws InterruptedException {
        client.close();
        server.shutdownNow().awaitTermination();
    }

    private void fail(Status status, String code) {
        var trailers = new Metadata();
        trailers.put(Headers.PROBLEM_CODE, code);
        failures.add(status.asRuntimeException(trailers));
    }

    private Certificate revoke() {
        return client.certificates().revoke(SERIAL, RevocationReason.REVOCATION_REASON_SUPERSEDED);
    }

    @Test
    void retries_carry_the_token_and_one_idempotency_key() {
        fail(Status.UNAVAILABLE, "unavailable");
        failures.add(Status.UNAVAILABLE.asRuntimeException());

        assertThat(revoke().getSerial()).isEqualTo("0a1b");

        assertThat(seen).hasSize(3).allSatisfy(headers -> {
            assertThat(headers.get(Headers.AUTHORIZATION)).isEqualTo("Bearer secret");
            assertThat(headers.get(Headers.IDEMPOTENCY_KEY))
                    .isNotBlank()
                    .isEqualTo(seen.get(0).get(Headers.IDEMPOTENCY_KEY));
        });
    }

    @Test
    void the_trailers_code_decides_whatever_the_status() {
        fail(Status.UNAVAILABLE.withDescription("too old"), "stale-status");
        fail(Status.ABORTED.withDescription("not today"), "novel");

        assertFails(this::revoke, "stale-status", "too old");
        assertFails(this::revoke, "novel", "not today");
    }

    @Test
    void a_status_without_a_code_is_given_as_it_is() {
        assertFails(() -> client.certificates().verify(SERIAL), RefusedException.UNSPECIFIED, "UNIMPLEMENTED");
    }

    @Test
    void a_silent_service_meets_the_deadline() {
        try (PqTrust impatient = settings.callTimeout(Duration.ofMillis(300)).build()) {
            assertFails(() -> impatient.certificates().get(SERIAL), "unreachable", "in time");
        }
    }

    @Test
    void a_stopped_service_is_named() throws InterruptedException {
        server.shutdownNow().awaitTermination();

        assertFails(this::revoke, "unreachable", "cannot connect to ca-service");
    }

    @Test
    void an_overloaded_service_is_tried_again_unless_it_asks_for_longer_than_the_deadline() {
        fail(Status.RESOURCE_EXHAUSTED, "overloaded");
        assertThat(revoke().getSerial()).isEqualTo("0a1b");

        fail(Status.RESOURCE_EXHAUSTED.withDescription("the queue is full"), "overloaded");
        Status.trailersFromThrowable(failures.peek()).put(Headers.RETRY_AFTER, "3600");
        assertFails(this::revoke, "unreachable", "the queue is full");
        assertThat(seen).hasSize(3);
    }
}
