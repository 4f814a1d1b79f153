package io.pqtrust.crypto.internal.signature;

import io.pqtrust.crypto.Engine;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.internal.Asn1;
import io.pqtrust.crypto.internal.Curve;
import io.pqtrust.crypto.internal.Fingerprints;
import io.pqtrust.crypto.internal.LoadedKeys;
import io.pqtrust.crypto.internal.Scheme;
import java.util.List;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.crypto.params.ECPrivateKeyParameters;
import org.bouncycastle.crypto.params.ParametersWithRandom;

/** ECDSA. It signs with the hash that matches the curve, and verifies with whichever the signer names. */
public record Ecdsa(Curve curve) implements Scheme {
    public static final String OID = "1.2.840.10045.2.1";

    @Override
    public Engine.Private generate() {
        return load(curve.generate());
    }

    @Override
    public Engine.Public loadPublic(byte[] key) {
        return new ClassicalVerifyingKey(
                curve.publicKey(key),
                method(),
                (named, signature) -> named instanceof SignatureMethod.Dsa && signature.length <= curve.signatureBytes);
    }

    @Override
    public List<String> fingerprints(byte[] key) {
        return Fingerprints.ofPoint(curve, key);
    }

    @Override
    public Engine.Private loadPrivate(byte[] key) {
        return load(curve.privateKey(key));
    }

    /** A point may be compressed. */
    @Override
    public boolean keysVary() {
        return true;
    }

    @Override
    public boolean signaturesVary() {
        return true;
    }

    @Override
    public ASN1Encodable keyParameters() {
        return new ASN1ObjectIdentifier(curve.oid);
    }

    @Override
    public AlgorithmIdentifier signatureIdentifier(String oid) {
        return Asn1.identifier(curve.hash.withEcdsa);
    }

    private Engine.Private load(ECPrivateKeyParameters key) {
        var random = new ParametersWithRandom(key, Randomness.SOURCE);
        return LoadedKeys.signing(
                curve.point(key), curve.encoded(key), message -> Signers.sign(method().signer(), random, message));
    }

    private SignatureMethod method() {
        return new SignatureMethod.Dsa(curve.hash);
    }
}
