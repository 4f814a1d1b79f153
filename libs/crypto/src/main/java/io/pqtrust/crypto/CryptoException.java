package io.pqtrust.crypto;

import org.jspecify.annotations.Nullable;

/** Input that no cryptographic operation can be run on. The message is fit to show to whoever supplied it. */
public abstract class CryptoException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    CryptoException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
