package io.pqtrust.crypto.internal.kem;

import io.pqtrust.crypto.Engine;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.internal.Asn1;
import io.pqtrust.crypto.internal.LoadedKeys;
import io.pqtrust.crypto.internal.Scheme;
import java.util.Arrays;
import org.bouncycastle.crypto.AsymmetricCipherKeyPair;
import org.bouncycastle.pqc.legacy.bike.BIKEKEMExtractor;
import org.bouncycastle.pqc.legacy.bike.BIKEKEMGenerator;
import org.bouncycastle.pqc.legacy.bike.BIKEKeyGenerationParameters;
import org.bouncycastle.pqc.legacy.bike.BIKEKeyPairGenerator;
import org.bouncycastle.pqc.legacy.bike.BIKEParameters;
import org.bouncycastle.pqc.legacy.bike.BIKEPrivateKeyParameters;
import org.bouncycastle.pqc.legacy.bike.BIKEPublicKeyParameters;
import org.bouncycastle.util.Pack;

/** BIKE. The private key is the polynomials h0 and h1 and a secret; the public key is h1 / h0. */
public record Bike(BIKEParameters parameters) implements Scheme {
    @Override
    public Engine.Private generate() {
        var generator = new BIKEKeyPairGenerator();
        generator.init(new BIKEKeyGenerationParameters(Randomness.SOURCE, parameters));
        AsymmetricCipherKeyPair pair = generator.generateKeyPair();
        return load(
                (BIKEPrivateKeyParameters) pair.getPrivate(),
                ((BIKEPublicKeyParameters) pair.getPublic()).getEncoded());
    }

    @Override
    public Engine.Public loadPublic(byte[] key) {
        var loaded = new BIKEPublicKeyParameters(parameters, key);
        return LoadedKeys.encapsulating(() -> new BIKEKEMGenerator(Randomness.SOURCE).generateEncapsulated(loaded));
    }

    @Override
    public Engine.Private loadPrivate(byte[] key) {
        int size = parameters.getRByte();
        byte[] bare = Asn1.bareOrWrapped(key, 2 * size + parameters.getLByte());
        byte[] h0 = Arrays.copyOf(bare, size);
        byte[] h1 = Arrays.copyOfRange(bare, size, 2 * size);
        return load(
                new BIKEPrivateKeyParameters(parameters, h0, h1, Arrays.copyOfRange(bare, 2 * size, bare.length)),
                divide(h1, h0, parameters.getR()));
    }

    private static Engine.Private load(BIKEPrivateKeyParameters key, byte[] publicKey) {
        return LoadedKeys.decapsulating(
                publicKey,
                Secret.of(Asn1.wrap(key.getEncoded())),
                ciphertext -> new BIKEKEMExtractor(key).extractSecret(ciphertext));
    }

    /**
     * Divides binary polynomials modulo x^r + 1, which Bouncy Castle does only while generating a key. These are
     * Bernstein and Yang's division steps, which do not branch on the secret: u / f and v / g stay equal to the
     * quotient while f goes from the modulus to 1.
     */
    private static byte[] divide(byte[] dividend, byte[] divisor, int r) {
        int words = r / Long.SIZE + 1;
        long top = 1L << (r % Long.SIZE);
        long[] f = new long[words];
        f[0] = 1;
        f[words - 1] |= top;
        long[] g = Pack.littleEndianToLong(Arrays.copyOf(divisor, words * Long.BYTES), 0, words);
        long[] u = new long[words];
        long[] v = Pack.littleEndianToLong(Arrays.copyOf(dividend, words * Long.BYTES), 0, words);
        long delta = 1;
        for (int step = 0; step < 2 * r; step++) {
            long odd = -(g[0] & 1);
            long swap = odd & (-delta >> 63);
            delta = (delta ^ swap) - swap + 1;
            eliminate(f, g, odd, swap);
            eliminate(u, v, odd, swap);
            long reduce = -(v[0] & 1);
            v[words - 1] ^= top & reduce;
            divideByX(g);
            divideByX(v);
        }
        return Arrays.copyOf(Pack.longToLittleEndian(u), dividend.length);
    }

    private static void eliminate(long[] kept, long[] reduced, long odd, long swap) {
        for (int i = 0; i < kept.length; i++) {
            reduced[i] ^= kept[i] & odd;
            kept[i] ^= reduced[i] & swap;
        }
    }

    private static void divideByX(long[] polynomial) {
        int last = polynomial.length - 1;
        for (int i = 0; i < last; i++) {
            polynomial[i] = (polynomial[i] >>> 1) | (polynomial[i + 1] << 63);
        }
        polynomial[last] >>>= 1;
    }
}
