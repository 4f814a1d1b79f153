package io.pqtrust.fuzz;

import static io.pqtrust.fuzz.Target.attempt;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.pqtrust.api.confidential.v1.CredentialGrant;
import io.pqtrust.api.confidential.v1.RangeClaim;
import io.pqtrust.api.confidential.v1.RangeCredential;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.TestUser;
import io.pqtrust.pki.cms.CmsReader;
import io.pqtrust.pki.cms.CmsWriter;
import io.pqtrust.pki.cms.TestSignedFile;
import io.pqtrust.pki.proof.SignedCredential;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.vault.NestedCipher;
import io.pqtrust.pki.vault.VaultId;
import io.pqtrust.pki.x509.Pem;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.UUID;

/** Ciphertexts and range proofs. Whatever is accepted must say what the original did. */
final class SecretTargets {
    private static final byte[] CONTENT = "the balance sheet".getBytes(UTF_8);
    private static final long BALANCE = 50_000;

    private SecretTargets() {}

    static List<Target> all(TestUser user) throws IOException {
        return List.of(sealedFile(user), signedFile(), vault(), rangeProof(user));
    }

    private static Target sealedFile(TestUser user) throws IOException {
        byte[] der = sealed(user, OptionalLong.of(CONTENT.length));
        return Target.of(
                "sealed-file",
                List.of(
                        der,
                        sealed(user, OptionalLong.empty()),
                        Pem.encode("CMS", der).getBytes(UTF_8)),
                input -> {
                    var out = new ByteArrayOutputStream();
                    CmsReader.open(
                            new ByteArrayInputStream(input), Map.of(user.kem().certificate(), user.kemKey()), out);
                    assertThat(out.toByteArray()).isEqualTo(CONTENT);
                });
    }

    /** The input is the SignedData, since whoever holds a file's key can encrypt any. */
    private static Target signedFile() throws IOException {
        var consortium = new TestConsortium();
        var file = new TestSignedFile(consortium, consortium.user("Alice"), consortium.user("Bob"), CONTENT);
        return Target.of(
                "signed-file",
                List.of(file.signedData()),
                input -> assertThat(file.open(file.encrypting(input))).isEqualTo(CONTENT));
    }

    private static byte[] sealed(TestUser user, OptionalLong length) throws IOException {
        var out = new ByteArrayOutputStream();
        CmsWriter.seal(
                new ByteArrayInputStream(CONTENT), length, List.of(user.kem().certificate()), out);
        return out.toByteArray();
    }

    private static Target vault() {
        var cipher = new NestedCipher("channel", VaultId.random(UUID.randomUUID()));
        Secret key = Secret.random();
        NestedCipher.Core core = cipher.encrypt(0, ByteString.copyFrom(CONTENT));
        ByteString first = core.ciphertextUnder(key);
        return Target.of(
                "vault-ciphertext",
                List.of(Fields.of(
                        first.toByteArray(), cipher.token(0, first, key, key).toByteArray())),
                input -> {
                    Fields fields = Fields.in(input);
                    ByteString ciphertext = ByteString.copyFrom(fields.get(0));
                    attempt(
                            () -> cipher.token(0, ciphertext, key, key),
                            () -> cipher.decrypt(0, ciphertext, key, core.hash()));
                    // Whoever makes a token can name any ciphertext in it.
                    byte[] token = fields.get(1);
                    if (token.length == NestedCipher.TOKEN_BYTES) {
                        NestedCipher.hash(ciphertext).copyTo(token, token.length - Sha256.BYTES);
                    }
                    ByteString updated = cipher.update(0, ciphertext, ByteString.copyFrom(token));
                    assertThat(cipher.decrypt(1, updated, key, core.hash()).toByteArray())
                            .isEqualTo(CONTENT);
                });
    }

    private static Target rangeProof(TestUser issuer) {
        CredentialGrant grant = SignedCredential.grant(
                "consortium",
                RangeCredential.newBuilder()
                        .setIssuer(issuer.identity().ref().toId())
                        .setAttribute("balance"),
                BALANCE,
                issuer.identityKey());
        SignedCredential credential = SignedCredential.of(grant.getCredential());
        RangeClaim seed = RangeClaim.newBuilder()
                .setAtLeast(BALANCE)
                .setProof(credential.secretsIn(grant).prove(BALANCE).orElseThrow())
                .build();
        return Target.of("range-proof", List.of(Fields.of(seed.toByteArray(), grant.toByteArray())), input -> {
            Fields fields = Fields.in(input);
            attempt(() -> {
                CredentialGrant read =
                        Records.parse(CredentialGrant.parser(), ByteString.copyFrom(fields.get(1)), "grant");
                SignedCredential.of(read.getCredential()).secretsIn(read);
            });
            RangeClaim claim = Records.parse(RangeClaim.parser(), ByteString.copyFrom(fields.get(0)), "claim");
            credential.requireProof(claim.getAtLeast(), claim.getProof());
            assertThat(claim.getAtLeast()).isBetween(0L, BALANCE);
        });
    }
}
