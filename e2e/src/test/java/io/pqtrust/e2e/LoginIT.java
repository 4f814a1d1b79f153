package io.pqtrust.e2e;

import static io.pqtrust.client.Service.CA;
import static io.pqtrust.client.Service.KEX;
import static io.pqtrust.client.Service.LEDGER;
import static io.pqtrust.e2e.Stack.serial;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.pqtrust.api.Json;
import io.pqtrust.api.kex.v1.Login;
import io.pqtrust.client.UnlockedWallet;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.pki.record.LoginProof;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** A login is good once, for one audience, and for as long as the identity is. */
@StackTest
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
    void a_signature_by_another_key_or_for_another_audience_is_refused() {
        Login challenge = challenge(alice);
        byte[] message = LoginProof.message(challenge, alice.wallet().identity().certificate());

        Snapshot.assertUnchangedBy(stack, () -> {
            for (byte[] signature : List.of(
                    PrivateKey.generate(Catalogue.ML_DSA_65).sign(message),
                    sign(challenge.toBuilder().setAudience("payroll").build(), alice))) {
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
