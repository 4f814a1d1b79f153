package io.pqtrust.client;

import org.jspecify.annotations.Nullable;

/** A service has no address, gave no usable answer in time, or said that it is unavailable or overloaded. A write may have happened. */
public final class UnreachableException extends PqTrustException {
    private static final long serialVersionUID = 1L;

    public UnreachableException(String message, @Nullable Throwable cause) {
        super("unreachable", message, cause);
    }

    /** The failure of a call whose thread was interrupted. For the SDK's own transports, not for applications. */
    public static PqTrustException interrupted(InterruptedException cause) {
        Thread.currentThread().interrupt();
        return new UnreachableException("interrupted while waiting for a service", cause).inDoubt(true);
    }
}
