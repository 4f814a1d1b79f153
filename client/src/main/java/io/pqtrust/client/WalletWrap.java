package io.pqtrust.client;

import com.google.protobuf.ByteString;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.Transcript;
import java.security.GeneralSecurityException;
import java.util.Optional;
import javax.crypto.Cipher;
import javax.crypto.spec.SecretKeySpec;

/** Encrypts a secret under a key derived from a wallet's KEM key, which puts it behind the wallet's password. */
record WalletWrap(UnlockedWallet user) {
    ByteString wrap(CertificateChain kem, Transcript purpose, Secret secret) {
        try {
            return ByteString.copyFrom(cipher(Cipher.ENCRYPT_MODE, kem, purpose).doFinal(secret.reveal()));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("AES key wrap failed", e);
        }
    }

    /** Empty if it was altered, or wrapped with another key or for another purpose. */
    Optional<Secret> unwrap(CertificateChain kem, Transcript purpose, ByteString wrapped) {
        try {
            return Optional.of(
                    Secret.of(cipher(Cipher.DECRYPT_MODE, kem, purpose).doFinal(wrapped.toByteArray())));
        } catch (GeneralSecurityException notOurs) {
            return Optional.empty();
        }
    }

    /** The same with any KEM key that the wallet has had. */
    Optional<Secret> unwrap(Transcript purpose, ByteString wrapped) {
        return user.wallet().kems().stream()
                .flatMap(kem -> unwrap(kem, purpose, wrapped).stream())
                .findFirst();
    }

    private Cipher cipher(int mode, CertificateChain kem, Transcript purpose) {
        try {
            Cipher cipher = Cipher.getInstance("AES/KWP/NoPadding");
            cipher.init(
                    mode,
                    new SecretKeySpec(user.keyOf(kem).encoded().derive(purpose).reveal(), "AES"));
            return cipher;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("this Java runtime lacks AES key wrap", e);
        }
    }
}
