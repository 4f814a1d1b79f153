package io.pqtrust.pki.x509;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import java.util.Map;
import java.util.Optional;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.x509.KeyPurposeId;

/** An extended key usage. */
public record KeyPurpose(String oid) {
    public static final KeyPurpose SERVER = new KeyPurpose("1.3.6.1.5.5.7.3.1");
    public static final KeyPurpose OCSP_SIGNING = new KeyPurpose("1.3.6.1.5.5.7.3.9");
    public static final KeyPurpose ANY = new KeyPurpose("2.5.29.37.0");

    /** Signing digest batches and receipts. The OID is made from a UUID, so it needs no registry. */
    public static final KeyPurpose RECEIPTS = new KeyPurpose("2.25.267660874755108997242888366727297511822");

    private static final Map<String, String> NAMES = Map.of(
            RECEIPTS.oid,
            "receiptSigning",
            SERVER.oid,
            "serverAuth",
            "1.3.6.1.5.5.7.3.2",
            "clientAuth",
            "1.3.6.1.5.5.7.3.3",
            "codeSigning",
            "1.3.6.1.5.5.7.3.4",
            "emailProtection",
            "1.3.6.1.5.5.7.3.8",
            "timeStamping",
            OCSP_SIGNING.oid,
            "OCSPSigning",
            ANY.oid,
            "anyExtendedKeyUsage");

    /** Reads a name such as {@code serverAuth}, in any case, or an OID. */
    public static KeyPurpose parse(String text) {
        return NAMES.keySet().stream()
                .filter(oid -> text.equalsIgnoreCase(NAMES.get(oid)))
                .findFirst()
                .or(() -> Optional.of(text).filter(oid -> ASN1ObjectIdentifier.tryFromID(oid) != null))
                .map(KeyPurpose::new)
                .orElseThrow(() -> new ProblemException(
                        ProblemCode.INVALID_REQUEST,
                        "\"" + text + "\" is not an extended key usage; give an OID, or a name such as serverAuth"));
    }

    KeyPurposeId asn1() {
        return KeyPurposeId.getInstance(new ASN1ObjectIdentifier(oid));
    }

    @Override
    public String toString() {
        return NAMES.getOrDefault(oid, oid);
    }
}
