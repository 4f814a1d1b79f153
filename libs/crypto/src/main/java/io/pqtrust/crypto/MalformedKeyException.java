package io.pqtrust.crypto;

import io.pqtrust.api.ProblemCode;

/** A key or a ciphertext that is not what its algorithm defines. */
public final class MalformedKeyException extends CryptoException {
    private static final long serialVersionUID = 1L;

    public MalformedKeyException(String message) {
        super(ProblemCode.MALFORMED_KEY, message, null);
    }

    public MalformedKeyException(String message, Throwable cause) {
        super(ProblemCode.MALFORMED_KEY, message, cause);
    }
}
