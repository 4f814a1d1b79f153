package io.pqtrust.crypto.internal.signature;

import io.pqtrust.crypto.Engine;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.internal.Asn1;
import io.pqtrust.crypto.internal.Fingerprints;
import io.pqtrust.crypto.internal.LoadedKeys;
import io.pqtrust.crypto.internal.Scheme;
import java.util.List;
import org.bouncycastle.crypto.params.Ed25519PrivateKeyParameters;
import org.bouncycastle.crypto.params.Ed25519PublicKeyParameters;
import org.bouncycastle.crypto.params.Ed448PrivateKeyParameters;
import org.bouncycastle.crypto.params.Ed448PublicKeyParameters;
import org.bouncycastle.crypto.signers.Ed25519Signer;
import org.bouncycastle.crypto.signers.Ed448Signer;

/** Pure EdDSA (RFC 8032). Alone, a private key is an octet string (RFC 8410); in a composite it is bare. */
public enum EdDsa implements Scheme {
    ED25519(32) {
        @Override
        public Engine.Public loadPublic(byte[] key) {
            var loaded = new Ed25519PublicKeyParameters(key);
            return LoadedKeys.verifying(
                    (message, signature) -> Signers.verifies(new Ed25519Signer(), loaded, message, signature));
        }

        @Override
        Engine.Private load(byte[] seed, Secret encoded) {
            var loaded = new Ed25519PrivateKeyParameters(seed);
            return LoadedKeys.signing(
                    loaded.generatePublicKey().getEncoded(),
                    encoded,
                    message -> Signers.sign(new Ed25519Signer(), loaded, message));
        }
    },
    ED448(57) {
        @Override
        public Engine.Public loadPublic(byte[] key) {
            var loaded = new Ed448PublicKeyParameters(key);
            return LoadedKeys.verifying(
                    (message, signature) -> Signers.verifies(new Ed448Signer(new byte[0]), loaded, message, signature));
        }

        @Override
        Engine.Private load(byte[] seed, Secret encoded) {
            var loaded = new Ed448PrivateKeyParameters(seed);
            return LoadedKeys.signing(
                    loaded.generatePublicKey().getEncoded(),
                    encoded,
                    message -> Signers.sign(new Ed448Signer(new byte[0]), loaded, message));
        }
    };

    public final int keyBytes;

    EdDsa(int keyBytes) {
        this.keyBytes = keyBytes;
    }

    abstract Engine.Private load(byte[] seed, Secret encoded);

    @Override
    public Engine.Private generate() {
        return loadPrivate(Randomness.bytes(keyBytes));
    }

    @Override
    public List<String> fingerprints(byte[] key) {
        return Fingerprints.ofCoordinate(name(), key);
    }

    @Override
    public Engine.Private loadPrivate(byte[] key) {
        byte[] seed = Asn1.bareOrWrapped(key, keyBytes);
        return load(seed, Secret.of(Asn1.wrap(seed)));
    }

    /** The same scheme, writing its private keys as a composite holds them. */
    public Scheme bare() {
        EdDsa wrapped = this;
        return new Scheme() {
            @Override
            public Engine.Private generate() {
                return loadPrivate(Randomness.bytes(keyBytes));
            }

            @Override
            public Engine.Public loadPublic(byte[] key) {
                return wrapped.loadPublic(key);
            }

            @Override
            public List<String> fingerprints(byte[] key) {
                return wrapped.fingerprints(key);
            }

            @Override
            public Engine.Private loadPrivate(byte[] key) {
                byte[] seed = Asn1.bareOrWrapped(key, keyBytes);
                return load(seed, Secret.of(seed));
            }
        };
    }
}
