package io.pqtrust.crypto.internal;

import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.Secret;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.sec.ECPrivateKey;
import org.bouncycastle.crypto.generators.ECKeyPairGenerator;
import org.bouncycastle.crypto.params.ECDomainParameters;
import org.bouncycastle.crypto.params.ECKeyGenerationParameters;
import org.bouncycastle.crypto.params.ECNamedDomainParameters;
import org.bouncycastle.crypto.params.ECPrivateKeyParameters;
import org.bouncycastle.crypto.params.ECPublicKeyParameters;
import org.bouncycastle.math.ec.FixedPointCombMultiplier;

/** A named elliptic curve and the encodings of its keys: SEC 1 points, and RFC 5915 private keys. */
public enum Curve {
    P256("1.2.840.10045.3.1.7", 32, 72, Hash.SHA256),
    P384("1.3.132.0.34", 48, 104, Hash.SHA384),
    P521("1.3.132.0.35", 66, 139, Hash.SHA512),
    BP256("1.3.36.3.3.2.8.1.1.7", 32, 72, Hash.SHA256),
    BP384("1.3.36.3.3.2.8.1.1.11", 48, 104, Hash.SHA384);

    public final String oid;
    public final int fieldBytes;
    public final int signatureBytes;
    public final Hash hash;

    Curve(String oid, int fieldBytes, int signatureBytes, Hash hash) {
        this.oid = oid;
        this.fieldBytes = fieldBytes;
        this.signatureBytes = signatureBytes;
        this.hash = hash;
    }

    public int pointBytes() {
        return 1 + 2 * fieldBytes;
    }

    public ECPrivateKeyParameters generate() {
        var generator = new ECKeyPairGenerator();
        generator.init(new ECKeyGenerationParameters(domain(), Randomness.SOURCE));
        return (ECPrivateKeyParameters) generator.generateKeyPair().getPrivate();
    }

    public ECPublicKeyParameters publicKey(byte[] point) {
        ECDomainParameters domain = domain();
        return new ECPublicKeyParameters(domain.getCurve().decodePoint(point), domain);
    }

    public ECPrivateKeyParameters privateKey(byte[] encoded) {
        return new ECPrivateKeyParameters(ECPrivateKey.getInstance(encoded).getKey(), domain());
    }

    public byte[] point(ECPrivateKeyParameters key) {
        return new FixedPointCombMultiplier()
                .multiply(key.getParameters().getG(), key.getD())
                .getEncoded(false);
    }

    /** Names the curve and leaves out the point, as the composites require. */
    public Secret encoded(ECPrivateKeyParameters key) {
        int bits = key.getParameters().getN().bitLength();
        return Secret.of(Asn1.der(new ECPrivateKey(bits, key.getD(), null, new ASN1ObjectIdentifier(oid))));
    }

    private ECDomainParameters domain() {
        return ECNamedDomainParameters.lookup(new ASN1ObjectIdentifier(oid));
    }
}
