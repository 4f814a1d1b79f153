package io.pqtrust.crypto;

import io.pqtrust.api.Arguments;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.generators.HKDFBytesGenerator;
import org.bouncycastle.crypto.params.HKDFParameters;
import org.jspecify.annotations.Nullable;

/** Secret bytes. They are never printed, and are compared in constant time. */
public final class Secret {
    /** The size of every symmetric key. */
    public static final int KEY_BYTES = 32;

    private final byte[] bytes;

    private Secret(byte[] bytes) {
        this.bytes = bytes;
    }

    public static Secret of(byte[] bytes) {
        Arguments.required(bytes, "bytes");
        return new Secret(bytes.clone());
    }

    public static Secret random() {
        return new Secret(Randomness.bytes(KEY_BYTES));
    }

    /** A copy of the bytes, for the one place that needs them. */
    public byte[] reveal() {
        return bytes.clone();
    }

    /** Derives a key for one purpose: HKDF-SHA256 with no salt, and the transcript as its info. */
    public Secret derive(Transcript purpose) {
        var hkdf = new HKDFBytesGenerator(new SHA256Digest());
        hkdf.init(new HKDFParameters(bytes, null, purpose.bytes()));
        byte[] key = new byte[KEY_BYTES];
        hkdf.generateBytes(key, 0, key.length);
        return new Secret(key);
    }

    /** HMAC-SHA256 under this secret. */
    public byte[] mac(byte[] message) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(bytes, "HmacSHA256"));
            return mac.doFinal(message);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("this Java runtime lacks HMAC-SHA256", e);
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Secret secret && MessageDigest.isEqual(bytes, secret.bytes);
    }

    @Override
    public int hashCode() {
        return bytes.length;
    }

    @Override
    public String toString() {
        return "Secret[" + bytes.length + " bytes]";
    }
}
