package io.pqtrust.crypto.internal.signature;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.bouncycastle.util.Arrays.concatenate;

import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.Engine;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.internal.Fingerprints;
import io.pqtrust.crypto.internal.LoadedKeys;
import io.pqtrust.crypto.internal.Scheme;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.bouncycastle.crypto.Digest;

/**
 * Composite ML-DSA (draft-ietf-lamps-pq-composite-sigs): keys and signatures are ML-DSA's followed by the classical
 * one's. Both parts sign a hash of the message under the composite's label, and both must verify.
 */
public record CompositeSignature(Algorithm base, MlDsa mlDsa, Scheme classical, String label, Supplier<Digest> prehash)
        implements Scheme {
    private static final String PREFIX = "CompositeAlgorithmSignatures2025";

    @Override
    public Engine.Private generate() {
        return join(Randomness.bytes(MlDsa.SEED_BYTES), classical.generate());
    }

    @Override
    public Engine.Public loadPublic(byte[] key) {
        Engine.Public first = labelled().loadPublic(Arrays.copyOf(key, base.publicKeyBytes()));
        Engine.Public second = classical.loadPublic(Arrays.copyOfRange(key, base.publicKeyBytes(), key.length));
        int split = base.outputBytes();
        return LoadedKeys.verifying((message, signature) -> {
            byte[] signed = representative(message);
            return signature.length > split
                    && first.verifies(signed, Arrays.copyOf(signature, split))
                    && second.verifies(signed, Arrays.copyOfRange(signature, split, signature.length));
        });
    }

    @Override
    public List<String> fingerprints(byte[] key) {
        return Fingerprints.ofHybrid(mlDsa, base.publicKeyBytes(), classical, key);
    }

    @Override
    public Engine.Private loadPrivate(byte[] key) {
        return join(
                Arrays.copyOf(key, MlDsa.SEED_BYTES),
                classical.loadPrivate(Arrays.copyOfRange(key, MlDsa.SEED_BYTES, key.length)));
    }

    @Override
    public boolean keysVary() {
        return classical.keysVary();
    }

    @Override
    public boolean signaturesVary() {
        return classical.signaturesVary();
    }

    private Engine.Private join(byte[] seed, Engine.Private second) {
        Engine.Private first = labelled().loadPrivate(seed);
        return LoadedKeys.signing(
                concatenate(first.publicKey(), second.publicKey()),
                Secret.of(concatenate(seed, second.encoded().reveal())),
                message -> {
                    byte[] signed = representative(message);
                    return concatenate(first.sign(signed), second.sign(signed));
                });
    }

    private MlDsa labelled() {
        return mlDsa.withContext(label.getBytes(US_ASCII));
    }

    private byte[] representative(byte[] message) {
        Digest digest = prehash.get();
        byte[] hash = new byte[digest.getDigestSize()];
        digest.update(message, 0, message.length);
        digest.doFinal(hash, 0);
        byte[] emptyContextLength = {0};
        return concatenate((PREFIX + label).getBytes(US_ASCII), emptyContextLength, hash);
    }
}
