package io.pqtrust.crypto.internal.kem;

import io.pqtrust.crypto.Engine;
import io.pqtrust.crypto.MalformedKeyException;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.internal.Asn1;
import io.pqtrust.crypto.internal.LoadedKeys;
import io.pqtrust.crypto.internal.Scheme;
import java.util.Arrays;
import org.bouncycastle.asn1.ASN1OctetString;
import org.bouncycastle.crypto.AsymmetricCipherKeyPair;
import org.bouncycastle.crypto.generators.CMCEKeyPairGenerator;
import org.bouncycastle.crypto.kems.CMCEKEMExtractor;
import org.bouncycastle.crypto.kems.CMCEKEMGenerator;
import org.bouncycastle.crypto.params.CMCEKeyGenerationParameters;
import org.bouncycastle.crypto.params.CMCEParameters;
import org.bouncycastle.crypto.params.CMCEPrivateKeyParameters;
import org.bouncycastle.crypto.params.CMCEPublicKeyParameters;
import org.bouncycastle.crypto.prng.FixedSecureRandom;

/** Classic McEliece as in ISO/IEC 18033-2. Loading a private key costs one attempt at generating it. */
public record McEliece(CMCEParameters parameters) implements Scheme {
    private static final int SEED_BYTES = 32;

    @Override
    public Engine.Private generate() {
        return expand(Randomness.bytes(SEED_BYTES));
    }

    @Override
    public Engine.Public loadPublic(byte[] key) {
        var loaded = new CMCEPublicKeyParameters(parameters, key);
        return LoadedKeys.encapsulating(() -> new CMCEKEMGenerator(Randomness.SOURCE).generateEncapsulated(loaded));
    }

    /** The private key leaves out the public one, but starts with the seed that both came from. */
    @Override
    public Engine.Private loadPrivate(byte[] key) {
        byte[] bare = ASN1OctetString.getInstance(key).getOctets();
        Engine.Private expanded = expand(Arrays.copyOf(bare, SEED_BYTES));
        if (!expanded.encoded().equals(Secret.of(Asn1.wrap(bare)))) {
            throw new MalformedKeyException("the private key is damaged: it does not follow from its seed");
        }
        return expanded;
    }

    private Engine.Private expand(byte[] seed) {
        var generator = new CMCEKeyPairGenerator();
        generator.init(new CMCEKeyGenerationParameters(new FixedSecureRandom(seed), parameters));
        AsymmetricCipherKeyPair pair = generator.generateKeyPair();
        var key = (CMCEPrivateKeyParameters) pair.getPrivate();
        return LoadedKeys.decapsulating(
                ((CMCEPublicKeyParameters) pair.getPublic()).getEncoded(),
                Secret.of(Asn1.wrap(key.getEncoded())),
                ciphertext -> new CMCEKEMExtractor(key).extractSecret(ciphertext));
    }
}
