package io.pqtrust.e2e;

import static io.pqtrust.e2e.Stack.serial;
import static io.pqtrust.e2e.VaultIT.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.pqtrust.api.Timestamps;
import io.pqtrust.api.confidential.v1.Attestation;
import io.pqtrust.api.confidential.v1.LedgerOrder;
import io.pqtrust.api.confidential.v1.Proof;
import io.pqtrust.client.HeldCredential;
import io.pqtrust.client.NotAnchoredException;
import io.pqtrust.client.ProofOutcome;
import io.pqtrust.client.Proofs;
import io.pqtrust.client.Protocol;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.Service;
import io.pqtrust.client.Session;
import io.pqtrust.client.VerifiedUser;
import io.pqtrust.client.confidential.Attestations;
import io.pqtrust.client.confidential.DetachedSignature;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.pki.attest.AttestationId;
import io.pqtrust.pki.attest.DocumentDigest;
import io.pqtrust.pki.proof.Challenge;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@StackTest
@Tag("ledger")
class AttestationsAndProofsIT {
    private static final Duration HOUR = Duration.ofHours(1);

    private final Stack stack;
    private final Session alice;
    private final Session bank;

    AttestationsAndProofsIT(Stack stack) {
        this.stack = stack;
        alice = stack.session(stack.enroll("alice"));
        bank = stack.session(stack.enroll("bank"));
    }

    @ParameterizedTest
    @EnumSource(Protocol.class)
    void anyone_looks_an_attestation_up_and_sees_a_later_revocation(Protocol protocol) {
        UnlockedWallet signer = stack.enroll("signer");
        Attestations attestations = stack.client(protocol).attestations();
        byte[] document = Randomness.bytes(1 << 20);
        var signature =
                DetachedSignature.overDocument(document, signer.identityKey().sign(document));
        AttestationId id = AttestationId.parse(
                attestations.listed().verify(alice, signature, serial(signer)).getId());

        stack.revoke(signer);

        Attestation found = attestations.get(id, DocumentDigest.of(document));
        assertThat(found.getValid()).isTrue();
        assertThat(found.getRevocation().getOrder()).isEqualTo(LedgerOrder.LEDGER_ORDER_AFTER);
        assertThat(attestations.find(DocumentDigest.of(document)))
                .containsExactly(found.toBuilder().clearId().build());
        assertThat(stack.anonymous(Service.LEDGER)
                        .get("/v1/attestations/" + id)
                        .json(200)
                        .at("/revocation/order")
                        .stringValue())
                .isEqualTo("after");
        assertFails("altered-file", () -> attestations.get(id, DocumentDigest.of(new byte[1])));
        assertFails("unknown-attestation", () -> attestations.get(AttestationId.random()));
    }

    @ParameterizedTest
    @EnumSource(Protocol.class)
    void a_credential_proves_one_threshold_up_to_its_number_once(Protocol protocol) {
        Proofs proofs = stack.client(protocol).proofs();
        byte[] sealed = proofs.grant(bank, found(alice), "balance", 5_000, HOUR);
        HeldCredential credential = proofs.open(alice, sealed);
        Challenge challenge = Challenge.random("Zoë's library & café");
        assertFails("not-a-party", () -> proofs.open(bank, sealed));
        assertFails("below-threshold", () -> proofs.proveAtLeast(alice, challenge, credential, 5_001));
        assertFails("unknown-proof", () -> proofs.outcome(challenge));
        assertThat(proofs.isSpent(alice, credential)).isFalse();

        Proof recorded =
                proofs.proveAtLeast(alice, challenge, credential, 5_000).details();

        ProofOutcome outcome = proofs.outcome(challenge);
        assertThat(outcome.isBy(found(alice))).isTrue();
        assertThat(outcome.isBy(found(bank))).isFalse();
        assertThat(outcome.showsAtLeast(found(bank), "balance", 5_000)).isTrue();
        assertThat(outcome.showsAtLeast(found(bank), "balance", 5_001)).isFalse();
        assertThat(outcome.showsAtLeast(found(bank), "age", 1)).isFalse();
        assertThat(outcome.showsAtLeast(found(alice), "balance", 1)).isFalse();
        assertThat(proofs.proveAtLeast(alice, challenge, credential, 5_000).details())
                .isEqualTo(recorded);
    }

