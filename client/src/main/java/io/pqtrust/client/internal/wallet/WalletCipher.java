package io.pqtrust.client.internal.wallet;

import com.google.protobuf.ByteString;
import io.pqtrust.client.SettingsException;
import io.pqtrust.client.wallet.v1.EncryptedKeys;
import io.pqtrust.client.wallet.v1.EncryptedKeysOrBuilder;
import io.pqtrust.crypto.Argon2id;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.Transcript;
import java.nio.CharBuffer;
import java.security.GeneralSecurityException;
import java.util.Optional;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** Encrypts a wallet's keys under a password: Argon2id, then AES-256-GCM. */
final class WalletCipher {
    // RFC 9106's choice for machines without gigabytes to spare.
    private static final int MEMORY_KIB = 64 << 10;
    private static final int ITERATIONS = 3;
    private static final int LANES = 4;

    private static final char UNDECODABLE = 0xFFFD;
    private static final int SALT_BYTES = 16;
    private static final int NONCE_BYTES = 12;
    private static final int TAG_BYTES = 16;

    private WalletCipher() {}

    static EncryptedKeys encrypt(Secret keys, char[] password) {
        // Java reads every byte that the locale cannot decode as this one character, which would void the password.
        if (password.length == 0 || CharBuffer.wrap(password).chars().anyMatch(letter -> letter == UNDECODABLE)) {
            throw new SettingsException("the wallet's password is empty, or has characters that this locale cannot"
                    + " decode; use a UTF-8 locale, such as LC_ALL=C.UTF-8");
        }
        var sealed = EncryptedKeys.newBuilder()
                .setMemoryKib(MEMORY_KIB)
                .setIterations(ITERATIONS)
                .setLanes(LANES)
                .setSalt(ByteString.copyFrom(Randomness.bytes(SALT_BYTES)))
                .setNonce(ByteString.copyFrom(Randomness.bytes(NONCE_BYTES)));
        try {
            byte[] ciphertext = cipher(Cipher.ENCRYPT_MODE, sealed, password).doFinal(keys.reveal());
            return sealed.setCiphertext(ByteString.copyFrom(ciphertext)).build();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("this Java runtime lacks AES-GCM", e);
        }
    }

    /** Whether decrypting can be tried, in bounded time and memory, whatever has happened to the file. */
    static boolean isWellFormed(EncryptedKeys sealed) {
        return within(sealed.getLanes(), 1, Argon2id.MAX_LANES)
                && within(sealed.getMemoryKib(), 8 * sealed.getLanes(), Argon2id.MAX_MEMORY_KIB)
                && within(sealed.getIterations(), 1, Argon2id.MAX_ITERATIONS)
                && sealed.getSalt().size() >= SALT_BYTES
                && sealed.getNonce().size() == NONCE_BYTES
                && sealed.getCiphertext().size() >= TAG_BYTES;
    }

    /** Empty if the password is another, or the bytes were altered. */
    static Optional<Secret> decrypt(EncryptedKeys sealed, char[] password) {
        try {
            return Optional.of(Secret.of(cipher(Cipher.DECRYPT_MODE, sealed, password)
                    .doFinal(sealed.getCiphertext().toByteArray())));
        } catch (AEADBadTagException e) {
            return Optional.empty();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("this Java runtime lacks AES-GCM", e);
        }
    }

    private static Cipher cipher(int mode, EncryptedKeysOrBuilder sealed, char[] password)
            throws GeneralSecurityException {
        Secret key = new Argon2id(sealed.getMemoryKib(), sealed.getIterations(), sealed.getLanes())
                .stretch(CharBuffer.wrap(password), sealed.getSalt().toByteArray());
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(
                mode,
                new SecretKeySpec(key.reveal(), "AES"),
                new GCMParameterSpec(TAG_BYTES * Byte.SIZE, sealed.getNonce().toByteArray()));
        cipher.updateAAD(Transcript.of("wallet keys").add(WalletFile.VERSION).bytes());
        return cipher;
    }

    private static boolean within(int value, int lowest, int highest) {
        return lowest <= value && value <= highest;
    }
}
