package io.pqtrust.crypto.internal.signature;

import io.pqtrust.crypto.Engine;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.internal.Asn1;
import io.pqtrust.crypto.internal.LoadedKeys;
import io.pqtrust.crypto.internal.Scheme;
import org.bouncycastle.crypto.generators.SLHDSAKeyPairGenerator;
import org.bouncycastle.crypto.params.SLHDSAKeyGenerationParameters;
import org.bouncycastle.crypto.params.SLHDSAParameters;
import org.bouncycastle.crypto.params.SLHDSAPrivateKeyParameters;
import org.bouncycastle.crypto.params.SLHDSAPublicKeyParameters;
import org.bouncycastle.crypto.signers.SLHDSASigner;

/** SLH-DSA (FIPS 205), whose keys RFC 9909 stores as bare bytes. */
public record SlhDsa(SLHDSAParameters parameters) implements Scheme {
    @Override
    public Engine.Private generate() {
        var generator = new SLHDSAKeyPairGenerator();
        generator.init(new SLHDSAKeyGenerationParameters(Randomness.SOURCE, parameters));
        return loadPrivate(
                ((SLHDSAPrivateKeyParameters) generator.generateKeyPair().getPrivate()).getEncoded());
    }

    @Override
    public Engine.Public loadPublic(byte[] key) {
        return Signers.verifying(SLHDSASigner::new, new SLHDSAPublicKeyParameters(parameters, key));
    }

    @Override
    public Engine.Private loadPrivate(byte[] key) {
        byte[] bare = Asn1.bareOrWrapped(key, 4 * parameters.getN());
        var loaded = new SLHDSAPrivateKeyParameters(parameters, bare);
        return LoadedKeys.signing(loaded.getPublicKey(), Secret.of(bare), Signers.signing(SLHDSASigner::new, loaded));
    }
}
