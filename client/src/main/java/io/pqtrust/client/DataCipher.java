package io.pqtrust.client;

import io.pqtrust.api.Arguments;
import io.pqtrust.api.Formats;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.client.internal.AtomicOutput;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.Transcript;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PushbackInputStream;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.HexFormat;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.bouncycastle.crypto.engines.AESEngine;
import org.bouncycastle.crypto.io.CipherInputStream;
import org.bouncycastle.crypto.io.InvalidCipherTextIOException;
import org.bouncycastle.crypto.modes.GCMBlockCipher;
import org.bouncycastle.crypto.modes.GCMModeCipher;
import org.bouncycastle.crypto.params.AEADParameters;
import org.bouncycastle.crypto.params.KeyParameter;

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
    private static final int NONCE_BYTES = 12;
    private static final int PIECE_BYTES = 64 << 10;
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
        Arguments.required(key, "key");
        return new DataCipher(requireKey(key));
    }

    static Secret requireKey(Secret key) {
        int size = key.reveal().length;
        if (size != Secret.KEY_BYTES) {
            throw new RefusedException(
                    ProblemCode.WRONG_KIND_OF_FILE,
                    "an exchanged key is " + Secret.KEY_BYTES + " raw bytes, and this has " + size);
        }
        return key;
    }

    /** Encrypts and authenticates data. It adds 49 bytes, and does not detect replayed or reordered messages. */
    public byte[] encrypt(byte[] data) {
        return encrypt(data, new byte[0]);
    }

    /**
     * Also binds the message to associated data, such as the id of the row that will hold it. That is not stored, and
     * decrypting takes the same again.
     */
    public byte[] encrypt(byte[] data, byte[] associatedData) {
        Arguments.required(data, "data");
        Arguments.required(associatedData, "associatedData");
        byte[] message = Arrays.copyOf(newHeader(), Math.addExact(data.length, HEADER_BYTES + TAG_BYTES));
        try {
            cipher(Cipher.ENCRYPT_MODE, message, associatedData).doFinal(data, 0, data.length, message, HEADER_BYTES);
            return message;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("AES-GCM failed", e);
        }
    }

    /** Makes the same kind of message from up to 63 GiB, in constant memory. It closes neither stream. */
    public void encrypt(InputStream data, OutputStream message) throws IOException {
        encrypt(data, message, new byte[0]);
    }

    public void encrypt(InputStream data, OutputStream message, byte[] associatedData) throws IOException {
        Arguments.required(data, "data");
        Arguments.required(message, "message");
        Arguments.required(associatedData, "associatedData");
        byte[] header = newHeader();
        message.write(header);
        through(true, header, associatedData, data).transferTo(message);
        message.flush();
    }

    /** Refuses whatever was not encrypted under this key, or was altered since. */
    public byte[] decrypt(byte[] message) {
        return decrypt(message, new byte[0]);
    }

    public byte[] decrypt(byte[] message, byte[] associatedData) {
        Arguments.required(message, "message");
        Arguments.required(associatedData, "associatedData");
        requireMessage(message);
        try {
            return cipher(Cipher.DECRYPT_MODE, message, associatedData)
                    .doFinal(message, HEADER_BYTES, message.length - HEADER_BYTES);
        } catch (AEADBadTagException e) {
            throw altered(e);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("AES-GCM failed", e);
        }
    }

    /**
     * Decrypts in constant memory. It holds the data back in a nameless temporary file, and writes it only once all of
     * it has been authenticated. It closes neither stream.
     */
    public void decrypt(InputStream message, OutputStream data) throws IOException {
        decrypt(message, data, new byte[0]);
    }

    public void decrypt(InputStream message, OutputStream data, byte[] associatedData) throws IOException {
        Arguments.required(message, "message");
        Arguments.required(data, "data");
        Arguments.required(associatedData, "associatedData");
        var in = new PushbackInputStream(message, TAG_BYTES);
        byte[] start = in.readNBytes(HEADER_BYTES + TAG_BYTES);
        requireMessage(start);
        in.unread(start, HEADER_BYTES, TAG_BYTES);
        try {
            AtomicOutput.toStream(
                    data, out -> through(false, start, associatedData, in).transferTo(out));
        } catch (InvalidCipherTextIOException e) {
            throw altered(e);
        }
    }

    /** Hex digits by which two people can compare keys without giving them away. */
    public String fingerprint() {
        return HexFormat.of().formatHex(key.mac(Transcript.of("key fingerprint").bytes()), 0, FINGERPRINT_BYTES);
    }

    private static byte[] newHeader() {
        byte[] header = Randomness.bytes(HEADER_BYTES);
        header[0] = VERSION;
        return header;
    }

    private static void requireMessage(byte[] start) {
        if (start.length < HEADER_BYTES + TAG_BYTES || start[0] == 0) {
            throw new RefusedException(ProblemCode.WRONG_KIND_OF_FILE, "this is not data that pqtrust encrypted");
        }
        if (start[0] != VERSION) {
            throw new RefusedException(
                    ProblemCode.WRONG_KIND_OF_FILE,
                    Formats.later("if pqtrust encrypted this data, it", start[0] & 0xff, VERSION));
        }
    }

    private static RefusedException altered(Exception cause) {
        return new RefusedException(
                ProblemCode.ALTERED_FILE.text(),
                "the data was altered, or encrypted under another key or with other associated data",
                cause);
    }

    private byte[] keyOf(byte[] message) {
        return key.derive(Transcript.of("data").add(Arrays.copyOf(message, HEADER_BYTES)))
                .reveal();
    }

    private Cipher cipher(int mode, byte[] message, byte[] associatedData) throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(
                mode,
                new SecretKeySpec(keyOf(message), "AES"),
                new GCMParameterSpec(TAG_BYTES * Byte.SIZE, new byte[NONCE_BYTES]));
        cipher.updateAAD(associatedData);
        return cipher;
    }

    /** The JDK's GCM is faster, but holds all the plaintext until the tag, and stops at 2 GiB. */
    private InputStream through(boolean encrypting, byte[] header, byte[] associatedData, InputStream in) {
        GCMModeCipher gcm = GCMBlockCipher.newInstance(AESEngine.newInstance());
        gcm.init(
                encrypting,
                new AEADParameters(
                        new KeyParameter(keyOf(header)), TAG_BYTES * Byte.SIZE, new byte[NONCE_BYTES], associatedData));
        return new CipherInputStream(in, gcm, PIECE_BYTES);
    }
}
