package io.pqtrust.crypto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqtrust.crypto.internal.Asn1;
import io.pqtrust.crypto.internal.kem.MlKem;
import io.pqtrust.crypto.internal.signature.MlDsa;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.ASN1OctetString;
import org.bouncycastle.asn1.ASN1Sequence;
import org.bouncycastle.asn1.DEROctetString;
import org.bouncycastle.asn1.DERSequence;
import org.bouncycastle.crypto.params.MLDSAParameters;
import org.bouncycastle.crypto.params.MLDSAPrivateKeyParameters;
import org.bouncycastle.crypto.params.MLKEMParameters;
import org.bouncycastle.crypto.params.MLKEMPrivateKeyParameters;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DamagedKeysTest {
    private static final byte[] SEED = new byte[MlKem.SEED_BYTES];

    @Test
    void a_seed_and_an_expanded_key_must_agree() {
        byte[] signingSeed = Arrays.copyOf(SEED, MlDsa.SEED_BYTES);
        byte[] signing = new MLDSAPrivateKeyParameters(MLDSAParameters.ml_dsa_44, signingSeed).getEncoded();
        byte[] kem = new MLKEMPrivateKeyParameters(MLKEMParameters.ml_kem_512, SEED).getEncoded();

        assertThat(load(Catalogue.ML_DSA_44, Asn1.sequence(signingSeed, signing))
                        .encoded()
                        .reveal())
                .endsWith(signingSeed);
        assertThat(load(Catalogue.ML_KEM_512, Asn1.sequence(SEED, kem))
                        .encoded()
                        .reveal())
                .endsWith(SEED);
        refused(Catalogue.ML_DSA_44, Asn1.sequence(signingSeed, flip(signing, signing.length - 1)));
        refused(Catalogue.ML_KEM_512, Asn1.sequence(SEED, flip(kem, kem.length - 1)));
    }

    @Test
    void the_parts_of_an_expanded_key_must_agree() {
        byte[] signing = new MLDSAPrivateKeyParameters(MLDSAParameters.ml_dsa_44, Arrays.copyOf(SEED, MlDsa.SEED_BYTES))
                .getEncoded();
        byte[] kem = new MLKEMPrivateKeyParameters(MLKEMParameters.ml_kem_512, SEED).getEncoded();
        int hashOfPublicKey = 64;

        refused(Catalogue.ML_DSA_44, Asn1.wrap(flip(signing, hashOfPublicKey)));
        refused(Catalogue.ML_KEM_512, Asn1.wrap(flip(kem, 1)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"NTRU-HPS-2048-509", "sntrup653", "Saber"})
    void an_experimental_private_key_must_match_its_public_half(String name) {
        Algorithm algorithm = Catalogue.named(name);
        byte[] content = Engines.bouncyCastle().generate(algorithm).encoded().reveal();
        Arrays.fill(content, 10, 90, (byte) 0x11);

        refused(algorithm, content);
    }

    @ParameterizedTest
    @ValueSource(strings = {"X-Wing", "MLKEM768-X25519"})
    void a_point_of_small_order_is_refused(String name) {
        byte[] encoded = PrivateKey.generate(Catalogue.named(name)).publicKey().encoded();
        Arrays.fill(encoded, encoded.length - 32, encoded.length, (byte) 0);

        assertThatThrownBy(() -> PublicKey.decode(encoded)).isInstanceOf(MalformedKeyException.class);
    }

    private static void refused(Algorithm algorithm, byte[] content) {
        assertThatThrownBy(() -> load(algorithm, content)).isInstanceOf(MalformedKeyException.class);
    }

    private static PrivateKey load(Algorithm algorithm, byte[] content) {
        ASN1Encodable[] fields = {new ASN1Integer(0), Asn1.identifier(algorithm.oid()), new DEROctetString(content)};
        return PrivateKey.decode(Secret.of(Asn1.der(new DERSequence(fields))));
    }

    private static byte[] flip(byte[] bytes, int position) {
        byte[] copy = bytes.clone();
        copy[position] ^= 1;
        return copy;
    }

    @Test
    void each_number_that_an_rsa_key_signs_with_must_fit_the_others() {
        Algorithm rsa = Catalogue.named("RSA-2048");
        ASN1Encodable[] good = ASN1Sequence.getInstance(
                        Engines.bouncyCastle().generate(rsa).encoded().reveal())
                .toArray();

        // The public exponent, both primes, their exponents and the coefficient.
        for (int field : new int[] {2, 4, 5, 6, 7, 8}) {
            BigInteger value = ASN1Integer.getInstance(good[field]).getValue();
            for (BigInteger damaged : List.of(value.add(BigInteger.TWO), BigInteger.ZERO, value.shiftLeft(1 << 20))) {
                ASN1Encodable[] fields = good.clone();
                fields[field] = new ASN1Integer(damaged);
                assertThatThrownBy(() ->
                                Engines.bouncyCastle().loadPrivate(rsa, Secret.of(Asn1.der(new DERSequence(fields)))))
                        .isInstanceOf(MalformedKeyException.class)
                        .hasMessageContaining("is damaged");
            }
        }
    }

    @Test
    void a_falcon_key_whose_last_polynomial_is_damaged_is_refused_when_it_signs() {
        Algorithm falcon = Catalogue.named("Falcon-512");
        ASN1Encodable[] fields = ASN1Sequence.getInstance(
                        Engines.bouncyCastle().generate(falcon).encoded().reveal())
                .toArray();
        byte[] good = ASN1OctetString.getInstance(fields[3]).getOctets();

        for (byte[] damaged : List.of(flip(good, 9), Arrays.copyOf(good, 9))) {
            fields[3] = new DEROctetString(damaged);
            assertThatThrownBy(() ->
                            load(falcon, Asn1.der(new DERSequence(fields))).sign(new byte[1]))
                    .isInstanceOf(MalformedKeyException.class)
                    .hasMessageContaining("is damaged");
        }
    }
}
