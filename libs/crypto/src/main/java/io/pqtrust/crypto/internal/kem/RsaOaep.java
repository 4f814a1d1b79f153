package io.pqtrust.crypto.internal.kem;

import io.pqtrust.crypto.Engine;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.internal.Fingerprints;
import io.pqtrust.crypto.internal.LoadedKeys;
import io.pqtrust.crypto.internal.RsaKeys;
import io.pqtrust.crypto.internal.Scheme;
import java.util.List;
import org.bouncycastle.crypto.InvalidCipherTextException;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.encodings.OAEPEncoding;
import org.bouncycastle.crypto.engines.RSABlindedEngine;
import org.bouncycastle.crypto.params.ParametersWithRandom;
import org.bouncycastle.crypto.params.RSAKeyParameters;
import org.bouncycastle.crypto.params.RSAPrivateCrtKeyParameters;

/** RSA-OAEP with SHA-256 as the classical half of a composite KEM. */
public record RsaOaep(RsaKeys keys) implements Scheme {
    @Override
    public Engine.Private generate() {
        return load(keys.generate());
    }

    @Override
    public Engine.Public loadPublic(byte[] key) {
        RSAKeyParameters loaded = keys.publicKey(key);
        return LoadedKeys.encapsulating(() -> {
            byte[] secret = Randomness.bytes(Secret.KEY_BYTES);
            return LoadedKeys.result(secret, process(true, loaded, secret));
        });
    }

    @Override
    public List<String> fingerprints(byte[] key) {
        return Fingerprints.ofRsa(key);
    }

    @Override
    public Engine.Private loadPrivate(byte[] key) {
        return load(keys.privateKey(key));
    }

    @Override
    public boolean keysVary() {
        return true;
    }

    private static Engine.Private load(RSAPrivateCrtKeyParameters key) {
        return LoadedKeys.decapsulating(
                RsaKeys.publicHalf(key), RsaKeys.encoded(key), ciphertext -> process(false, key, ciphertext));
    }

    private static byte[] process(boolean encrypt, RSAKeyParameters key, byte[] input) {
        var cipher = new OAEPEncoding(new RSABlindedEngine(), new SHA256Digest());
        cipher.init(encrypt, new ParametersWithRandom(key, Randomness.SOURCE));
        try {
            return cipher.processBlock(input, 0, input.length);
        } catch (InvalidCipherTextException e) {
            throw new IllegalArgumentException(e);
        }
    }
}
