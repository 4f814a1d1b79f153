package io.pqtrust.pki.envelope;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.pqtrust.api.kex.v1.Login;
import io.pqtrust.api.record.v1.EnvelopeEntry;
import io.pqtrust.api.record.v1.GapProof;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.Transcript;
import io.pqtrust.pki.cms.CmsReader;
import io.pqtrust.pki.cms.SignedFile;
import io.pqtrust.pki.cms.TestSignedFile;
import io.pqtrust.pki.record.CodeText;
import io.pqtrust.pki.record.DeviceProof;
import io.pqtrust.pki.record.LoginProof;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.status.StatusTree;
import io.pqtrust.pki.trust.Trust;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificateRequest;
import io.pqtrust.pki.x509.Serial;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import org.junit.jupiter.api.Test;

/** Holds the format still: these bytes are what other clients are written against, and what ledgers keep. */
class ProtocolVectorsTest {
    private static final String CONSORTIUM = "example";

    private final Properties vectors = new Properties();

    ProtocolVectorsTest() throws IOException {
        try (Reader file = Files.newBufferedReader(
                Path.of(System.getProperty("pqtrust.checkout"), "docs/reference/protocol-vectors.txt"))) {
            vectors.load(file);
        }
    }

    @Test
    void the_transcript_and_the_login() {
        Login challenge = Login.newBuilder()
                .setId("00112233445566778899aabbccddeeff")
                .setNonce(ByteString.copyFrom(bytes("login_nonce")))
                .setAudience("kex-service")
                .setService("https://kex.example:443")
                .setConsortium(CONSORTIUM)
                .build();

        assertThat(Transcript.of("x").add(1).add("").bytes()).isEqualTo(bytes("transcript"));
        assertThat(LoginProof.message(challenge, certificate("sender_identity")))
                .isEqualTo(bytes("login_message"));
    }

    @Test
    void the_kem_challenge() {
        CertificateRequest request = CertificateRequest.decode(bytes("kem_request"));
        Secret secret = key("recipient_kem_key").decapsulate(bytes("challenge_ciphertext"));

        request.requireSignedBy(certificate("recipient_identity").publicKey());
        assertThat(secret).isEqualTo(secret("challenge_secret"));
        assertThat(request.challengeAnswer(secret, bytes("challenge_ciphertext")))
                .isEqualTo(bytes("challenge_answer"));
        assertThat(certificate("recipient_kem").isBoundTo(certificate("recipient_identity")))
                .isTrue();
    }

    @Test
    void the_invitation() {
        CodeText code = CodeText.parse(vectors.getProperty("invitation"));
        var proof = new DeviceProof(CONSORTIUM, certificate("sender_identity"), Instant.ofEpochSecond(1_800_000_000));

        assertThat(code.revealToBearer()).isEqualTo(vectors.getProperty("invitation"));
        assertThat(code.reveal()).isEqualTo(vectors.getProperty("invitation_code"));
        assertThat(code.names(certificate("sender_identity"))).isTrue();
        assertThat(code.caAddress()).isEqualTo("https://ca.example");
        assertThat(code.invitationHash()).isEqualTo(bytes("invitation_code_hash"));
        assertThat(code.deviceId()).hasToString(vectors.getProperty("invitation_device_id"));
        assertThat(code.attachmentKey()).contains(secret("invitation_attachment_key"));
        assertThat(CodeText.parse(code.reveal()).attachmentKey()).isEmpty();
        assertThat(proof.invitation(code.invitationHash(), new byte[0])).isEqualTo(bytes("invitation_message"));
        assertThat(proof.removal(Serial.parse("3fa1"), true)).isEqualTo(bytes("removal_message"));
    }

    @Test
    void the_status_tree() {
        var tree = new StatusTree(List.of(envelope().sender()));
        GapProof gap = tree.prove(SignedPrekeys.of(signed("batch")).holder()).orElseThrow();

        assertThat(tree.root().toByteArray()).isEqualTo(bytes("status_root"));
        assertThat(List.of(gap.getBelow(), gap.getAbove())).contains(ByteString.copyFrom(bytes("status_key")));
    }

    @Test
    void the_prekey() {
        SignedPrekeys batch = SignedPrekeys.of(signed("batch"));

        batch.requireSignedBy(certificate("recipient_identity"), certificate("recipient_kem"), CONSORTIUM);
        assertThat(batch.prekeys())
                .containsExactly(new Prekey(
                        new PrekeyId(ByteString.copyFrom(bytes("prekey_id"))),
                        key("prekey_key").publicKey()));
    }

    @Test
    void the_envelope_of_version_1() {
        SealedEnvelope envelope = envelope();
        EnvelopeEntry entry = envelope.content().getEntries(0);
        Secret shared = KeyWrapping.combined(secret("secret"), secret("prekey_secret"));

        assertThat(envelope.open(
                        CONSORTIUM,
                        certificate("sender_identity"),
                        certificate("recipient_kem"),
                        key("recipient_kem_key"),
                        id -> Optional.of(key("prekey_key"))))
                .isEqualTo(secret("key"));
        assertThat(KeyWrapping.wrappingKey(1, shared, CONSORTIUM, envelope.content(), entry))
                .isEqualTo(secret("wrapping_key"))
                .isEqualTo(shared.derive(Transcript.of("key wrap").add(bytes("entry_hash"))));
        assertThat(KeyWrapping.wrap(secret("wrapping_key"), secret("key")).toByteArray())
                .isEqualTo(bytes("wrapped_key"));
        assertThat(KeyWrapping.commitment(secret("key"), envelope.id().bytes()).toByteArray())
                .isEqualTo(bytes("key_commitment"));
        assertThat(Records.id(envelope.toRecord()).toByteArray()).isEqualTo(bytes("record_id"));
        assertThat(secret("key").mac(Transcript.of("key fingerprint").bytes())).startsWith(bytes("fingerprint"));
    }

