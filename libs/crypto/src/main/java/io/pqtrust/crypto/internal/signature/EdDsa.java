package io.pqtrust.crypto.internal.signature;

import io.pqtrust.crypto.Engine;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.internal.Asn1;
import io.pqtrust.crypto.internal.Fingerprints;
import io.pqtrust.crypto.internal.LoadedKeys;
import io.pqtrust.crypto.internal.Scheme;
import java.util.List;
import org.bouncycastle.crypto.CipherParameters;
import org.bouncycastle.crypto.Signer;
import org.bouncycastle.crypto.params.Ed25519PrivateKeyParameters;
import org.bouncycastle.crypto.params.Ed25519PublicKeyParameters;
import org.bouncycastle.crypto.params.Ed448PrivateKeyParameters;
import org.bouncycastle.crypto.params.Ed448PublicKeyParameters;
import org.bouncycastle.crypto.signers.Ed25519Signer;
import org.bouncycastle.crypto.signers.Ed448Signer;

/**
 * Pure EdDSA (RFC 8032).
 *
 * @param curve its spelling is part of the keys' fingerprints
 * @param bare whether a private key is written bare, as in a composite, or in an octet string (RFC 8410)
 */
public record EdDsa(String curve, int keyBytes, boolean bare) implements Scheme {
    public static final EdDsa ED25519 = new EdDsa("ED25519", 32, false);
    public static final EdDsa ED448 = new EdDsa("ED448", 57, false);

    public EdDsa inComposite() {
        return new EdDsa(curve, keyBytes, true);
    }

    @Override
    public Engine.Private generate() {
        return loadPrivate(Randomness.bytes(keyBytes));
    }

    @Override
    public Engine.Public loadPublic(byte[] key) {
        CipherParameters loaded = isEd448() ? new Ed448PublicKeyParameters(key) : new Ed25519PublicKeyParameters(key);
        return LoadedKeys.verifying((message, signature) -> Signers.verifies(signer(), loaded, message, signature));
    }

    @Override
    public List<String> fingerprints(byte[] key) {
        return Fingerprints.ofCoordinate(curve, key);
    }

    @Override
    public Engine.Private loadPrivate(byte[] key) {
        byte[] seed = Asn1.bareOrWrapped(key, keyBytes);
        if (isEd448()) {
            var loaded = new Ed448PrivateKeyParameters(seed);
            return load(seed, loaded, loaded.generatePublicKey().getEncoded());
        }
        var loaded = new Ed25519PrivateKeyParameters(seed);
        return load(seed, loaded, loaded.generatePublicKey().getEncoded());
    }

    private Engine.Private load(byte[] seed, CipherParameters key, byte[] publicKey) {
        return LoadedKeys.signing(
                publicKey, Secret.of(bare ? seed : Asn1.wrap(seed)), message -> Signers.sign(signer(), key, message));
    }

    private Signer signer() {
        return isEd448() ? new Ed448Signer(new byte[0]) : new Ed25519Signer();
    }

    private boolean isEd448() {
        return curve.equals(ED448.curve);
    }
}
