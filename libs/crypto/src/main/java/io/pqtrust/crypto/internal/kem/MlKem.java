package io.pqtrust.crypto.internal.kem;

import io.pqtrust.crypto.Engine;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.internal.LoadedKeys;
import io.pqtrust.crypto.internal.Scheme;
import io.pqtrust.crypto.internal.SeededKey;
import org.bouncycastle.crypto.kems.MLKEMExtractor;
import org.bouncycastle.crypto.kems.MLKEMGenerator;
import org.bouncycastle.crypto.params.MLKEMParameters;
import org.bouncycastle.crypto.params.MLKEMPrivateKeyParameters;
import org.bouncycastle.crypto.params.MLKEMPublicKeyParameters;

/** ML-KEM (FIPS 203). */
public record MlKem(MLKEMParameters parameters, int expandedBytes) implements Scheme {
    public static final int SEED_BYTES = 64;

    @Override
    public Engine.Private generate() {
        return loadPrivate(Randomness.bytes(SEED_BYTES));
    }

    @Override
    public Engine.Public loadPublic(byte[] key) {
        var loaded = new MLKEMPublicKeyParameters(parameters, key);
        return LoadedKeys.encapsulating(() -> new MLKEMGenerator(Randomness.SOURCE).generateEncapsulated(loaded));
    }

    @Override
    public Engine.Private loadPrivate(byte[] key) {
        SeededKey stored = SeededKey.parse(key, SEED_BYTES, expandedBytes);
        var loaded = new MLKEMPrivateKeyParameters(parameters, stored.shortest());
        stored.requireExpandsTo(loaded.getEncoded());
        Engine.Private pair = LoadedKeys.decapsulating(
                loaded.getPublicKey(),
                stored.encoded(),
                ciphertext -> new MLKEMExtractor(loaded).extractSecret(ciphertext));
        if (stored.lacksSeed()) {
            LoadedKeys.requireMatching(loadPublic(pair.publicKey()).encapsulate(), pair);
        }
        return pair;
    }
}
