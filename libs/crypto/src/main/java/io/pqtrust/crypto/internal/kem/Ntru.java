package io.pqtrust.crypto.internal.kem;

import io.pqtrust.crypto.Engine;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.internal.Asn1;
import io.pqtrust.crypto.internal.LoadedKeys;
import io.pqtrust.crypto.internal.Scheme;
import java.math.BigInteger;
import java.util.Arrays;
import org.bouncycastle.pqc.crypto.ntru.NTRUKEMExtractor;
import org.bouncycastle.pqc.crypto.ntru.NTRUKEMGenerator;
import org.bouncycastle.pqc.crypto.ntru.NTRUKeyGenerationParameters;
import org.bouncycastle.pqc.crypto.ntru.NTRUKeyPairGenerator;
import org.bouncycastle.pqc.crypto.ntru.NTRUParameters;
import org.bouncycastle.pqc.crypto.ntru.NTRUPrivateKeyParameters;
import org.bouncycastle.pqc.crypto.ntru.NTRUPublicKeyParameters;
import org.bouncycastle.pqc.math.ntru.Polynomial;
import org.bouncycastle.pqc.math.ntru.parameters.NTRUParameterSet;

/** NTRU-HPS and NTRU-HRSS as submitted to NIST's third round. */
public record Ntru(NTRUParameters parameters, NTRUParameterSet set) implements Scheme {
    @Override
    public Engine.Private generate() {
        var generator = new NTRUKeyPairGenerator();
        generator.init(new NTRUKeyGenerationParameters(Randomness.SOURCE, parameters));
        return loadPrivate(
                ((NTRUPrivateKeyParameters) generator.generateKeyPair().getPrivate()).getEncoded());
    }

    @Override
    public Engine.Public loadPublic(byte[] key) {
        var loaded = new NTRUPublicKeyParameters(parameters, key);
        return LoadedKeys.encapsulating(() -> new NTRUKEMGenerator(Randomness.SOURCE).generateEncapsulated(loaded));
    }

    @Override
    public Engine.Private loadPrivate(byte[] key) {
        byte[] bare = Asn1.bareOrWrapped(key, set.ntruSecretKeyBytes());
        var loaded = new NTRUPrivateKeyParameters(parameters, bare);
        return LoadedKeys.decapsulating(
                publicHalf(bare),
                Secret.of(Asn1.wrap(bare)),
                ciphertext -> new NTRUKEMExtractor(loaded).extractSecret(ciphertext));
    }

    /** The private key holds the inverse of the public polynomial, after two ternary ones. */
    private byte[] publicHalf(byte[] key) {
        Polynomial inverse = set.createPolynomial();
        inverse.sqFromBytes(Arrays.copyOfRange(key, 2 * set.packTrinaryBytes(), key.length));
        Polynomial h = set.createPolynomial();
        h.rqInv(inverse);
        // Inverting fixes h up to a constant added to every coefficient; in the public key they sum to zero.
        int sum = 0;
        for (short coefficient : h.coeffs) {
            sum += coefficient;
        }
        int excess = sum
                * BigInteger.valueOf(set.n())
                        .modInverse(BigInteger.valueOf(set.q()))
                        .intValue();
        for (int i = 0; i < h.coeffs.length; i++) {
            h.coeffs[i] = (short) ((h.coeffs[i] - excess) & (set.q() - 1));
        }
        return h.rqSumZeroToBytes(set.ntruPublicKeyBytes());
    }
}
