package io.pqtrust.pki.x509;

import java.util.Base64;
import java.util.List;
import java.util.stream.Collectors;

/** Writes the textual encoding of RFC 7468. */
public final class Pem {
    private static final Base64.Encoder LINES = Base64.getMimeEncoder(64, new byte[] {'\n'});

    private Pem() {}

    public static String encode(String label, byte[] content) {
        return "-----BEGIN " + label + "-----\n" + LINES.encodeToString(content) + "\n-----END " + label + "-----\n";
    }

    public static String encode(List<Certificate> certificates) {
        return certificates.stream().map(Certificate::pem).collect(Collectors.joining());
    }
}
