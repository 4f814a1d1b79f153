package io.pqtrust.client;

import io.pqtrust.api.Formats;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.Transcript;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.HexFormat;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Encrypts and decrypts under an exchanged key. It needs only the key's 32 bytes: no service, wallet or envelope, so a
 * stored key works for good. It reads what {@link SharedKey#encrypt} makes, and is safe to share between threads.
 *
 * <p>A message is a version, a salt, and AES-256-GCM. Each salt gives a key of its own, so no nonce can repeat.
 */
public final class DataCipher {
    private static final byte VERSION = 1;
    private static final int HEADER_BYTES = 1 + 32;
    private static final int TAG_BYTES = 16;
    private static final int FINGERPRINT_BYTES = 16;

    private final Secret key;

    private DataCipher(Secret key) {
        this.key = key;
    }

    /** From the bytes of a key file, as {@code exchange send} and {@code exchange receive} write it. */
    public static DataCipher of(byte[] storedKey) {
        return of(Secret.of(storedKey));
    }

    public static DataCipher of(Secret key) {
        int size = key.reveal().length;
        if (size != Secret.KEY_BYTES) {
            throw new RefusedException(
                    ProblemCode.WRONG_KIND_OF_FILE,
                    "an exchanged key is " + Secret.KEY_BYTES + " raw bytes, and this has " + size);
        }
        return new DataCipher(key);
    }

    /** Encrypts and authenticates data. It adds 49 bytes, and does not detect replayed or reordered messages. */
    public byte[] encrypt(byte[] data) {
        byte[] message =
                Arrays.copyOf(Randomness.bytes(HEADER_BYTES), Math.addExact(data.length, HEADER_BYTES + TAG_BYTES));
        message[0] = VERSION;
        try {
            cipher(Cipher.ENCRYPT_MODE, message).doFinal(data, 0, data.length, message, HEADER_BYTES);
            return message;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("AES-GCM failed", e);
        }
    }

    /** Refuses whatever was not encrypted under this key, or was altered since. */
    public byte[] decrypt(byte[] message) {
        if (message.length < HEADER_BYTES + TAG_BYTES || message[0] == 0) {
            throw new RefusedException(ProblemCode.WRONG_KIND_OF_FILE, "this is not data that pqtrust encrypted");
        }
        if (message[0] != VERSION) {
            throw new RefusedException(
                    ProblemCode.WRONG_KIND_OF_FILE,
                    Formats.later("if pqtrust encrypted this data, it", message[0] & 0xff, VERSION));
        }
        try {
            return cipher(Cipher.DECRYPT_MODE, message).doFinal(message, HEADER_BYTES, message.length - HEADER_BYTES);
        } catch (AEADBadTagException e) {
            throw new RefusedException(
                    ProblemCode.ALTERED_FILE.text(), "the data was altered, or encrypted under another key", e);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("AES-GCM failed", e);
        }
    }

    /** Hex digits by which two people can compare keys without giving them away. */
    public String fingerprint() {
        return HexFormat.of().formatHex(key.mac(Transcript.of("key fingerprint").bytes()), 0, FINGERPRINT_BYTES);
    }

    private Cipher cipher(int mode, byte[] message) throws GeneralSecurityException {
        Secret own = key.derive(Transcript.of("data").add(Arrays.copyOf(message, HEADER_BYTES)));
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(
                mode,
                new SecretKeySpec(own.reveal(), "AES"),
                new GCMParameterSpec(TAG_BYTES * Byte.SIZE, new byte[12]));
        return cipher;
    }
}
