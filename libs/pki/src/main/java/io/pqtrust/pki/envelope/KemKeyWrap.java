package io.pqtrust.pki.envelope;

import com.google.protobuf.ByteString;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.Transcript;
import java.security.GeneralSecurityException;
import java.util.Optional;
import javax.crypto.Cipher;
import javax.crypto.spec.SecretKeySpec;

/** Keeps a secret for the holder of a KEM key: AES key wrap with padding (RFC 5649), under a key derived from that one. */
public final class KemKeyWrap {
    private final Secret wrappingKey;

    public KemKeyWrap(PrivateKey kemKey, Transcript purpose) {
        this(kemKey.encoded(), purpose);
    }

    /** Under the secret of one encapsulation to that key. */
    public KemKeyWrap(Secret encapsulated, Transcript purpose) {
        wrappingKey = encapsulated.derive(purpose);
    }

    /** For the private half of a fallback prekey that kex-service makes for a hosted user. */
    public static KemKeyWrap ofHostedPrekey(PrivateKey kemKey, PrekeyId id) {
        return new KemKeyWrap(
                kemKey, Transcript.of("hosted prekey").add(id.bytes().toByteArray()));
    }

    public ByteString wrap(Secret secret) {
        try {
            return ByteString.copyFrom(cipher(Cipher.ENCRYPT_MODE).doFinal(secret.reveal()));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("AES key wrap failed", e);
        }
    }

    /** Empty if it was altered, or wrapped with another key or for another purpose. */
    public Optional<Secret> unwrap(ByteString wrapped) {
        try {
            return Optional.of(Secret.of(cipher(Cipher.DECRYPT_MODE).doFinal(wrapped.toByteArray())));
        } catch (GeneralSecurityException notOurs) {
            return Optional.empty();
        }
    }

    private Cipher cipher(int mode) {
        try {
            Cipher cipher = Cipher.getInstance("AES/KWP/NoPadding");
            cipher.init(mode, new SecretKeySpec(wrappingKey.reveal(), "AES"));
            return cipher;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("this Java runtime lacks AES key wrap", e);
        }
    }
}
