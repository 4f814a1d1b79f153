package io.pqtrust.e2e;

import static io.pqtrust.client.Service.CA;
import static io.pqtrust.client.Service.KEX;
import static io.pqtrust.client.Service.LEDGER;
import static io.pqtrust.e2e.Stack.serial;
import static io.pqtrust.e2e.Timeouts.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.api.Json;
import io.pqtrust.api.kex.v1.Login;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.client.Directory;
import io.pqtrust.client.LoginToken;
import io.pqtrust.client.Protocol;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.pki.record.LoginProof;
import io.pqtrust.pki.x509.Certificate;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import tools.jackson.databind.JsonNode;

/** A login is good once, for one audience, and for as long as the identity is. */
@StackTest
@Isolated
class LoginIT {
    private static final String INBOX = "/v1/exchanges";

    private final Stack stack;
    private final Rest kex;
    private final UnlockedWallet alice;

    LoginIT(Stack stack) {
        this.stack = stack;
        kex = stack.anonymous(KEX);
        alice = stack.enroll("alice");
    }

    @Test
    void a_signed_challenge_works_once() {
        Login challenge = challenge(alice);
        Login next = challenge(alice);
        byte[] signature = sign(challenge, alice);

        String token = answer(challenge, signature).json(200).at("/token").stringValue();

        kex.withToken(token).get(INBOX).json(200);
        Snapshot.assertUnchangedBy(stack, () -> {
            answer(challenge, signature).isProblem(404, "unknown-challenge", "answered");
            answer(next, signature).isProblem(403, "challenge-failed", "signature does not verify");
        });
    }

    @Test
    void a_signature_by_another_key_or_for_another_audience_or_service_is_refused() {
        Login challenge = challenge(alice);
        byte[] message = LoginProof.message(challenge, alice.wallet().identity().certificate());

        Snapshot.assertUnchangedBy(stack, () -> {
            for (byte[] signature : List.of(
                    PrivateKey.generate(Catalogue.ML_DSA_65).sign(message),
                    sign(challenge.toBuilder().setAudience("payroll").build(), alice),
                    sign(
                            challenge.toBuilder()
                                    .setService("https://other.invalid:443")
                                    .build(),
                            alice))) {
                answer(challenge, signature).isProblem(403, "challenge-failed", "signature does not verify");
            }
        });
    }

    @Test
    void a_token_for_another_audience_is_refused() {
        String token = stack.session(alice).login("payroll").value();

        kex.withToken(token).get(INBOX).isProblem(401, "invalid-token", "audience payroll");
    }

    @Test
    void a_token_that_curl_sends_from_a_file_is_active_despite_its_line_end() {
        String token = stack.session(alice).login("payroll").value();

        assertThat(introspect(basic("payroll", stack.adminToken()), "token=" + token + "%0D%0A")
                        .json(200)
                        .required("active")
                        .booleanValue())
                .isTrue();
    }

    @Test
    void a_users_token_does_not_open_an_operators_route() {
        String token = stack.session(alice).login().value();

        stack.anonymous(CA).withToken(token).get("/v1/certificates").isProblem(401, "invalid-token", "unknown");
        stack.anonymous(LEDGER).withToken(token).get("/v1/ledger").isProblem(401, "invalid-token", "unknown");
    }

    @Test
    void a_revocation_ends_tokens_and_open_challenges() {
        UnlockedWallet bob = stack.enroll("bob");
        Rest asBob = stack.loggedIn(bob);
        Login open = challenge(bob);
        asBob.get(INBOX).json(200);

        stack.revoke(bob);

        asBob.get(INBOX).isProblem(401, "invalid-token", "revoked", "key compromise");
        answer(open, sign(open, bob)).isProblem(422, "certificate-revoked", "key compromise");
    }

    @Test
    void a_replay_that_repeats_the_idempotency_key_gets_no_token_either() {
        Login challenge = challenge(alice);
        Rest sender = kex.with("Idempotency-Key", challenge.getId());
        String path = "/v1/logins/" + challenge.getId() + "/answer";
        Map<String, byte[]> body = Map.of("signature", sign(challenge, alice));

        sender.post(path, body).json(200);

        sender.post(path, body).isProblem(404, "unknown-challenge", "answered");
    }

