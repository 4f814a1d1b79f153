package io.pqtrust.pki.x509;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.CryptoException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.Callable;
import org.bouncycastle.asn1.ASN1Encoding;
import org.bouncycastle.asn1.ASN1Object;

/** Reads and writes ASN.1, with one kind of failure. */
final class Der {
    private Der() {}

    /** Sets keep the order they were read in, so that what another tool signed encodes to the same bytes. */
    static byte[] of(ASN1Object value) {
        try {
            return value.getEncoded(ASN1Encoding.DL);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Bouncy Castle reports a malformed structure by almost any unchecked exception. */
    static <T> T reading(String what, Callable<T> reader) {
        try {
            return reader.call();
        } catch (ProblemException | CryptoException e) {
            throw e;
        } catch (Exception e) {
            throw new ProblemException(ProblemCode.MALFORMED_FILE, "the " + what + " is not well-formed", e);
        }
    }
}
