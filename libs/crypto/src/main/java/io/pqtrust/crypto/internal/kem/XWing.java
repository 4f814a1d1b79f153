package io.pqtrust.crypto.internal.kem;

import io.pqtrust.crypto.Engine;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.internal.Asn1;
import io.pqtrust.crypto.internal.Fingerprints;
import io.pqtrust.crypto.internal.LoadedKeys;
import io.pqtrust.crypto.internal.Scheme;
import java.util.Arrays;
import java.util.List;
import org.bouncycastle.pqc.crypto.xwing.XWingKEMExtractor;
import org.bouncycastle.pqc.crypto.xwing.XWingKEMGenerator;
import org.bouncycastle.pqc.crypto.xwing.XWingPrivateKeyParameters;
import org.bouncycastle.pqc.crypto.xwing.XWingPublicKeyParameters;

/** X-Wing (draft-connolly-cfrg-xwing-kem): ML-KEM-768 and X25519, from one bare seed. */
public record XWing(Scheme mlKem) implements Scheme {
    private static final int SEED_BYTES = 32;

    @Override
    public Engine.Private generate() {
        return loadPrivate(Randomness.bytes(SEED_BYTES));
    }

    @Override
    public Engine.Public loadPublic(byte[] key) {
        var loaded = new XWingPublicKeyParameters(key);
        // Loading the classical half on its own refuses a point of small order.
        Xdh.X25519.loadPublic(Arrays.copyOfRange(key, key.length - Xdh.X25519.keyBytes, key.length));
        return LoadedKeys.encapsulating(() -> new XWingKEMGenerator(Randomness.SOURCE).generateEncapsulated(loaded));
    }

    @Override
    public List<String> fingerprints(byte[] key) {
        return Fingerprints.ofHybrid(mlKem, key.length - Xdh.X25519.keyBytes, Xdh.X25519, key);
    }

    @Override
    public Engine.Private loadPrivate(byte[] key) {
        byte[] seed = Asn1.bareOrWrapped(key, SEED_BYTES);
        var loaded = new XWingPrivateKeyParameters(seed);
        return LoadedKeys.decapsulating(
                loaded.getPublicKeyParameters().getEncoded(),
                Secret.of(seed),
                ciphertext -> new XWingKEMExtractor(loaded).extractSecret(ciphertext));
    }
}
