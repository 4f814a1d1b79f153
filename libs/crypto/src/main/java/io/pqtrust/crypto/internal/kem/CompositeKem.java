package io.pqtrust.crypto.internal.kem;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.bouncycastle.util.Arrays.concatenate;

import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.Encapsulation;
import io.pqtrust.crypto.Engine;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.internal.Fingerprints;
import io.pqtrust.crypto.internal.LoadedKeys;
import io.pqtrust.crypto.internal.Scheme;
import java.util.Arrays;
import java.util.List;
import org.bouncycastle.crypto.digests.SHA3Digest;

/**
 * Composite ML-KEM (draft-ietf-lamps-pq-composite-kem): keys and ciphertexts are ML-KEM's followed by the classical
 * one's, and the secret is a hash over both secrets.
 */
public record CompositeKem(Algorithm base, Scheme mlKem, Scheme classical, String label) implements Scheme {
    @Override
    public Engine.Private generate() {
        return join(Randomness.bytes(MlKem.SEED_BYTES), classical.generate());
    }

    @Override
    public Engine.Public loadPublic(byte[] key) {
        byte[] classicalKey = Arrays.copyOfRange(key, base.publicKeyBytes(), key.length);
        Engine.Public first = mlKem.loadPublic(Arrays.copyOf(key, base.publicKeyBytes()));
        Engine.Public second = classical.loadPublic(classicalKey);
        return LoadedKeys.encapsulating(() -> {
            Encapsulation one = first.encapsulate();
            Encapsulation two = second.encapsulate();
            return LoadedKeys.result(
                    combine(one.secret(), two.secret(), two.ciphertext(), classicalKey),
                    concatenate(one.ciphertext(), two.ciphertext()));
        });
    }

    @Override
    public List<String> fingerprints(byte[] key) {
        return Fingerprints.ofHybrid(mlKem, base.publicKeyBytes(), classical, key);
    }

    @Override
    public Engine.Private loadPrivate(byte[] key) {
        return join(
                Arrays.copyOf(key, MlKem.SEED_BYTES),
                classical.loadPrivate(Arrays.copyOfRange(key, MlKem.SEED_BYTES, key.length)));
    }

    @Override
    public boolean keysVary() {
        return classical.keysVary();
    }

    private Engine.Private join(byte[] seed, Engine.Private second) {
        Engine.Private first = mlKem.loadPrivate(seed);
        return LoadedKeys.decapsulating(
                concatenate(first.publicKey(), second.publicKey()),
                Secret.of(concatenate(seed, second.encoded().reveal())),
                ciphertext -> {
                    byte[] rest = Arrays.copyOfRange(ciphertext, base.outputBytes(), ciphertext.length);
                    Secret one = first.decapsulate(Arrays.copyOf(ciphertext, base.outputBytes()));
                    return combine(one, second.decapsulate(rest), rest, second.publicKey());
                });
    }

    private byte[] combine(Secret first, Secret second, byte[] classicalCiphertext, byte[] classicalKey) {
        var digest = new SHA3Digest(256);
        for (byte[] part :
                List.of(first.reveal(), second.reveal(), classicalCiphertext, classicalKey, label.getBytes(US_ASCII))) {
            digest.update(part, 0, part.length);
        }
        byte[] secret = new byte[digest.getDigestSize()];
        digest.doFinal(secret, 0);
        return secret;
    }
}
