package io.pqtrust.pki.file;

import java.io.IOException;
import java.util.Optional;
import org.bouncycastle.asn1.ASN1OctetString;
import org.bouncycastle.asn1.ASN1Sequence;
import org.bouncycastle.asn1.DERNull;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.sec.ECPrivateKey;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;

/** Puts the keys of PKCS#1 and SEC 1 into the wrappers that name their algorithm. */
final class TraditionalKeys {
    private static final AlgorithmIdentifier RSA =
            new AlgorithmIdentifier(PKCSObjectIdentifiers.rsaEncryption, DERNull.INSTANCE);
    private static final int RSA_PUBLIC_FIELDS = 2;
    private static final int RSA_PRIVATE_FIELDS = 9;

    private TraditionalKeys() {}

    static Optional<FileItem> part(ASN1Sequence key) throws IOException {
        if (key.getObjectAt(1) instanceof ASN1OctetString) {
            var curve = new AlgorithmIdentifier(
                    X9ObjectIdentifiers.id_ecPublicKey,
                    ECPrivateKey.getInstance(key).getParametersObject());
            return Optional.of(FileItem.Plain.of(FileKind.PRIVATE_KEY, new PrivateKeyInfo(curve, key).getEncoded()));
        }
        if (key.size() >= RSA_PRIVATE_FIELDS) {
            return Optional.of(FileItem.Plain.of(FileKind.PRIVATE_KEY, new PrivateKeyInfo(RSA, key).getEncoded()));
        }
        return key.size() == RSA_PUBLIC_FIELDS
                ? Optional.of(FileItem.Plain.of(FileKind.PUBLIC_KEY, new SubjectPublicKeyInfo(RSA, key).getEncoded()))
                : Optional.empty();
    }
}
