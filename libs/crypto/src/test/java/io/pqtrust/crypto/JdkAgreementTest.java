package io.pqtrust.crypto;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.security.spec.X509EncodedKeySpec;
import javax.crypto.KDF;
import javax.crypto.KEM;
import javax.crypto.spec.HKDFParameterSpec;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.macs.HMac;
import org.bouncycastle.crypto.params.KeyParameter;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The JDK's ML-DSA, ML-KEM and HKDF share no code with Bouncy Castle's. */
class JdkAgreementTest {
    private static final byte[] MESSAGE = "a message".getBytes(UTF_8);

    @ParameterizedTest
    @ValueSource(strings = {"ML-DSA-44", "ML-DSA-65", "ML-DSA-87"})
    void the_jdk_verifies_our_signatures(String name) throws GeneralSecurityException {
        PrivateKey ours = PrivateKey.generate(Catalogue.named(name));
        Signature verifier = Signature.getInstance(name, "SUN");
        verifier.initVerify(KeyFactory.getInstance(name, "SUN")
                .generatePublic(new X509EncodedKeySpec(ours.publicKey().encoded())));
        verifier.update(MESSAGE);

        assertThat(verifier.verify(ours.sign(MESSAGE))).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"ML-DSA-44", "ML-DSA-65", "ML-DSA-87"})
    void we_verify_the_signatures_of_the_jdk_and_sign_with_its_keys(String name) throws GeneralSecurityException {
        KeyPair theirs = KeyPairGenerator.getInstance(name, "SUN").generateKeyPair();
        Signature signer = Signature.getInstance(name, "SUN");
        signer.initSign(theirs.getPrivate());
        signer.update(MESSAGE);
        PublicKey key = PublicKey.decode(theirs.getPublic().getEncoded());
        PrivateKey imported = PrivateKey.decode(Secret.of(theirs.getPrivate().getEncoded()));

        assertThat(key.algorithm().name()).isEqualTo(name);
        assertThat(key.verifies(MESSAGE, signer.sign())).isTrue();
        assertThat(imported.publicKey()).isEqualTo(key);
        assertThat(key.verifies(MESSAGE, imported.sign(MESSAGE))).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"ML-KEM-512", "ML-KEM-768", "ML-KEM-1024"})
    void we_decapsulate_what_the_jdk_encapsulates(String name) throws GeneralSecurityException {
        PrivateKey ours = PrivateKey.generate(Catalogue.named(name));
        KEM.Encapsulated sent = KEM.getInstance(name, "SunJCE")
                .newEncapsulator(KeyFactory.getInstance(name, "SunJCE")
                        .generatePublic(new X509EncodedKeySpec(ours.publicKey().encoded())))
                .encapsulate();

        assertThat(ours.decapsulate(sent.encapsulation()).reveal())
                .isEqualTo(sent.key().getEncoded());
    }

    @ParameterizedTest
    @ValueSource(strings = {"ML-KEM-512", "ML-KEM-768", "ML-KEM-1024"})
    void the_jdk_decapsulates_ours_and_rejects_an_altered_one_to_the_same_secret(String name)
            throws GeneralSecurityException {
        KeyPair theirs = KeyPairGenerator.getInstance(name, "SunJCE").generateKeyPair();
        KEM.Decapsulator jdk = KEM.getInstance(name, "SunJCE").newDecapsulator(theirs.getPrivate());
        Encapsulation sent = PublicKey.decode(theirs.getPublic().getEncoded()).encapsulate();
        byte[] altered = sent.ciphertext();
        altered[0] ^= 1;

        assertThat(jdk.decapsulate(sent.ciphertext()).getEncoded())
                .isEqualTo(sent.secret().reveal());
        assertThat(PrivateKey.decode(Secret.of(theirs.getPrivate().getEncoded()))
                        .decapsulate(altered)
                        .reveal())
                .isEqualTo(jdk.decapsulate(altered).getEncoded())
                .isNotEqualTo(sent.secret().reveal());
    }

    @Property(seed = "4", tries = 100)
    void derivation_is_hkdf_sha256_without_salt(@ForAll @Size(min = 1, max = 100) byte[] secret, @ForAll byte[] field)
            throws GeneralSecurityException {
        Transcript purpose = Transcript.of("test").add(field);

        assertThat(Secret.of(secret).derive(purpose).reveal())
                .isEqualTo(KDF.getInstance("HKDF-SHA256", "SunJCE")
                        .deriveData(HKDFParameterSpec.ofExtract().addIKM(secret).thenExpand(purpose.bytes(), 32)));
    }

    @Property(seed = "5", tries = 100)
    void the_mac_is_hmac_sha256(@ForAll @Size(min = 1, max = 100) byte[] secret, @ForAll byte[] message) {
        var hmac = new HMac(new SHA256Digest());
        hmac.init(new KeyParameter(secret));
        hmac.update(message, 0, message.length);
        byte[] expected = new byte[Sha256.BYTES];
        hmac.doFinal(expected, 0);

        assertThat(Secret.of(secret).mac(message)).isEqualTo(expected);
    }
}
