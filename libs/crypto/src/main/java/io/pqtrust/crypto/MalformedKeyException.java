package io.pqtrust.crypto;

/** A key or a ciphertext that is not what its algorithm defines. */
public final class MalformedKeyException extends CryptoException {
    private static final long serialVersionUID = 1L;

    public MalformedKeyException(String message) {
        super(message, null);
    }

    public MalformedKeyException(String message, Throwable cause) {
        super(message, cause);
    }
}
