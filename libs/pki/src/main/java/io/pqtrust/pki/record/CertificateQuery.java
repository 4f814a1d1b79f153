package io.pqtrust.pki.record;

import io.pqtrust.api.Arguments;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.pki.x509.NameQuery;
import io.pqtrust.pki.x509.Serial;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * How someone asks for a certificate: by its serial, and by its issuer's key hash if that is known. Any CA can copy a
 * serial, so every lookup by serial chooses among the certificates that bear it here.
 *
 * @param issuerKeyHash in hex, or empty
 */
public record CertificateQuery(Serial serial, String issuerKeyHash) {
    public CertificateQuery {
        issuerKeyHash = issuerKeyHash.toLowerCase(Locale.ROOT);
        if (!issuerKeyHash.isEmpty() && !CertificateRef.isHash(issuerKeyHash)) {
            throw new ProblemException(ProblemCode.INVALID_REQUEST, "an issuer's key hash has 64 hex digits");
        }
    }

    public static CertificateQuery of(Serial serial) {
        Arguments.required(serial, "serial");
        return new CertificateQuery(serial, "");
    }

    public static CertificateQuery of(CertificateRef ref) {
        Arguments.required(ref, "ref");
        return new CertificateQuery(ref.serial(), ref.issuerKeyHash());
    }

    /** Reads the two fields of a request. */
    public static CertificateQuery of(String serial, String issuerKeyHash) {
        Arguments.required(serial, "serial");
        Arguments.required(issuerKeyHash, "issuerKeyHash");
        return new CertificateQuery(Serial.parse(serial), issuerKeyHash);
    }

    /** Reads {@code SERIAL} or {@code SERIAL/ISSUER_KEY_HASH}. */
    public static CertificateQuery parse(String text) {
        Arguments.required(text, "text");
        String[] parts = text.split("/", 2);
        return of(parts[0], parts.length == 2 ? parts[1].strip() : "");
    }

    /** The same, unless the text may be meant as a user's name. */
    public static Optional<CertificateQuery> unlessName(String text) {
        return text.strip().matches("\\p{XDigit}{1,40}/\\p{XDigit}{64}")
                ? Optional.of(parse(text))
                : NameQuery.asSerial(text).map(CertificateQuery::of);
    }

    /** A serial alone never means a certificate that has evidently copied it. */
    public boolean matches(CertificateRef ref) {
        return serial.equals(ref.serial())
                && (issuerKeyHash.isEmpty()
                        ? !serial.isBoundToAnotherIssuer(HexFormat.of().parseHex(ref.issuerKeyHash()))
                        : issuerKeyHash.equals(ref.issuerKeyHash()));
    }

    /**
     * The certificate that the query means, if any. Ledger order does not decide, since a copy can be anchored before
     * its original.
     */
    public Optional<CertificateRef> among(List<CertificateRef> refs) {
        List<CertificateRef> meant =
                refs.stream().filter(this::matches).distinct().toList();
        if (meant.size() > 1) {
            throw new ProblemException(
                    ProblemCode.AMBIGUOUS, "several CAs issued that serial; ask for one of " + meant);
        }
        return meant.stream().findFirst();
    }

    public ProblemException notOnLedger() {
        return new ProblemException(ProblemCode.UNKNOWN_CERTIFICATE, "certificate " + this + " is not on the ledger");
    }

    /** What {@link #parse} reads. */
    @Override
    public String toString() {
        return issuerKeyHash.isEmpty() ? serial.toString() : serial + "/" + issuerKeyHash;
    }
}
