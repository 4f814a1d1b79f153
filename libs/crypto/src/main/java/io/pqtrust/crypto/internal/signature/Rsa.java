package io.pqtrust.crypto.internal.signature;

import io.pqtrust.crypto.Engine;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.internal.Fingerprints;
import io.pqtrust.crypto.internal.Hash;
import io.pqtrust.crypto.internal.LoadedKeys;
import io.pqtrust.crypto.internal.RsaKeys;
import io.pqtrust.crypto.internal.Scheme;
import java.util.List;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.DERNull;
import org.bouncycastle.asn1.pkcs.RSAPublicKey;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.crypto.params.ParametersWithRandom;
import org.bouncycastle.crypto.params.RSAKeyParameters;
import org.bouncycastle.crypto.params.RSAPrivateCrtKeyParameters;
import org.bouncycastle.util.BigIntegers;

/** RSA signatures. A key of a size between two rows belongs to the smaller one. */
public record Rsa(RsaKeys keys, SignatureMethod method) implements Scheme {
    public static final String OID = "1.2.840.113549.1.1.1";
    public static final int LEAST_BITS = 2048;
    public static final int MOST_BITS = 4096;

    public static String refusal(int bits) {
        String reason = bits < LEAST_BITS
                ? "a key under 2048 bits is too weak even against classical computers"
                : "a key over 4096 bits is slow and still falls to a quantum computer";
        return "RSA-" + bits + " is refused: " + reason + "; use RSA-2048 to RSA-4096, or ML-DSA";
    }

    @Override
    public Engine.Private generate() {
        return load(keys.generate());
    }

    @Override
    public Engine.Public loadPublic(byte[] key) {
        RSAKeyParameters loaded = keys.publicKey(key);
        int signatureBytes = BigIntegers.getUnsignedByteLength(loaded.getModulus());
        return new ClassicalVerifyingKey(
                loaded,
                method,
                (named, signature) -> !(named instanceof SignatureMethod.Dsa) && signature.length == signatureBytes);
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

    @Override
    public boolean signaturesVary() {
        return true;
    }

    @Override
    public ASN1Encodable keyParameters() {
        return DERNull.INSTANCE;
    }

    @Override
    public boolean isIdentifiedBy(AlgorithmIdentifier identifier, String oid) {
        String named = identifier.getAlgorithm().getId();
        ASN1Encodable parameters = identifier.getParameters();
        return named.equals(SignatureMethod.PSS_OID)
                || (named.equals(oid) && (parameters == null || DERNull.INSTANCE.equals(parameters)));
    }

    @Override
    public boolean isLargeEnough(byte[] publicKey) {
        return RSAPublicKey.getInstance(publicKey).getModulus().bitLength() >= keys.leastBits();
    }

    @Override
    public AlgorithmIdentifier signatureIdentifier(String oid) {
        return new AlgorithmIdentifier(new ASN1ObjectIdentifier(Hash.SHA256.withRsa), DERNull.INSTANCE);
    }

    /** RFC 4055 lets a key's own identifier confine it to PSS, and to one hash and a least salt. */
    public static boolean permits(AlgorithmIdentifier key, SignatureMethod method) {
        if (!key.getAlgorithm().getId().equals(SignatureMethod.PSS_OID)) {
            return true;
        }
        if (!(method instanceof SignatureMethod.Pss used)) {
            return false;
        }
        SignatureMethod.Pss bound = key.getParameters() == null ? used : SignatureMethod.Pss.of(key.getParameters());
        return used.hash() == bound.hash() && used.mask() == bound.mask() && used.saltBytes() >= bound.saltBytes();
    }

    private Engine.Private load(RSAPrivateCrtKeyParameters key) {
        var random = new ParametersWithRandom(key, Randomness.SOURCE);
        return LoadedKeys.signing(
                RsaKeys.publicHalf(key),
                RsaKeys.encoded(key),
                message -> Signers.sign(method.signer(), random, message));
    }
}
