package io.pqtrust.crypto.internal.signature;

import io.pqtrust.crypto.Engine;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.internal.Asn1;
import io.pqtrust.crypto.internal.LoadedKeys;
import io.pqtrust.crypto.internal.Scheme;
import org.bouncycastle.crypto.AsymmetricCipherKeyPair;
import org.bouncycastle.crypto.prng.FixedSecureRandom;
import org.bouncycastle.pqc.crypto.mayo.MayoKeyGenerationParameters;
import org.bouncycastle.pqc.crypto.mayo.MayoKeyPairGenerator;
import org.bouncycastle.pqc.crypto.mayo.MayoParameters;
import org.bouncycastle.pqc.crypto.mayo.MayoPublicKeyParameters;
import org.bouncycastle.pqc.crypto.mayo.MayoSigner;

/** MAYO. Public keys are written bare, as the owner of the OIDs does, and also read as Bouncy Castle wraps them. */
public record Mayo(MayoParameters parameters) implements Scheme {
    @Override
    public Engine.Private generate() {
        return loadPrivate(Randomness.bytes(parameters.getSkSeedBytes()));
    }

    @Override
    public Engine.Public loadPublic(byte[] key) {
        byte[] bare = Asn1.bareOrWrapped(key, parameters.getCpkBytes());
        return Signers.verifying(MayoSigner::new, new MayoPublicKeyParameters(parameters, bare));
    }

    @Override
    public Engine.Private loadPrivate(byte[] key) {
        byte[] seed = Asn1.bareOrWrapped(key, parameters.getSkSeedBytes());
        // The seed is all that the generator draws, and it offers no other way to the public key.
        var generator = new MayoKeyPairGenerator();
        generator.init(new MayoKeyGenerationParameters(new FixedSecureRandom(seed), parameters));
        AsymmetricCipherKeyPair pair = generator.generateKeyPair();
        return LoadedKeys.signing(
                ((MayoPublicKeyParameters) pair.getPublic()).getEncoded(),
                Secret.of(Asn1.wrap(seed)),
                Signers.signing(MayoSigner::new, pair.getPrivate()));
    }

    @Override
    public boolean keysVary() {
        return true;
    }
}
