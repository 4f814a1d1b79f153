package io.pqtrust.pki.x509;

import io.pqtrust.crypto.PublicKey;
import io.pqtrust.crypto.Signer;
import org.bouncycastle.asn1.ASN1BitString;
import org.bouncycastle.asn1.ASN1Object;
import org.bouncycastle.asn1.BERTags;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;

/** The frame that certificates and requests share: the signed part, the algorithm and the signature. */
final class Signatures {
    private Signatures() {}

    static byte[] sign(ASN1Object signedPart, Signer signer) {
        byte[] signed = Der.of(signedPart);
        return frame(signed, signer.signatureIdentifier(), signer.sign(signed));
    }

    /** Embeds the very bytes that were signed. */
    static byte[] frame(byte[] signed, AlgorithmIdentifier algorithm, byte[] signature) {
        byte[] noUnusedBits = {0};
        return Der.tagged(
                BERTags.CONSTRUCTED | BERTags.SEQUENCE,
                signed,
                Der.of(algorithm),
                Der.tagged(BERTags.BIT_STRING, noUnusedBits, signature));
    }

    static boolean verify(
            PublicKey key, AlgorithmIdentifier algorithm, ASN1Object signedPart, ASN1BitString signature) {
        return verify(key, algorithm, Der.of(signedPart), signature);
    }

    static boolean verify(PublicKey key, AlgorithmIdentifier algorithm, byte[] signed, ASN1BitString signature) {
        return signature.getPadBits() == 0 && key.verifies(algorithm, signed, signature.getOctets());
    }
}
