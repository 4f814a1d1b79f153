package io.pqtrust.crypto.internal.kem;

import io.pqtrust.crypto.Engine;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.internal.Asn1;
import io.pqtrust.crypto.internal.LoadedKeys;
import io.pqtrust.crypto.internal.Scheme;
import org.bouncycastle.pqc.crypto.hqc.HQCKEMExtractor;
import org.bouncycastle.pqc.crypto.hqc.HQCKEMGenerator;
import org.bouncycastle.pqc.crypto.hqc.HQCParameters;
import org.bouncycastle.pqc.crypto.hqc.HQCPrivateKeyParameters;
import org.bouncycastle.pqc.crypto.hqc.HQCPublicKeyParameters;

/** HQC, whose private key is a seed. */
public record Hqc(HQCParameters parameters) implements Scheme {
    @Override
    public Engine.Private generate() {
        return loadPrivate(Randomness.bytes(parameters.getSecretKeyBytes()));
    }

    @Override
    public Engine.Public loadPublic(byte[] key) {
        var loaded = new HQCPublicKeyParameters(parameters, key);
        return LoadedKeys.encapsulating(() -> new HQCKEMGenerator(Randomness.SOURCE).generateEncapsulated(loaded));
    }

    @Override
    public Engine.Private loadPrivate(byte[] key) {
        byte[] seed = Asn1.bareOrWrapped(key, parameters.getSecretKeyBytes());
        var loaded = new HQCPrivateKeyParameters(parameters, seed);
        return LoadedKeys.decapsulating(
                loaded.getPublicKeyParameters().getEncoded(),
                Secret.of(Asn1.wrap(seed)),
                ciphertext -> new HQCKEMExtractor(loaded).extractSecret(ciphertext));
    }
}
