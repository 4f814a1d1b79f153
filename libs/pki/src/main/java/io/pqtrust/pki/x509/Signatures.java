package io.pqtrust.pki.x509;

import io.pqtrust.crypto.PublicKey;
import io.pqtrust.crypto.Signer;
import org.bouncycastle.asn1.ASN1BitString;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1Object;
import org.bouncycastle.asn1.ASN1Sequence;
import org.bouncycastle.asn1.DERBitString;
import org.bouncycastle.asn1.DLSequence;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;

/** The frame that certificates and requests share: the signed part, the algorithm and the signature. */
final class Signatures {
    private Signatures() {}

    static byte[] sign(ASN1Object signedPart, Signer signer) {
        // Embedding the parsed bytes makes sure that what is sent is what was signed.
        byte[] signed = Der.of(signedPart);
        ASN1Encodable[] frame = {
            ASN1Sequence.getInstance(signed), signer.signatureIdentifier(), new DERBitString(signer.sign(signed))
        };
        return Der.of(new DLSequence(frame));
    }

    static boolean verify(
            PublicKey key, AlgorithmIdentifier algorithm, ASN1Object signedPart, ASN1BitString signature) {
        return signature.getPadBits() == 0 && key.verifies(algorithm, Der.of(signedPart), signature.getOctets());
    }
}
