package io.pqtrust.crypto;

import io.pqtrust.api.Arguments;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.DigestOutputStream;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;

/** The one hash function. */
public final class Sha256 {
    public static final int BYTES = 32;

    private Sha256() {}

    /** Hashes the concatenation of the parts. */
    public static byte[] of(byte[]... parts) {
        Arguments.required(parts, "parts");
        MessageDigest digest = digest();
        for (byte[] part : parts) {
            digest.update(part);
        }
        return digest.digest();
    }

    /** Reads the stream to its end, and leaves it open. */
    public static byte[] of(InputStream content) throws IOException {
        Arguments.required(content, "content");
        MessageDigest digest = digest();
        content.transferTo(new DigestOutputStream(OutputStream.nullOutputStream(), digest));
        return digest.digest();
    }

    public static String hex(byte[] bytes) {
        Arguments.required(bytes, "bytes");
        return HexFormat.of().formatHex(of(bytes));
    }

    private static MessageDigest digest() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("this Java runtime lacks SHA-256", e);
        }
    }
}
