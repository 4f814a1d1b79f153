package io.pqtrust.crypto;

import io.pqtrust.api.ProblemCode;

/** An algorithm that is unknown, or that cannot do what was asked of it. */
public final class UnsupportedAlgorithmException extends CryptoException {
    private static final long serialVersionUID = 1L;

    public UnsupportedAlgorithmException(String message) {
        super(ProblemCode.UNSUPPORTED_ALGORITHM, message, null);
    }
}
