package io.pqtrust.pki.file;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1Encoding;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.ASN1Sequence;
import org.bouncycastle.asn1.ASN1Set;
import org.bouncycastle.asn1.DERSet;
import org.bouncycastle.asn1.pkcs.ContentInfo;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.SignedData;
import org.jspecify.annotations.Nullable;

/**
 * The certificates and CRLs that a PKCS#7 or CMS message carries. The message's own signature does not cover them, and
 * is not checked.
 */
final class Pkcs7 {
    private Pkcs7() {}

    static List<FileItem> parts(ASN1Sequence object) throws IOException {
        ASN1ObjectIdentifier type = ASN1ObjectIdentifier.getInstance(object.getObjectAt(0));
        if (!type.equals(PKCSObjectIdentifiers.signedData)) {
            boolean cms = type.on(PKCSObjectIdentifiers.pkcs_7) || type.on(PKCSObjectIdentifiers.id_ct);
            return List.of(new FileItem.Foreign(cms ? "a CMS message" : "an algorithm identifier"));
        }
        SignedData data = SignedData.getInstance(ContentInfo.getInstance(object).getContent());
        List<FileItem> parts = new ArrayList<>();
        add(FileKind.CERTIFICATE, data.getCertificates(), parts);
        add(FileKind.CRL, data.getCRLs(), parts);
        return parts.isEmpty() ? List.of(new FileItem.Foreign("a PKCS#7 message with no certificate")) : parts;
    }

    private static void add(FileKind kind, @Nullable ASN1Set items, List<FileItem> parts) throws IOException {
        for (ASN1Encodable item : items == null ? new DERSet() : items) {
            // The tagged choices are attribute certificates and OCSP responses.
            if (item instanceof ASN1Sequence sequence) {
                parts.add(FileItem.Plain.of(kind, sequence.getEncoded(ASN1Encoding.DL)));
            }
        }
    }
}
