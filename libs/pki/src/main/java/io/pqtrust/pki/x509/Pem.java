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
        byte[] begin = ("-----BEGIN " + label + "-----").getBytes(ISO_8859_1);
        byte[] end = ("\n-----END " + label + "-----\n").getBytes(ISO_8859_1);
        ByteBuffer text = ByteBuffer.allocate(
                        begin.length + base64.length + (base64.length + LINE - 1) / LINE + end.length)
                .put(begin);
        for (int start = 0; start < base64.length; start += LINE) {
            text.put((byte) '\n').put(base64, start, Math.min(LINE, base64.length - start));
        }
        return new String(text.put(end).array(), ISO_8859_1);
    }

    public static String encode(List<Certificate> certificates) {
        return certificates.stream().map(Certificate::pem).collect(Collectors.joining());
    }
}
