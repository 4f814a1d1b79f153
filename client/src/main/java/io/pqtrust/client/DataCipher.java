package io.pqtrust.client;

import io.pqtrust.api.Formats;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.Transcript;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** Protects a message under a shared key: a version, a salt, and AES-256-GCM. Each salt gives a key of its own, so no nonce can repeat. */
final class DataCipher {
    private static final byte VERSION = 1;
    private static final int HEADER_BYTES = 1 + 32;
    private static final int TAG_BYTES = 16;

    private DataCipher() {}

    static byte[] encrypt(Secret key, byte[] data) {
        byte[] message =
                Arrays.copyOf(Randomness.bytes(HEADER_BYTES), Math.addExact(data.length, HEADER_BYTES + TAG_BYTES));
        message[0] = VERSION;
        try {
            cipher(Cipher.ENCRYPT_MODE, key, message).doFinal(data, 0, data.length, message, HEADER_BYTES);
            return message;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("AES-GCM failed", e);
        }
    }

    static byte[] decrypt(Secret key, byte[] message) {
        if (message.length < HEADER_BYTES + TAG_BYTES || message[0] == 0) {
            throw new RefusedException(ProblemCode.WRONG_KIND_OF_FILE, "this is not data that pqtrust encrypted");
        }
        if (message[0] != VERSION) {
            throw new RefusedException(
                    ProblemCode.WRONG_KIND_OF_FILE,
                    Formats.later("if pqtrust encrypted this data, it", message[0] & 0xff, VERSION));
        }
        try {
            return cipher(Cipher.DECRYPT_MODE, key, message)
                    .doFinal(message, HEADER_BYTES, message.length - HEADER_BYTES);
        } catch (AEADBadTagException e) {
            throw new RefusedException(
                    ProblemCode.ALTERED_FILE.text(), "the data was altered, or encrypted under another key", e);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("AES-GCM failed", e);
        }
    }

    private static Cipher cipher(int mode, Secret key, byte[] message) throws GeneralSecurityException {
        Secret own = key.derive(Transcript.of("data").add(Arrays.copyOf(message, HEADER_BYTES)));
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(
                mode,
                new SecretKeySpec(own.reveal(), "AES"),
                new GCMParameterSpec(TAG_BYTES * Byte.SIZE, new byte[12]));
        return cipher;
    }
}
