package io.pqtrust.crypto;

import org.jspecify.annotations.Nullable;

/** A key or a ciphertext that is not what its algorithm defines. */
public final class MalformedKeyException extends CryptoException {
    private static final long serialVersionUID = 1L;

    public MalformedKeyException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
