package io.pqtrust.crypto.internal;

import io.pqtrust.crypto.MalformedKeyException;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.UnsupportedAlgorithmException;
import io.pqtrust.crypto.internal.signature.Rsa;
import java.math.BigInteger;
import java.util.stream.Stream;
import org.bouncycastle.asn1.pkcs.RSAPrivateKey;
import org.bouncycastle.asn1.pkcs.RSAPublicKey;
import org.bouncycastle.crypto.generators.RSAKeyPairGenerator;
import org.bouncycastle.crypto.params.RSAKeyGenerationParameters;
import org.bouncycastle.crypto.params.RSAKeyParameters;
import org.bouncycastle.crypto.params.RSAPrivateCrtKeyParameters;
import org.bouncycastle.math.Primes;

/** RSA keys in PKCS#1, with a modulus between two sizes. */
public record RsaKeys(int leastBits, int mostBits) {
    private static final BigInteger EXPONENT = BigInteger.valueOf(65537);
    private static final int MOST_EXPONENT_BITS = 256;
    private static final int PRIME_CERTAINTY = 128;

    /** The size of a public key whose exponent is 65537. */
    public int publicKeyBytes() {
        return leastBits / Byte.SIZE + 14;
    }

    public RSAPrivateCrtKeyParameters generate() {
        var generator = new RSAKeyPairGenerator();
        generator.init(new RSAKeyGenerationParameters(EXPONENT, Randomness.SOURCE, leastBits, PRIME_CERTAINTY));
        return (RSAPrivateCrtKeyParameters) generator.generateKeyPair().getPrivate();
    }

    public RSAKeyParameters publicKey(byte[] encoded) {
        RSAPublicKey key = RSAPublicKey.getInstance(encoded);
        BigInteger modulus = key.getModulus();
        BigInteger exponent = key.getPublicExponent();
        requireSize(modulus);
        if (!exponent.testBit(0) || exponent.bitLength() < 2 || exponent.bitLength() > MOST_EXPONENT_BITS) {
            throw new MalformedKeyException("the RSA key's exponent must be odd, at least 3 and below 2^256");
        }
        if (Primes.hasAnySmallFactors(modulus) || Primes.isMRProbablePrimeToBase(modulus, BigInteger.TWO)) {
            throw new MalformedKeyException("the RSA key's modulus is not a product of large primes");
        }
        // Skips Bouncy Castle's own check, which draws random bases and reads system properties: peers must agree.
        return new RSAKeyParameters(false, modulus, exponent, true);
    }

    public RSAPrivateCrtKeyParameters privateKey(byte[] encoded) {
        RSAPrivateKey key = RSAPrivateKey.getInstance(encoded);
        requireSize(key.getModulus());
        if (!isConsistent(key)) {
            throw new MalformedKeyException("the RSA private key is damaged, or has more than two primes");
        }
        return new RSAPrivateCrtKeyParameters(
                key.getModulus(),
                key.getPublicExponent(),
                key.getPrivateExponent(),
                key.getPrime1(),
                key.getPrime2(),
                key.getExponent1(),
                key.getExponent2(),
                key.getCoefficient(),
                true);
    }

    public static byte[] publicHalf(RSAPrivateCrtKeyParameters key) {
        return Asn1.der(new RSAPublicKey(key.getModulus(), key.getPublicExponent()));
    }

    public static Secret encoded(RSAPrivateCrtKeyParameters key) {
        return Secret.of(Asn1.der(new RSAPrivateKey(
                key.getModulus(),
                key.getPublicExponent(),
                key.getExponent(),
                key.getP(),
                key.getQ(),
                key.getDP(),
                key.getDQ(),
                key.getQInv())));
    }

    /** Tries each prime's exponent once, since a damaged key would otherwise fail only when it signs. */
    private boolean isConsistent(RSAPrivateKey key) {
        BigInteger p = key.getPrime1();
        BigInteger q = key.getPrime2();
        // A number longer than the modulus is no part of any key, and would take minutes to compute with.
        if (Stream.of(
                                p,
                                q,
                                key.getPublicExponent(),
                                key.getPrivateExponent(),
                                key.getExponent1(),
                                key.getExponent2(),
                                key.getCoefficient())
                        .anyMatch(part -> part.signum() <= 0 || part.bitLength() > mostBits)
                || !p.multiply(q).equals(key.getModulus())) {
            return false;
        }
        BigInteger trial = BigInteger.TWO.modPow(key.getPublicExponent(), key.getModulus());
        return trial.modPow(key.getExponent1(), p).equals(BigInteger.TWO)
                && trial.modPow(key.getExponent2(), q).equals(BigInteger.TWO)
                && key.getCoefficient().multiply(q).mod(p).equals(BigInteger.ONE);
    }

    private void requireSize(BigInteger modulus) {
        int bits = modulus.bitLength();
        if (bits < leastBits || bits > mostBits) {
            throw new UnsupportedAlgorithmException(
                    leastBits == mostBits
                            ? "the RSA part of this key must have " + leastBits + " bits, but has " + bits
                            : Rsa.refusal(bits));
        }
    }
}
