package io.pqtrust.crypto;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqtrust.crypto.internal.Asn1;
import io.pqtrust.crypto.internal.Hash;
import io.pqtrust.crypto.internal.signature.Rsa;
import io.pqtrust.crypto.internal.signature.SignatureMethod;
import java.math.BigInteger;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.security.spec.MGF1ParameterSpec;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.PSSParameterSpec;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.DERSequence;
import org.bouncycastle.asn1.pkcs.RSAPublicKey;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** ECDSA, Ed25519 and RSA against the JDK's own. */
class ClassicalTest {
    private static final byte[] MESSAGE = "a message".getBytes(UTF_8);

    @ParameterizedTest
    @CsvSource({
        "EC, 256, ECDSA-P256, SHA256withECDSA",
        "EC, 384, ECDSA-P384, SHA384withECDSA",
        "EC, 521, ECDSA-P521, SHA512withECDSA",
        "Ed25519, 255, Ed25519, Ed25519",
        "RSA, 2056, RSA-2048, SHA256withRSA"
    })
    void the_jdks_key_loads_and_the_jdk_reads_it_back_and_verifies(String type, int bits, String row, String method)
            throws Exception {
        KeyPair pair = generate(type, bits);
        PrivateKey key = PrivateKey.decode(Secret.of(pair.getPrivate().getEncoded()));
        Signature jdk = Signature.getInstance(method);
        jdk.initVerify(pair.getPublic());
        jdk.update(MESSAGE);

        assertThat(key.algorithm().name()).isEqualTo(row);
        assertThat(key.publicKey().encoded()).isEqualTo(pair.getPublic().getEncoded());
        assertThat(jdk.verify(key.sign(MESSAGE))).isTrue();
        var readBack = KeyFactory.getInstance(type)
                .generatePrivate(new PKCS8EncodedKeySpec(key.encoded().reveal()));
        byte[] signature = sign(Signature.getInstance(method), new KeyPair(pair.getPublic(), readBack));
        assertThat(key.publicKey().verifies(key.signatureIdentifier(), MESSAGE, signature))
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource({"EC, 256, ECDSA", "EC, 521, ECDSA", "RSA, 2048, RSA"})
    void the_signer_chooses_the_hash_but_not_the_type_of_key(String type, int bits, String suffix) throws Exception {
        KeyPair pair = generate(type, bits);
        PublicKey key = PublicKey.decode(pair.getPublic().getEncoded());

        for (Hash used : Hash.values()) {
            byte[] signature = sign(Signature.getInstance(used + "with" + suffix), pair);
            for (Hash named : Hash.values()) {
                assertThat(key.verifies(Asn1.identifier(named.withEcdsa), MESSAGE, signature))
                        .isEqualTo(named == used && type.equals("EC"));
                assertThat(key.verifies(Asn1.identifier(named.withRsa), MESSAGE, signature))
                        .isEqualTo(named == used && type.equals("RSA"));
            }
            assertThat(key.verifies(key.info().getAlgorithm(), MESSAGE, signature))
                    .isFalse();
            assertThat(key.verifies(Asn1.identifier(Catalogue.ML_DSA_44.oid()), MESSAGE, signature))
                    .isFalse();
        }
    }

    @Test
    void pss_follows_its_parameters_and_a_key_may_be_confined_to_it() throws Exception {
        KeyPair pair = generate("RSA", 2048);
        PublicKey key = PublicKey.decode(pair.getPublic().getEncoded());
        PublicKey confined = PublicKey.of(new SubjectPublicKeyInfo(
                Asn1.identifier(SignatureMethod.PSS_OID), key.info().getPublicKeyData()));
        Signature pss = Signature.getInstance("RSASSA-PSS");
        pss.setParameter(new PSSParameterSpec("SHA-384", "MGF1", MGF1ParameterSpec.SHA256, 40, 1));
        byte[] signature = sign(pss, pair);
        byte[] pkcs1 = sign(Signature.getInstance("SHA256withRSA"), pair);
        var oid = new ASN1ObjectIdentifier(SignatureMethod.PSS_OID);
        var named = new AlgorithmIdentifier(oid, Asn1.parse(pss.getParameters().getEncoded()));

        assertThat(key.verifies(named, MESSAGE, signature)).isTrue();
        assertThat(key.verifies(named, MESSAGE, pkcs1)).isFalse();
        assertThat(confined.verifies(named, MESSAGE, signature)).isTrue();
        assertThat(confined.verifies(Asn1.identifier(Hash.SHA256.withRsa), MESSAGE, pkcs1))
                .isFalse();
        assertThat(confined.verifies(MESSAGE, pkcs1)).isFalse();
        assertThatThrownBy(() -> key.verifies(new AlgorithmIdentifier(oid, new DERSequence()), MESSAGE, signature))
                .hasMessageStartingWith("SHA-1 is refused");
        assertThatThrownBy(() -> key.verifies(new AlgorithmIdentifier(oid), MESSAGE, signature))
                .isInstanceOf(CryptoException.class);
    }

    @ParameterizedTest
    @CsvSource({"1.2.840.113549.1.1.4, MD5", "1.2.840.113549.1.1.5, SHA-1", "1.2.840.10045.4.1, SHA-1"})
    void a_broken_hash_is_refused_by_name(String oid, String hash) {
        PublicKey key = PrivateKey.generate(Catalogue.named("P-256")).publicKey();

        assertThatThrownBy(() -> key.verifies(Asn1.identifier(oid), MESSAGE, new byte[64]))
                .hasMessageStartingWith(hash + " is refused");
    }

    @Test
    void a_weak_key_is_refused_with_the_reason() throws Exception {
        KeyPair small = generate("RSA", 1024);
        var smooth = new SubjectPublicKeyInfo(
                Asn1.identifier(Rsa.OID), new RSAPublicKey(BigInteger.valueOf(3).pow(1400), BigInteger.valueOf(65537)));

        assertThatThrownBy(() -> PublicKey.decode(small.getPublic().getEncoded()))
                .hasMessageContainingAll("RSA-1024", "too weak");
        assertThatThrownBy(() -> PrivateKey.decode(Secret.of(small.getPrivate().getEncoded())))
                .hasMessageContainingAll("RSA-1024", "too weak");
        assertThatThrownBy(() -> PublicKey.of(smooth)).hasMessageContaining("large primes");
    }

    private static KeyPair generate(String type, int bits) throws Exception {
        KeyPairGenerator generator = KeyPairGenerator.getInstance(type);
        generator.initialize(bits);
        return generator.generateKeyPair();
    }

    private static byte[] sign(Signature signer, KeyPair pair) throws Exception {
        signer.initSign(pair.getPrivate());
        signer.update(MESSAGE);
        return signer.sign();
    }
}
