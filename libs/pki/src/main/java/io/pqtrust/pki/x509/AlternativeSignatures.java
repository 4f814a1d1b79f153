package io.pqtrust.pki.x509;

import io.pqtrust.crypto.PairedKeys;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.crypto.Signer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.bouncycastle.asn1.ASN1BitString;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1Object;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.ASN1Sequence;
import org.bouncycastle.asn1.DERSet;
import org.bouncycastle.asn1.DLSequence;
import org.bouncycastle.asn1.DLTaggedObject;
import org.bouncycastle.asn1.pkcs.Attribute;
import org.bouncycastle.asn1.pkcs.CertificationRequestInfo;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.Extensions;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.asn1.x509.TBSCertificate;
import org.jspecify.annotations.Nullable;

/**
 * X.509's alternative keys and signatures (ITU-T X.509, 2019). The usual fields hold the classical half of a paired key,
 * and non-critical extensions the post-quantum half, so a verifier that knows nothing of them still accepts the chain.
 * Under a paired key we demand both signatures, so stripping the alternative one gains nothing.
 */
final class AlternativeSignatures {
    private AlternativeSignatures() {}

    /** The key of a certificate or a request. A pair that the catalogue lacks counts as its primary key alone. */
    static PublicKey key(SubjectPublicKeyInfo primary, @Nullable ASN1Encodable alternative) {
        PublicKey first = PublicKey.of(primary);
        return alternative == null
                ? first
                : PairedKeys.join(first, SubjectPublicKeyInfo.getInstance(alternative))
                        .orElse(first);
    }

    /** The fields that announce the subject's alternative key and the signer's alternative algorithm. */
    static Map<ASN1ObjectIdentifier, ASN1Encodable> announcements(PublicKey subject, Signer signer) {
        Map<ASN1ObjectIdentifier, ASN1Encodable> fields = new LinkedHashMap<>();
        subject.alternative().ifPresent(key -> fields.put(Extension.subjectAltPublicKeyInfo, key.info()));
        signer.alternative().ifPresent(key -> fields.put(Extension.altSignatureAlgorithm, key.signatureIdentifier()));
        return fields;
    }

    /** What the alternative signature covers: the signed part without the primary algorithm and without itself. */
    static byte[] covered(TBSCertificate certificate) {
        List<ASN1Encodable> fields = new ArrayList<>(
                List.of(ASN1Sequence.getInstance(certificate.toASN1Primitive()).toArray()));
        fields.set(fields.size() - 1, unsigned(3, certificate.getExtensions()));
        // The version and the serial come before the algorithm.
        fields.remove(2);
        return Der.of(new DLSequence(fields.toArray(ASN1Encodable[]::new)));
    }

    /** The field that holds the extensions, without the alternative signature. */
    static ASN1Object unsigned(int tag, Extensions extensions) {
        ASN1Encodable[] others = Arrays.stream(extensions.getExtensionOIDs())
                .filter(type -> !type.equals(Extension.altSignatureValue))
                .map(extensions::getExtension)
                .toArray(ASN1Encodable[]::new);
        return new DLTaggedObject(true, tag, new DLSequence(others));
    }

    static byte[] covered(CertificationRequestInfo request) {
        ASN1Encodable[] others = Arrays.stream(request.getAttributes().toArray())
                .filter(attribute ->
                        !Attribute.getInstance(attribute).getAttrType().equals(Extension.altSignatureValue))
                .toArray(ASN1Encodable[]::new);
        return Der.of(new CertificationRequestInfo(
                request.getSubject(), request.getSubjectPublicKeyInfo(), new DERSet(others)));
    }

    /** True at once for a key that has no alternative half. {@code field} finds an extension or an attribute. */
    static boolean verify(
            PublicKey signer, Function<ASN1ObjectIdentifier, @Nullable ASN1Encodable> field, Supplier<byte[]> covered) {
        return signer.alternative()
                .map(key -> Der.reading("alternative signature", () -> {
                    AlgorithmIdentifier algorithm =
                            AlgorithmIdentifier.getInstance(field.apply(Extension.altSignatureAlgorithm));
                    ASN1BitString signature = ASN1BitString.getInstance(field.apply(Extension.altSignatureValue));
                    return algorithm != null
                            && signature != null
                            && signature.getPadBits() == 0
                            && key.verifies(algorithm, covered.get(), signature.getOctets());
                }))
                .orElse(true);
    }
}
