package io.pqtrust.crypto.internal.kem;

import io.pqtrust.crypto.Engine;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.internal.Asn1;
import io.pqtrust.crypto.internal.LoadedKeys;
import io.pqtrust.crypto.internal.Scheme;
import java.util.List;
import org.bouncycastle.pqc.crypto.ntruprime.SNTRUPrimeKEMExtractor;
import org.bouncycastle.pqc.crypto.ntruprime.SNTRUPrimeKEMGenerator;
import org.bouncycastle.pqc.crypto.ntruprime.SNTRUPrimeKeyGenerationParameters;
import org.bouncycastle.pqc.crypto.ntruprime.SNTRUPrimeKeyPairGenerator;
import org.bouncycastle.pqc.crypto.ntruprime.SNTRUPrimeParameters;
import org.bouncycastle.pqc.crypto.ntruprime.SNTRUPrimePrivateKeyParameters;
import org.bouncycastle.pqc.crypto.ntruprime.SNTRUPrimePublicKeyParameters;

/** Streamlined NTRU Prime, in the encodings that go with Bouncy Castle's OIDs. */
public record StreamlinedNtruPrime(SNTRUPrimeParameters parameters) implements Scheme {
    @Override
    public Engine.Private generate() {
        var generator = new SNTRUPrimeKeyPairGenerator();
        generator.init(new SNTRUPrimeKeyGenerationParameters(Randomness.SOURCE, parameters));
        var key = (SNTRUPrimePrivateKeyParameters) generator.generateKeyPair().getPrivate();
        return loadPrivate(Asn1.sequence(key.getF(), key.getGinv(), key.getPk(), key.getRho(), key.getHash()));
    }

    @Override
    public Engine.Public loadPublic(byte[] key) {
        var loaded = new SNTRUPrimePublicKeyParameters(parameters, Asn1.unwrap(key, parameters.getPublicKeyBytes()));
        return LoadedKeys.encapsulating(
                () -> new SNTRUPrimeKEMGenerator(Randomness.SOURCE).generateEncapsulated(loaded));
    }

    @Override
    public Engine.Private loadPrivate(byte[] key) {
        List<byte[]> parts = Asn1.parts(key);
        var loaded = new SNTRUPrimePrivateKeyParameters(
                parameters, parts.get(0), parts.get(1), parts.get(2), parts.get(3), parts.get(4));
        return LoadedKeys.decapsulating(
                Asn1.wrap(loaded.getPk()),
                Secret.of(key),
                ciphertext -> new SNTRUPrimeKEMExtractor(loaded).extractSecret(ciphertext));
    }
}
