package io.pqtrust.e2e;

import static io.pqtrust.client.Service.CA;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.crypto.Secret;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificateRequest;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import tools.jackson.databind.JsonNode;

/** A KEM certificate goes only to a good identity that shows that it holds the key. */
@StackTest
@Isolated
class KemEnrollmentIT {
    private final Stack stack;
    private final Rest ca;
    private final UnlockedWallet alice;

    KemEnrollmentIT(Stack stack) {
        this.stack = stack;
        ca = stack.anonymous(CA);
        alice = stack.enroll("alice");
    }

    private record Challenge(Rest ca, CertificateRequest request, JsonNode posed) {
        Rest.Answer answerWith(PrivateKey key) {
            return answer(request.challengeAnswer(secret(key), ciphertext()));
        }

        Rest.Answer answer(byte[] answer) {
            return ca.post("/v1/enrollments/" + posed.at("/id").stringValue() + "/answer", Map.of("answer", answer));
        }

        Secret secret(PrivateKey key) {
            return key.decapsulate(ciphertext());
        }

        private byte[] ciphertext() {
            return Base64.getDecoder().decode(posed.at("/ciphertext").stringValue());
        }
    }

    @Test
    void the_right_answer_gets_a_bound_certificate_once() {
        PrivateKey key = newKey();
        Challenge challenge = challenge(alice, key.publicKey());

        String pem = challenge.answerWith(key).json(201).at("/pem").stringValue();

        Certificate issued = PkiFile.of(pem.getBytes(UTF_8)).certificates().getFirst();
        Certificate identity = alice.wallet().identity().certificate();
        assertThat(issued.publicKey()).isEqualTo(key.publicKey());
        assertThat(issued.isBoundTo(identity)).isTrue();
        assertThat(issued.userId()).isPresent().isEqualTo(identity.userId());
        Snapshot.assertUnchangedBy(
                stack, () -> challenge.answerWith(key).isProblem(404, "unknown-challenge", "answered"));
    }

    @Test
    void a_wrong_answer_is_refused() {
        PrivateKey key = newKey();
        Challenge challenge = challenge(alice, key.publicKey());
        Challenge other = challenge(alice, key.publicKey());

        Snapshot.assertUnchangedBy(stack, () -> {
            challenge.answer(new byte[0]).isProblem(400, "invalid-request", "answer is missing or empty");
            for (byte[] wrong : List.of(
                    new byte[32],
                    challenge.secret(key).reveal(),
                    other.request().challengeAnswer(other.secret(key), other.ciphertext()))) {
                challenge.answer(wrong).isProblem(403, "challenge-failed", "the answer is wrong");
            }
        });
    }

    @Test
    void another_users_key_cannot_be_claimed() {
        UnlockedWallet bob = stack.enroll("bob");
        Challenge challenge = challenge(bob, alice.kemKey().publicKey());

        Snapshot.assertUnchangedBy(stack, () -> {
            challenge.answerWith(bob.kemKey()).isProblem(403, "challenge-failed", "hold the KEM key");
            stack.admin(CA)
                    .postCsr("/v1/certificates?profile=kem", challenge.request().der())
                    .isProblem(422, "policy-violation", "/v1/enrollments");
        });
    }

    @Test
    void a_request_that_the_named_identity_did_not_sign_is_refused() {
        var request = CertificateRequest.createForKem(
                newKey().publicKey(),
                alice.wallet().identity().certificate(),
                PrivateKey.generate(Catalogue.ML_DSA_65));

        Snapshot.assertUnchangedBy(
                stack, () -> ask(request).isProblem(400, "bad-signature", "signature does not verify"));
    }

    @Test
    void a_revoked_identity_can_neither_ask_nor_finish() {
        UnlockedWallet bob = stack.enroll("bob");
        PrivateKey key = newKey();
        Challenge challenge = challenge(bob, key.publicKey());
        stack.revoke(bob);

        Snapshot.assertUnchangedBy(stack, () -> {
            ask(challenge.request()).isProblem(422, "certificate-revoked", "key compromise");
            challenge.answerWith(key).isProblem(422, "certificate-revoked", "key compromise");
        });
    }

    private Challenge challenge(UnlockedWallet user, PublicKey key) {
        var request =
                CertificateRequest.createForKem(key, user.wallet().identity().certificate(), user.identityKey());
        return new Challenge(ca, request, ask(request).json(201));
    }

    private Rest.Answer ask(CertificateRequest request) {
        return ca.postCsr("/v1/enrollments", request.der());
    }

    private static PrivateKey newKey() {
        return PrivateKey.generate(Catalogue.ML_KEM_768);
    }
}