    @Test
    void the_wallet_makes_no_second_proof_even_if_the_first_never_arrived() throws IOException {
        try (var between = new InterceptingProxy(stack)) {
            Proofs proofs = between.client.proofs();
            HeldCredential credential = proofs.open(alice, proofs.grant(bank, found(alice), "balance", 5_000, HOUR));
            Challenge challenge = Challenge.random("library");
            var sent = new AtomicInteger();
            Challenge answered = Challenge.random("library");
            proofs.provePossession(bank, answered);
            assertFails("already-exists", () -> proofs.proveAtLeast(alice, answered, credential, 100));
            between.hand = (path, body, pass) -> {
                if (!path.equals("/v1/proofs")) {
                    return pass.apply(body);
                }
                sent.incrementAndGet();
                throw new IllegalStateException();
            };
            assertFails(RefusedException.UNSPECIFIED, () -> proofs.proveAtLeast(alice, challenge, credential, 100));

            assertFails("credential-spent", () -> proofs.proveAtLeast(alice, challenge, credential, 4_000));
            assertFails(
                    "credential-spent", () -> proofs.proveAtLeast(alice, Challenge.random("library"), credential, 100));

            assertThat(sent).hasValue(1);
            between.hand = InterceptingProxy.HONEST;
            assertThat(proofs.proveAtLeast(alice, challenge, credential, 100).isBy(found(alice)))
                    .isTrue();
        }
    }

    @Test
    void an_attestation_is_invalid_if_its_signer_was_revoked_first_and_the_ledger_heard_of_that_late()
            throws IOException {
        try (var between = new InterceptingProxy(stack)) {
            Attestation signed = between.client.attestations().sign(alice, DocumentDigest.of(new byte[] {1}));
            for (int seconds : List.of(-60, 60)) {
                between.alter(
                        "/v1/attestations",
                        Attestation::newBuilder,
                        shown -> shown.getRevocationBuilder()
                                .setOrder(LedgerOrder.LEDGER_ORDER_AFTER)
                                .setTime(Timestamps.of(
                                        Timestamps.toInstant(signed.getTime()).plusSeconds(seconds))));

                assertThat(between.client
                                .attestations()
                                .get(AttestationId.parse(signed.getId()))
                                .getValid())
                        .isEqualTo(seconds > 0);
            }
        }
    }

    @Test
    void an_attestation_whose_answer_is_lost_can_be_found_by_the_id_in_the_failure() throws IOException {
        try (var between = new InterceptingProxy(stack)) {
            between.hand = (path, body, pass) -> {
                Rest.Answer answer = pass.apply(body);
                return path.equals("/v1/attestations") ? new Rest.Answer(503, answer.headers(), "{}") : answer;
            };
            DocumentDigest document = DocumentDigest.of(new byte[3]);

            var failure = catchThrowableOfType(
                    NotAnchoredException.class,
                    () -> between.client.attestations().sign(alice, document));

            assertThat(stack.client()
                            .attestations()
                            .get(AttestationId.parse(failure.id()), document)
                            .getValid())
                    .isTrue();
        }
    }

    @Test
    void the_sdk_believes_no_adapter_about_who_signed_what() throws IOException {
        try (var between = new InterceptingProxy(stack)) {
            Attestations attestations = between.client.attestations();
            Attestation banks = attestations.sign(bank, DocumentDigest.of(new byte[1]));
            AttestationId id = AttestationId.parse(
                    attestations.sign(alice, DocumentDigest.of(new byte[2])).getId());
            Proofs proofs = between.client.proofs();
            Proof other =
                    proofs.provePossession(bank, Challenge.random("library")).details();
            Challenge challenge = Challenge.random("library");
            proofs.provePossession(alice, challenge);

            between.alter("/v1/attestations", Attestation::newBuilder, answer -> answer.setSigner(banks.getSigner()));
            assertFails("untrusted", () -> attestations.get(id));
            between.alter(
                    "/v1/attestations",
                    Attestation::newBuilder,
                    answer -> answer.clear().mergeFrom(banks));
            assertFails("untrusted", () -> attestations.get(id));
            between.alter(
                    "/v1/attestations",
                    Attestation::newBuilder,
                    answer -> answer.getClaimBuilder()
                            .setSignature(banks.getClaim().getSignature()));
            assertFails("bad-signature", () -> attestations.get(id));
            between.alter(
                    "/v1/proofs", Proof::newBuilder, answer -> answer.clear().mergeFrom(other));
            assertFails("untrusted", () -> proofs.outcome(challenge));
            between.alter(
                    "/v1/proofs",
                    Proof::newBuilder,
                    answer -> answer.getRangeBuilder().setAttribute("balance").setAtLeast(9));
            assertThat(proofs.outcome(challenge).details().hasRange()).isFalse();
        }
    }

    private VerifiedUser found(Session user) {
        return bank.directory().find(user.wallet().identity().serial());
    }
}
