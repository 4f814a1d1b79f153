package io.pqtrust.e2e;

import static io.pqtrust.client.Service.CA;
import static io.pqtrust.client.Service.KEX;
import static io.pqtrust.client.Service.LEDGER;
import static io.pqtrust.e2e.Stack.serial;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.google.protobuf.ByteString;
import io.pqtrust.api.Json;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.ca.v1.IssueCertificateRequest;
import io.pqtrust.api.kex.v1.CreateExchangeRequest;
import io.pqtrust.api.record.v1.Envelope;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.client.PqTrust;
import io.pqtrust.client.Protocol;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.Service;
import io.pqtrust.client.SharedKey;
import io.pqtrust.client.ca.Certificates;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.Serial;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A bad request gets a problem that names its cause, and changes nothing. */
@StackTest
@Isolated
class RefusalsIT {
    private static final String CERTIFICATES = "/v1/certificates";

    private final Stack stack;
    private final Rest ca;
    private final UnlockedWallet alice;
    private final UnlockedWallet bob;
    private final UnlockedWallet carol;
    private final SharedKey toBob;

    RefusalsIT(Stack stack) {
        this.stack = stack;
        ca = stack.admin(CA);
        alice = stack.enroll("alice");
        bob = stack.enroll("bob");
        carol = stack.enroll("carol");
        toBob = stack.session(alice).send(serial(bob));
    }

    @Test
    void the_comparison_sees_a_request_that_is_not_refused() {
        assertThat(Snapshot.changesBy(
                        stack,
                        () -> ca.postCsr(CERTIFICATES, stack.request("good").der())
                                .json(201)))
                .contains(
                        "ca-service public.certificates",
                        "kex-service public.certificates",
                        "ledger-adapter public.placements",
                        Kafka.RECORDS);
    }

    @Test
    void a_malformed_request_for_a_certificate_is_refused() {
        byte[] good = stack.request("malformed").der();
        byte[] altered = good.clone();
        altered[altered.length - 200] ^= 1;

        Snapshot.assertUnchangedBy(stack, () -> {
            ca.postCsr(CERTIFICATES, new byte[0]).isProblem(400, "invalid-request", "csr is missing or empty");
            ca.postCsr(CERTIFICATES, "not a request!".getBytes(UTF_8))
                    .isProblem(400, "malformed-file", "not PEM, DER or base64");
            ca.postCsr(CERTIFICATES, Arrays.copyOf(good, 1000)).isProblem(400, "malformed-file", "cut short");
            ca.postCsr(CERTIFICATES, altered).isProblem(400, "bad-signature", "signature does not verify");
            ca.post(CERTIFICATES, Map.of("csr", alice.wallet().identity().pem()))
                    .isProblem(400, "wrong-kind-of-file", "a certificate, not a request");
            ca.post(CERTIFICATES, "application/json", "{\"csr\": ".getBytes(UTF_8))
                    .isProblem(400, "invalid-request", "JSON");
            ca.postCsr(CERTIFICATES + "?issuer=nobody", good).isProblem(404, "unknown-issuer", "nobody");
        });
    }

    @Test
    void an_unknown_serial_is_refused_by_every_service() {
        String unknown = Serial.random().toString();

        Snapshot.assertUnchangedBy(stack, () -> {
            for (Rest.Answer answer : List.of(
                    ca.get(CERTIFICATES + "/" + unknown),
                    ca.post(CERTIFICATES + "/" + unknown + "/revocation", Map.of("reason", "superseded")),
                    stack.admin(KEX).get("/v1/users/" + unknown),
                    stack.anonymous(KEX).post("/v1/logins", Map.of("serial", unknown)),
                    stack.admin(LEDGER).get("/v1/ledger/certificates/" + unknown))) {
                answer.isProblem(404, "unknown-certificate", unknown);
            }
            ca.get(CERTIFICATES + "/not-hex").isProblem(400, "invalid-serial", "not-hex");
        });
    }

