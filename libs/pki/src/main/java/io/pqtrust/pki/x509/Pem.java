package io.pqtrust.pki.x509;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.List;
import java.util.stream.Collectors;

/** Writes the textual encoding of RFC 7468. */
public final class Pem {
    private static final int LINE = 64;

    private Pem() {}

    public static String encode(String label, byte[] content) {
        // The JDK's MIME encoder is several times slower than its plain one.
        byte[] base64 = Base64.getEncoder().encode(content);
        ByteBuffer lines = ByteBuffer.allocate(base64.length + (base64.length + LINE - 1) / LINE);
        for (int start = 0; start < base64.length; start += LINE) {
            lines.put((byte) '\n').put(base64, start, Math.min(LINE, base64.length - start));
        }
        return "-----BEGIN " + label + "-----" + new String(lines.array(), ISO_8859_1) + "\n-----END " + label
                + "-----\n";
    }

    public static String encode(List<Certificate> certificates) {
        return certificates.stream().map(Certificate::pem).collect(Collectors.joining());
    }
}
