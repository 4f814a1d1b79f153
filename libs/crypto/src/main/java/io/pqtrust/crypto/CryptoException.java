package io.pqtrust.crypto;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.client.RefusedException;
import org.jspecify.annotations.Nullable;

/** Input that no cryptographic operation can be run on. The message is fit to show to whoever supplied it. */
public abstract class CryptoException extends RefusedException {
    private static final long serialVersionUID = 1L;

    CryptoException(ProblemCode code, String message, @Nullable Throwable cause) {
        super(code.text(), message, cause);
    }
}
