package io.pqtrust.pki.record;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.protobuf.ByteString;
import io.pqtrust.api.Arguments;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.record.v1.CertificateId;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.Serial;
import java.math.BigInteger;
import java.util.HexFormat;

/** Names a certificate across the consortium. A serial alone does not, since another CA may pick the same one. */
public record CertificateRef(Serial serial, String issuerKeyHash) {
    private static final int ALIAS_BYTES = 19;

    public CertificateRef {
        if (!isHash(issuerKeyHash)) {
            throw new ProblemException(ProblemCode.MALFORMED_RECORD, "an issuer's key hash has 32 bytes");
        }
    }

    public static CertificateRef of(Certificate certificate, Certificate issuer) {
        Arguments.required(certificate, "certificate");
        Arguments.required(issuer, "issuer");
        return new CertificateRef(certificate.serial(), keyHash(issuer));
    }

    /** A record has one spelling for a serial, so that a reader who compares the text misses no revocation. */
    public static CertificateRef of(CertificateId id) {
        Arguments.required(id, "id");
        String serial = id.getSerial();
        Records.require(
                Serial.isLowerCaseHex(serial)
                        && serial.length() % 2 == 0
                        && serial.length() <= Serial.MAX_DIGITS
                        && (serial.length() == 2 || !serial.startsWith("00")),
                "a record gives a serial as 1 to 20 bytes of lower-case hex, without leading zero bytes");
        return new CertificateRef(Serial.parse(serial), Records.hex(id.getIssuerKeyHash()));
    }

    /** Reads what {@link #toString} writes. */
    public static CertificateRef parse(String text) {
        Arguments.required(text, "text");
        int slash = text.indexOf('/');
        return new CertificateRef(Serial.parse(text.substring(0, Math.max(slash, 0))), text.substring(slash + 1));
    }

    public boolean isIssuedBy(Certificate issuer) {
        return issuerKeyHash.equals(keyHash(issuer));
    }

    /**
     * A number that stands for this certificate alone. A CA service files an issuer's certificate under it, if an outside CA
     * gave that a serial which the service already has from another.
     */
    public Serial alias() {
        return new Serial(new BigInteger(1, Sha256.of(toString().getBytes(US_ASCII)), 0, ALIAS_BYTES));
    }

    public CertificateId toId() {
        return CertificateId.newBuilder()
                .setIssuerKeyHash(ByteString.fromHex(issuerKeyHash))
                .setSerial(serial.toString())
                .build();
    }

    static boolean isHash(String text) {
        return text.length() == 2 * Sha256.BYTES && Serial.isLowerCaseHex(text);
    }

    private static String keyHash(Certificate issuer) {
        return HexFormat.of().formatHex(issuer.publicKey().hash());
    }

    /** The serial, a slash, and the issuer's key hash. */
    @Override
    public String toString() {
        return serial + "/" + issuerKeyHash;
    }
}
