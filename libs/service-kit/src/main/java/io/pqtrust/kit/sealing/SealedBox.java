package io.pqtrust.kit.sealing;

import io.pqtrust.api.Formats;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.Transcript;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.Optional;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * The stored form of a secret: a version byte, a random salt, and AES-256-GCM under a key derived from the salt and the
 * context. Each value has its own key, so no number of values can repeat a nonce.
 */
final class SealedBox {
    private static final byte VERSION = 1;
    private static final int SALT_BYTES = 24;
    private static final int HEADER_BYTES = 1 + SALT_BYTES;
    private static final int TAG_BYTES = 16;

    private SealedBox() {}

    static byte[] seal(Secret key, String context, Secret value) {
        byte[] salt = Randomness.bytes(SALT_BYTES);
        try {
            byte[] body = cipher(Cipher.ENCRYPT_MODE, key, context, salt).doFinal(value.reveal());
            return ByteBuffer.allocate(HEADER_BYTES + body.length)
                    .put(VERSION)
                    .put(salt)
                    .put(body)
                    .array();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("AES-GCM failed", e);
        }
    }

    /** Empty if the key or the context is another, or the box was altered. */
    static Optional<Secret> open(Secret key, String context, byte[] box) {
        if (box.length > 0 && Formats.isLater(box[0] & 0xff, VERSION)) {
            throw new IllegalStateException(Formats.later("the sealed " + context, box[0] & 0xff, VERSION));
        }
        if (box.length < HEADER_BYTES + TAG_BYTES || box[0] != VERSION) {
            return Optional.empty();
        }
        try {
            Cipher cipher = cipher(Cipher.DECRYPT_MODE, key, context, Arrays.copyOfRange(box, 1, HEADER_BYTES));
            return Optional.of(Secret.of(cipher.doFinal(box, HEADER_BYTES, box.length - HEADER_BYTES)));
        } catch (AEADBadTagException e) {
            return Optional.empty();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("AES-GCM failed", e);
        }
    }

    private static Cipher cipher(int mode, Secret key, String context, byte[] salt) throws GeneralSecurityException {
        Secret own = key.derive(
                Transcript.of("sealed value").add(VERSION).add(context).add(salt));
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(
                mode,
                new SecretKeySpec(own.reveal(), "AES"),
                new GCMParameterSpec(TAG_BYTES * Byte.SIZE, new byte[12]));
        return cipher;
    }
}
