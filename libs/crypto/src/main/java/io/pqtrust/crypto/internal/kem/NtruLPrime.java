package io.pqtrust.crypto.internal.kem;

import io.pqtrust.crypto.Engine;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.internal.Asn1;
import io.pqtrust.crypto.internal.LoadedKeys;
import io.pqtrust.crypto.internal.Scheme;
import java.util.List;
import org.bouncycastle.pqc.crypto.ntruprime.NTRULPRimeKEMExtractor;
import org.bouncycastle.pqc.crypto.ntruprime.NTRULPRimeKEMGenerator;
import org.bouncycastle.pqc.crypto.ntruprime.NTRULPRimeKeyGenerationParameters;
import org.bouncycastle.pqc.crypto.ntruprime.NTRULPRimeKeyPairGenerator;
import org.bouncycastle.pqc.crypto.ntruprime.NTRULPRimeParameters;
import org.bouncycastle.pqc.crypto.ntruprime.NTRULPRimePrivateKeyParameters;
import org.bouncycastle.pqc.crypto.ntruprime.NTRULPRimePublicKeyParameters;

/** NTRU LPRime, in the encodings that go with Bouncy Castle's OIDs. */
public record NtruLPrime(NTRULPRimeParameters parameters) implements Scheme {
    @Override
    public Engine.Private generate() {
        var generator = new NTRULPRimeKeyPairGenerator();
        generator.init(new NTRULPRimeKeyGenerationParameters(Randomness.SOURCE, parameters));
        var key = (NTRULPRimePrivateKeyParameters) generator.generateKeyPair().getPrivate();
        return loadPrivate(Asn1.sequence(key.getEnca(), key.getPk(), key.getRho(), key.getHash()));
    }

    @Override
    public Engine.Public loadPublic(byte[] key) {
        var loaded = new NTRULPRimePublicKeyParameters(parameters, Asn1.unwrap(key, parameters.getPublicKeyBytes()));
        return LoadedKeys.encapsulating(
                () -> new NTRULPRimeKEMGenerator(Randomness.SOURCE).generateEncapsulated(loaded));
    }

    @Override
    public Engine.Private loadPrivate(byte[] key) {
        List<byte[]> parts = Asn1.parts(key);
        var loaded =
                new NTRULPRimePrivateKeyParameters(parameters, parts.get(0), parts.get(1), parts.get(2), parts.get(3));
        return LoadedKeys.decapsulating(
                Asn1.wrap(loaded.getPk()),
                Secret.of(key),
                ciphertext -> new NTRULPRimeKEMExtractor(loaded).extractSecret(ciphertext));
    }
}