    @Test
    void an_oauth_client_learns_whose_token_it_is_and_nothing_of_any_other() {
        LoginToken token = stack.session(alice).login("https://payroll.example");
        String form = "token=" + token.value() + "&token_type_hint=access_token";

        JsonNode active = introspect(basic("https%3A%2F%2Fpayroll.example", stack.adminToken()), form)
                .json(200);

        Certificate identity = alice.wallet().identity().certificate();
        assertThat(active.required("active").booleanValue()).isTrue();
        assertThat(active.required("sub").stringValue())
                .endsWith("/" + identity.userId().orElseThrow());
        assertThat(active.required("username").stringValue())
                .isEqualTo(identity.subject().toString());
        assertThat(active.required("exp").longValue())
                .isEqualTo(token.expiresAt().getEpochSecond());
        assertThat(active.required("token_type").stringValue()).isEqualTo("Bearer");
        assertThat(introspect(stack.admin(KEX), form + "&client_id=https://payroll.example")
                        .json(200))
                .isEqualTo(active);
        assertThat(introspect(stack.admin(KEX), form).body()).isEqualTo("{\"active\":false}");
        assertThat(introspect(basic("another", stack.adminToken()), form).body())
                .isEqualTo("{\"active\":false}");
        assertThat(introspect(stack.admin(KEX), "token=" + stack.adminToken()).body())
                .isEqualTo("{\"active\":false}");
        introspect(kex, form).isProblem(401, "missing-token", "token is missing");
        Rest.Answer guessed = introspect(basic("payroll", "guess"), form);
        guessed.isProblem(401, "invalid-token", "unknown");
        assertThat(guessed.header("WWW-Authenticate")).startsWith("Basic realm=");
        assertThat(guessed.body()).contains("\"error\":\"invalid_client\"");
        introspect(stack.admin(KEX), "token_type_hint=access_token").isProblem(400, "invalid-request", "token=");
    }

    @Test
    void a_revocation_stops_logins_lookups_and_tokens_with_the_ledger_down() throws IOException {
        UnlockedWallet bob = stack.enroll("bob");
        String token = stack.session(bob).login("payroll").value();
        Directory directory = stack.client(Protocol.GRPC).directory();
        assertThat(directory.introspect(token, "payroll")).isPresent();
        Rest admin = stack.admin(KEX);
        String adapter =
                Files.readString(stack.dir().resolve("run/ledger-adapter.pid")).strip();

        signal("STOP", adapter);
        try {
            stack.client().certificates().revoke(serial(bob), RevocationReason.REVOCATION_REASON_KEY_COMPROMISE);
            long revoked = System.nanoTime();
            await("the lookup to be refused")
                    .pollInterval(Duration.ofMillis(5))
                    .until(() -> admin.get("/v1/users/" + serial(bob)).status() != 200);
            IO.println("With the ledger down, a revocation reached kex-service in "
                    + Duration.ofNanos(System.nanoTime() - revoked).toMillis() + " ms");

            admin.get("/v1/users/" + serial(bob)).isProblem(422, "certificate-revoked", "key compromise");
            kex.post("/v1/logins", Map.of("serial", serial(bob).toString()))
                    .isProblem(422, "certificate-revoked", "key compromise");
            assertThat(directory.introspect(token, "payroll")).isEmpty();
            assertThat(stack.admin(CA)
                            .get("/v1/certificates/" + serial(bob))
                            .json(200)
                            .at("/revocation/anchor/state")
                            .stringValue())
                    .isEqualTo("pending");
        } finally {
            signal("CONT", adapter);
        }
        stack.awaitSettled();
    }

    private static void signal(String name, String pid) {
        assertThat(ProcessHandle.current().descendants()).anyMatch(child -> child.pid() == Long.parseLong(pid));
        ProcessResult.run(List.of("/bin/sh", "-c", "kill -s \"$0\" \"$1\"", name, pid), Map.of())
                .exited(0);
    }

    private Rest basic(String id, String secret) {
        return kex.with(
                "Authorization", "Basic " + Base64.getEncoder().encodeToString((id + ":" + secret).getBytes(UTF_8)));
    }

    private static Rest.Answer introspect(Rest application, String form) {
        return application.post(
                "/v1/logins/introspection", "application/x-www-form-urlencoded;charset=UTF-8", form.getBytes(UTF_8));
    }

    private Login challenge(UnlockedWallet user) {
        JsonNode posed = kex.post("/v1/logins", Map.of("serial", serial(user).toString()))
                .json(201);
        Login.Builder challenge = Login.newBuilder();
        Json.merge(posed.toString().getBytes(UTF_8), challenge, Json.Unknown.REFUSE);
        return challenge.build();
    }

    private Rest.Answer answer(Login challenge, byte[] signature) {
        return kex.post("/v1/logins/" + challenge.getId() + "/answer", Map.of("signature", signature));
    }

    private static byte[] sign(Login challenge, UnlockedWallet user) {
        return user.identityKey()
                .sign(LoginProof.message(challenge, user.wallet().identity().certificate()));
    }
}
