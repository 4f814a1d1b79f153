package io.pqtrust.crypto.internal.kem;

import io.pqtrust.crypto.Engine;
import io.pqtrust.crypto.internal.Curve;
import io.pqtrust.crypto.internal.Fingerprints;
import io.pqtrust.crypto.internal.LoadedKeys;
import io.pqtrust.crypto.internal.Scheme;
import java.util.List;
import org.bouncycastle.crypto.agreement.ECDHBasicAgreement;
import org.bouncycastle.crypto.params.ECPrivateKeyParameters;
import org.bouncycastle.crypto.params.ECPublicKeyParameters;
import org.bouncycastle.util.BigIntegers;

/** Ephemeral-static ECDH as the classical half of a composite KEM: the ciphertext is the ephemeral point. */
public record Ecdh(Curve curve) implements Scheme {
    @Override
    public Engine.Private generate() {
        return load(curve.generate());
    }

    @Override
    public Engine.Public loadPublic(byte[] key) {
        ECPublicKeyParameters loaded = curve.publicKey(key);
        return LoadedKeys.encapsulating(() -> {
            ECPrivateKeyParameters ephemeral = curve.generate();
            return LoadedKeys.result(agree(ephemeral, loaded), curve.point(ephemeral));
        });
    }

    @Override
    public List<String> fingerprints(byte[] key) {
        return Fingerprints.ofPoint(curve, key);
    }

    @Override
    public Engine.Private loadPrivate(byte[] key) {
        return load(curve.privateKey(key));
    }

    private Engine.Private load(ECPrivateKeyParameters key) {
        return LoadedKeys.decapsulating(
                curve.point(key), curve.encoded(key), point -> agree(key, curve.publicKey(point)));
    }

    private byte[] agree(ECPrivateKeyParameters own, ECPublicKeyParameters other) {
        var agreement = new ECDHBasicAgreement();
        agreement.init(own);
        return BigIntegers.asUnsignedByteArray(curve.fieldBytes, agreement.calculateAgreement(other));
    }
}
