package io.pqtrust.crypto.internal.kem;

import io.pqtrust.crypto.Engine;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.internal.Asn1;
import io.pqtrust.crypto.internal.Fingerprints;
import io.pqtrust.crypto.internal.LoadedKeys;
import io.pqtrust.crypto.internal.Scheme;
import java.util.List;
import org.bouncycastle.crypto.params.X25519PrivateKeyParameters;
import org.bouncycastle.crypto.params.X25519PublicKeyParameters;
import org.bouncycastle.crypto.params.X448PrivateKeyParameters;
import org.bouncycastle.crypto.params.X448PublicKeyParameters;

/** X25519 and X448 as the classical half of a composite KEM: the ciphertext is the ephemeral public key. */
public enum Xdh implements Scheme {
    X25519(32) {
        @Override
        byte[] publicHalf(byte[] key) {
            return new X25519PrivateKeyParameters(key).generatePublicKey().getEncoded();
        }

        @Override
        void agree(byte[] own, byte[] other, byte[] secret) {
            new X25519PrivateKeyParameters(own).generateSecret(new X25519PublicKeyParameters(other), secret, 0);
        }
    },
    X448(56) {
        @Override
        byte[] publicHalf(byte[] key) {
            return new X448PrivateKeyParameters(key).generatePublicKey().getEncoded();
        }

        @Override
        void agree(byte[] own, byte[] other, byte[] secret) {
            new X448PrivateKeyParameters(own).generateSecret(new X448PublicKeyParameters(other), secret, 0);
        }
    };

    public final int keyBytes;

    Xdh(int keyBytes) {
        this.keyBytes = keyBytes;
    }

    abstract byte[] publicHalf(byte[] key);

    abstract void agree(byte[] own, byte[] other, byte[] secret);

    @Override
    public Engine.Private generate() {
        return loadPrivate(Randomness.bytes(keyBytes));
    }

    @Override
    public Engine.Public loadPublic(byte[] key) {
        // A point of small order fails with every scalar, so any one finds it before a sender does.
        agree(new byte[keyBytes], key, new byte[keyBytes]);
        return LoadedKeys.encapsulating(() -> {
            byte[] ephemeral = Randomness.bytes(keyBytes);
            return LoadedKeys.result(secret(ephemeral, key), publicHalf(ephemeral));
        });
    }

    @Override
    public List<String> fingerprints(byte[] key) {
        return Fingerprints.ofCoordinate(name(), key);
    }

    @Override
    public Engine.Private loadPrivate(byte[] key) {
        byte[] bare = Asn1.bareOrWrapped(key, keyBytes);
        return LoadedKeys.decapsulating(publicHalf(bare), Secret.of(bare), other -> secret(bare, other));
    }

    private byte[] secret(byte[] own, byte[] other) {
        byte[] secret = new byte[keyBytes];
        agree(own, other, secret);
        return secret;
    }
}