    @Test
    void the_fallback_prekey() {
        SignedPrekeys batch = SignedPrekeys.of(signed("v2_batch"));

        batch.requireSignedBy(certificate("v2_recipient_identity"), certificate("v2_recipient_kem"), CONSORTIUM);
        assertThat(batch.prekeys())
                .containsExactly(new Prekey(
                        new PrekeyId(ByteString.copyFrom(bytes("v2_prekey_id"))),
                        key("v2_prekey_key").publicKey(),
                        true));
    }

    @Test
    void the_envelope_of_version_2() {
        SealedEnvelope envelope = SealedEnvelope.of(signed("v2_envelope"));
        EnvelopeEntry entry = envelope.content().getEntries(0);
        Secret shared = KeyWrapping.combined(secret("v2_secret"), secret("v2_prekey_secret"));
        Secret key = envelope.open(
                CONSORTIUM,
                certificate("v2_sender_identity"),
                certificate("v2_recipient_kem"),
                key("v2_recipient_kem_key"),
                id -> Optional.of(key("v2_prekey_key")));

        assertThat(key).isEqualTo(secret("v2_key"));
        assertThat(entry.getFallback()).isTrue();
        assertThat(KeyWrapping.wrappingKey(2, shared, CONSORTIUM, envelope.content(), entry))
                .isEqualTo(secret("v2_wrapping_key"))
                .isEqualTo(shared.derive(Transcript.of("key wrap").add(bytes("v2_entry_hash"))));
        assertThat(envelope.context(key)).isEqualTo("customer file 1047");
        assertThat(key.derive(Transcript.of("envelope context")
                        .add(envelope.id().bytes().toByteArray())))
                .isEqualTo(secret("v2_context_key"));
        assertThat(ContextCipher.encrypt(key, envelope.id().bytes(), "customer file 1047")
                        .toByteArray())
                .isEqualTo(bytes("v2_encrypted_context"));
    }

    @Test
    void the_entry_without_a_prekey() {
        var entry =
                envelope().content().getEntries(0).toBuilder().clearPrekeyId().clearPrekeyCiphertext();

        assertThat(KeyWrapping.wrappingKey(
                        1, secret("secret"), CONSORTIUM, envelope().content(), entry))
                .isEqualTo(secret("no_prekey_wrapping_key"))
                .isEqualTo(secret("secret").derive(Transcript.of("key wrap").add(bytes("no_prekey_entry_hash"))));
    }

    @Test
    void the_confirmation() {
        KeyConfirmation confirmation = KeyConfirmation.of(signed("confirmation"));

        confirmation.requireSignedBy(certificate("recipient_identity"), CONSORTIUM);
        assertThat(confirmation.envelope()).isEqualTo(envelope().id());
        assertThat(confirmation.proves(secret("key"), certificate("recipient_identity")))
                .isTrue();
        assertThat(confirmation.proves(secret("key"), certificate("sender_identity")))
                .isFalse();
        assertThat(bytes("confirmation_payload")).endsWith(bytes("tag"));
    }

    @Test
    void the_signed_file() throws IOException {
        SealedEnvelope envelope = SealedEnvelope.of(
                signed("file_envelope").toBuilder().setVersion(2).build());
        CmsReader reader = CmsReader.start(new ByteArrayInputStream(bytes("file")), Map.of());
        var content = new ByteArrayOutputStream();

        SignedFile file = reader.readSigned(secret("file_key"), content);

        envelope.requireSignedBy(file.signer(), CONSORTIUM);
        file.requireTrusted(Trust.ofRoots(List.of(certificate("file_root"))));
        assertThat(envelope.open(
                        CONSORTIUM, file.signer(), certificate("file_recipient_kem"), key("file_recipient_kem_key")))
                .isEqualTo(secret("file_key"));
        assertThat(file.requireFrom(envelope, secret("file_key"))).isEqualTo("customer 1047");
        assertThat(content.toByteArray()).isEqualTo(bytes("file_content"));
        assertThat(file.statement().digest().toByteArray()).isEqualTo(bytes("file_digest"));
        assertThat(file.statement().recordId().toByteArray()).isEqualTo(bytes("file_record_id"));
        assertThat(TestSignedFile.attributesOf(file)).isEqualTo(bytes("file_attributes"));
        assertThat(TestSignedFile.contentKeyOf(bytes("file"), secret("file_key")))
                .isEqualTo(secret("file_content_key"));
    }

    private SealedEnvelope envelope() {
        return SealedEnvelope.of(signed("envelope"));
    }

    private Signed signed(String name) {
        return Signed.newBuilder()
                .setVersion(name.startsWith("v2_") ? 2 : 1)
                .setPayload(ByteString.copyFrom(bytes(name + "_payload")))
                .setSignature(ByteString.copyFrom(bytes(name + "_signature")))
                .build();
    }

    private Certificate certificate(String name) {
        return Certificate.decode(bytes(name));
    }

    private PrivateKey key(String name) {
        return PrivateKey.decode(secret(name));
    }

    private Secret secret(String name) {
        return Secret.of(bytes(name));
    }

    private byte[] bytes(String name) {
        return HexFormat.of().parseHex(vectors.getProperty(name));
    }
}
