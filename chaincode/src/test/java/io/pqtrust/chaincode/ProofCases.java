package io.pqtrust.chaincode;

import static io.pqtrust.pki.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.Empty;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.confidential.v1.CredentialGrant;
import io.pqtrust.api.confidential.v1.Presentation;
import io.pqtrust.api.confidential.v1.Proof;
import io.pqtrust.api.confidential.v1.ProvenRange;
import io.pqtrust.api.confidential.v1.RangeClaim;
import io.pqtrust.api.confidential.v1.RangeCredential;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.pki.TestUser;
import io.pqtrust.pki.proof.Challenge;
import io.pqtrust.pki.proof.SignedCredential;
import io.pqtrust.pki.record.PartyNames;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.record.Records;
import org.junit.jupiter.api.Test;

abstract class ProofCases {
    private static final long BALANCE = 50_000;

    private final Channel channel;
    private final TestUser bank;
    private final TestUser alice;
    private final TestUser mallory;

    ProofCases(Channel channel) {
        this.channel = channel;
        bank = channel.consortium().user("Bank");
        alice = channel.consortium().user("Alice");
        mallory = channel.consortium().user("Mallory");
        channel.anchor(bank, alice, mallory);
    }

    @Test
    void a_proof_is_recorded_once_and_cannot_be_replayed() {
        Presentation.Builder answer = answer(alice).setRange(claim(grant(terms()), 1_200));

        Proof proof = submit(answer, alice);

        assertThat(proof.getValid()).isTrue();
        assertThat(proof.getHolder().getSubject()).isEqualTo("CN=Alice");
        assertThat(proof.getRange())
                .isEqualTo(ProvenRange.newBuilder()
                        .setIssuer(PartyNames.of(bank.identity().certificate()))
                        .setAttribute("balance")
                        .setAtLeast(1_200)
                        .build());
        assertThat(send(answer.setCall(channel.callBy(alice)), alice)).isFalse();
        assertRefused(
                ProblemCode.CREDENTIAL_SPENT,
                "has been used",
                () -> send(answer(alice).setRange(answer.getRange()), alice));
        Signed redirected = proof.getPresentation().toBuilder()
                .setPayload(answer.setNonce(Challenge.random("Library").nonce())
                        .build()
                        .toByteString())
                .build();
        assertRefused(
                ProblemCode.BAD_SIGNATURE,
                "presentation",
                () -> channel.request(PqProof.NAME, PqProof.PROVE, redirected, Empty.getDefaultInstance()));
    }

    @Test
    void a_borrowed_or_forged_credential_is_refused_and_spends_nothing() {
        RangeClaim.Builder claim = claim(grant(terms()), 1_200);
        RangeClaim.Builder forged =
                claim(SignedCredential.grant(channel.consortium().id(), terms(), BALANCE, alice.identityKey()), 1_200);
        RangeClaim.Builder elsewhere = claim(grant(terms().setChannel("elsewhere")), 1_200);

        assertRefused(
                ProblemCode.NOT_A_PARTY,
                "another key",
                () -> send(answer(mallory).setRange(claim), mallory));
        assertRefused(
                ProblemCode.BAD_SIGNATURE,
                "credential",
                () -> send(answer(alice).setRange(forged), alice));
        assertRefused(
                ProblemCode.INVALID_REQUEST,
                "elsewhere",
                () -> send(answer(alice).setRange(elsewhere), alice));
        assertThat(submit(answer(alice).setRange(claim), alice).getValid()).isTrue();
    }

    @Test
    void a_changed_proof_fails_and_spends_the_credential() {
        CredentialGrant grant = grant(terms());

        Proof raised = submit(answer(alice).setRange(claim(grant, BALANCE).setAtLeast(BALANCE + 1)), alice);

        assertThat(raised.getValid()).isFalse();
        assertThat(raised.getCode()).isEqualTo("bad-proof");
        assertRefused(
                ProblemCode.CREDENTIAL_SPENT,
                "has been used",
                () -> send(answer(alice).setRange(claim(grant, 1)), alice));
    }

    @Test
    void a_credential_fails_once_it_has_expired_or_its_issuer_is_revoked() {
        CredentialGrant expired = grant(
                terms().setExpiresAt(Timestamps.of(channel.consortium().now().minusSeconds(1))));
        assertThat(submit(answer(alice).setRange(claim(expired, 1)), alice).getCode())
                .isEqualTo("credential-expired");

        channel.anchor(bank.issuer().revoke(bank.identity()));

        assertThat(submit(answer(alice).setRange(claim(grant(terms()), 1)), alice)
                        .getCode())
                .isEqualTo("certificate-revoked");
    }

    @Test
    void possession_takes_the_certified_key_and_a_challenge_has_one_answer() {
        Presentation.Builder answer = answer(alice);
        assertRefused(ProblemCode.BAD_SIGNATURE, "presentation", () -> send(answer, mallory));

        Proof proof = submit(answer, alice);

        assertThat(proof.getValid()).isTrue();
        assertThat(proof.getAlgorithm()).isEqualTo("ML-DSA-65");
        assertThat(proof.hasRange()).isFalse();
        assertRefused(
                ProblemCode.ALREADY_EXISTS,
                "answer to this challenge",
                () -> send(answer.setCall(channel.callBy(mallory)), mallory));
    }

    private RangeCredential.Builder terms() {
        return RangeCredential.newBuilder()
                .setChannel(channel.name())
                .setIssuer(bank.identity().ref().toId())
                .setHolderKeyHash(
                        ByteString.copyFrom(alice.identityKey().publicKey().hash()))
                .setAttribute("balance")
                .setExpiresAt(Timestamps.of(channel.consortium().now().plusSeconds(3600)));
    }

    private CredentialGrant grant(RangeCredential.Builder terms) {
        return SignedCredential.grant(channel.consortium().id(), terms, BALANCE, bank.identityKey());
    }

    private static RangeClaim.Builder claim(CredentialGrant grant, long atLeast) {
        return RangeClaim.newBuilder()
                .setCredential(grant.getCredential())
                .setAtLeast(atLeast)
                .setProof(SignedCredential.of(grant.getCredential())
                        .secretsIn(grant)
                        .prove(atLeast)
                        .orElseThrow());
    }

    private Presentation.Builder answer(TestUser holder) {
        return Presentation.newBuilder()
                .setCall(channel.callBy(holder))
                .setVerifier("Library")
                .setNonce(Challenge.random("Library").nonce());
    }

    private boolean send(Presentation.Builder answer, TestUser signer) {
        return channel.request(
                PqProof.NAME,
                PqProof.PROVE,
                channel.sign(Purpose.PRESENTATION, answer, signer),
                Empty.getDefaultInstance());
    }

    private Proof submit(Presentation.Builder answer, TestUser signer) {
        assertThat(send(answer, signer)).isTrue();
        String locator = Records.hex(Challenge.answeredBy(answer.build()).locator());
        return Records.parse(Proof.parser(), channel.query(PqProof.NAME, PqProof.QUERY, locator), "proof");
    }
}