    @ParameterizedTest
    @CsvSource({"'', missing-token, token is missing", "Bearer not-a-token, invalid-token, token is unknown"})
    void a_missing_or_wrong_token_is_refused_by_every_service(String authorization, String code, String cause) {
        Function<Service, Rest> stranger = service -> authorization.isEmpty()
                ? stack.anonymous(service)
                : stack.anonymous(service).with("Authorization", authorization);

        Snapshot.assertUnchangedBy(stack, () -> {
            for (Rest.Answer answer : List.of(
                    stranger.apply(CA)
                            .postCsr(CERTIFICATES, stack.request("stranger").der()),
                    stranger.apply(CA)
                            .post(CERTIFICATES + "/" + serial(alice) + "/revocation", Map.of("reason", "superseded")),
                    stranger.apply(CA).get(CERTIFICATES),
                    stranger.apply(KEX).get("/v1/users/" + serial(alice)),
                    stranger.apply(KEX).get("/v1/exchanges/" + toBob.id()),
                    post(stranger.apply(KEX), signed(envelope(alice, EnvelopeId.random()), alice)),
                    stranger.apply(LEDGER).get("/v1/ledger"))) {
                answer.isProblem(401, code, cause);
                assertThat(answer.header("WWW-Authenticate")).startsWith("Bearer");
            }
        });
    }

    @Test
    void grpc_refuses_as_rest_does() {
        try (PqTrust stranger = stack.clientSettings()
                .protocol(Protocol.GRPC)
                .token("not-a-token")
                .build()) {
            Certificates operator = stack.client(Protocol.GRPC).certificates();
            Snapshot.assertUnchangedBy(stack, () -> {
                assertCode("invalid-token", () -> stranger.certificates().issue(stack.request("stranger")));
                assertCode("invalid-token", () -> stranger.ledger().status());
                assertCode("unknown-certificate", () -> operator.get(Serial.random()));
                assertCode(
                        "malformed-file",
                        () -> operator.issue(IssueCertificateRequest.newBuilder()
                                .setCsr(ByteString.copyFromUtf8("not a request!"))
                                .build()));
            });
        }
    }

    @Test
    void someone_elses_envelope_can_be_neither_read_nor_sent() {
        Rest asCarol = stack.loggedIn(carol);

        Snapshot.assertUnchangedBy(stack, () -> {
            asCarol.get("/v1/exchanges/" + toBob.id())
                    .isProblem(403, "not-a-party", toBob.id().toString(), "someone else's");
            stack.admin(KEX).get("/v1/exchanges/" + toBob.id()).isProblem(403, "forbidden", "role user");
            post(asCarol, signed(envelope(alice, EnvelopeId.random()), alice))
                    .isProblem(403, "not-a-party", serial(alice).toString());
            post(asCarol, signed(envelope(carol, EnvelopeId.random()), alice))
                    .isProblem(400, "bad-signature", "signature does not verify");
            assertThat(asCarol.get("/v1/exchanges").json(200).required("exchanges"))
                    .isEmpty();
        });
    }

    @Test
    void nobody_overwrites_an_envelope() {
        Rest asAlice = stack.loggedIn(alice);
        Rest asCarol = stack.loggedIn(carol);

        Snapshot.assertUnchangedBy(stack, () -> {
            post(asAlice, signed(envelope(alice, toBob.id()), alice)).isProblem(409, "already-exists", "overwrite");
            post(asCarol, signed(envelope(carol, toBob.id()), carol)).isProblem(409, "already-exists", "overwrite");
        });

        assertThat(stack.session(bob).receive(toBob.id()).key()).isEqualTo(toBob.key());
    }

    /** Alice's envelope to Bob, with another sender, id and context. */
    private Envelope envelope(UnlockedWallet sender, EnvelopeId id) {
        List<Certificate> chain = sender.wallet().identity().chain();
        return SealedEnvelope.of(stack.client().ledger().envelope(toBob.id())).content().toBuilder()
                .setId(id.bytes())
                .setSender(CertificateRef.of(chain.get(0), chain.get(1)).toId())
                .setSenderHash(ByteString.copyFrom(chain.get(0).hash()))
                .setTime(Timestamps.of(Instant.now().truncatedTo(ChronoUnit.SECONDS)))
                .setEncryptedContext(ByteString.copyFrom(new byte[272]))
                .build();
    }

    private Signed signed(Envelope envelope, UnlockedWallet signer) {
        return Purpose.ENVELOPE.sign(toBob.peer().consortium(), envelope, signer.identityKey());
    }

    private static Rest.Answer post(Rest kex, Signed envelope) {
        return kex.post(
                "/v1/exchanges",
                "application/json",
                Json.print(
                        CreateExchangeRequest.newBuilder().setEnvelope(envelope).build()));
    }

    private static void assertCode(String code, Runnable call) {
        assertThatExceptionOfType(RefusedException.class)
                .isThrownBy(call::run)
                .extracting(RefusedException::code)
                .isEqualTo(code);
    }
}
