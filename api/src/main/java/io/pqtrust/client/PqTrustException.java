package io.pqtrust.client;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Every failure that the SDK reports. The message names the cause and holds no secret, but may quote a service. */
public abstract sealed class PqTrustException extends RuntimeException
        permits NotAnchoredException, RefusedException, SettingsException, UnreachableException, WalletException {
    private static final long serialVersionUID = 1L;

    private final String code;
    private boolean inDoubt;
    private Duration retryAfter = Duration.ZERO;

    PqTrustException(String code, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.code = code;
    }

    /** A stable name for the cause, such as {@code certificate-revoked}. A later service may send new ones. */
    public String code() {
        return code;
    }

    /** Whether a service may have acted on the request that failed. */
    public boolean isInDoubt() {
        return inDoubt;
    }

    /** Notes whether a service may have acted. For the SDK's own transports, not for applications. */
    public PqTrustException inDoubt(boolean mayHaveActed) {
        inDoubt |= mayHaveActed;
        return this;
    }

    /** How long the service asked the client to wait before it tries again. */
    public Duration retryAfter() {
        return retryAfter;
    }

    /** Takes a Retry-After header, of which only a number of seconds counts. For the SDK's own transports, not for applications. */
    public PqTrustException retryAfter(@Nullable String header) {
        if (header != null && header.matches("[0-9]{1,6}")) {
            retryAfter = Duration.ofSeconds(Long.parseLong(header));
        }
        return this;
    }
}
