package io.pqtrust.crypto.internal.kem;

import io.pqtrust.crypto.Engine;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.internal.Asn1;
import io.pqtrust.crypto.internal.LoadedKeys;
import io.pqtrust.crypto.internal.Scheme;
import java.util.Arrays;
import org.bouncycastle.asn1.ASN1OctetString;
import org.bouncycastle.pqc.crypto.saber.SABERKEMExtractor;
import org.bouncycastle.pqc.crypto.saber.SABERKEMGenerator;
import org.bouncycastle.pqc.crypto.saber.SABERKeyGenerationParameters;
import org.bouncycastle.pqc.crypto.saber.SABERKeyPairGenerator;
import org.bouncycastle.pqc.crypto.saber.SABERParameters;
import org.bouncycastle.pqc.crypto.saber.SABERPrivateKeyParameters;
import org.bouncycastle.pqc.crypto.saber.SABERPublicKeyParameters;

/** Saber, in the encodings that go with Bouncy Castle's OIDs. */
public record Saber(SABERParameters parameters) implements Scheme {
    /** A private key ends with the public key, its hash and a secret for implicit rejection. */
    private static final int TRAILER_BYTES = 64;

    @Override
    public Engine.Private generate() {
        var generator = new SABERKeyPairGenerator();
        generator.init(new SABERKeyGenerationParameters(Randomness.SOURCE, parameters));
        return loadPrivate(Asn1.wrap(
                ((SABERPrivateKeyParameters) generator.generateKeyPair().getPrivate()).getEncoded()));
    }

    @Override
    public Engine.Public loadPublic(byte[] key) {
        byte[] bare = Asn1.parts(key).get(0);
        var loaded = new SABERPublicKeyParameters(parameters, Asn1.requireLength(bare, publicKeyBytes()));
        return LoadedKeys.encapsulating(() -> new SABERKEMGenerator(Randomness.SOURCE).generateEncapsulated(loaded));
    }

    @Override
    public Engine.Private loadPrivate(byte[] key) {
        byte[] bare = ASN1OctetString.getInstance(key).getOctets();
        int end = bare.length - TRAILER_BYTES;
        var loaded = new SABERPrivateKeyParameters(parameters, bare);
        return LoadedKeys.decapsulating(
                Asn1.sequence(Arrays.copyOfRange(bare, end - publicKeyBytes(), end)),
                Secret.of(key),
                ciphertext -> new SABERKEMExtractor(loaded).extractSecret(ciphertext));
    }

    /** Polynomials of 256 ten-bit coefficients, and the seed of the matrix. */
    private int publicKeyBytes() {
        return parameters.getL() * 320 + 32;
    }
}
