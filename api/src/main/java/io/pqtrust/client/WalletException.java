package io.pqtrust.client;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A wallet could not be found, read, unlocked or written. */
public final class WalletException extends PqTrustException {
    private static final long serialVersionUID = 1L;

    /** Why. The {@link #code} is {@code wallet-} and this, such as {@code wallet-not-found}. */
    public enum Reason {
        NOT_FOUND,
        EXISTS,
        /** Its enrolment was interrupted, and must be run again. */
        UNFINISHED,
        /** Another thread or process is changing it. */
        BUSY,
        PASSWORD_NEEDED,
        WRONG_PASSWORD,
        UNREADABLE,
        UNWRITABLE,
        /** Another copy of it is in use, and the prekeys on offer are that one's. */
        COPIED
    }

    private final Reason reason;

    public WalletException(Reason reason, String message) {
        this(reason, message, null);
    }

    public WalletException(Reason reason, String message, @Nullable Throwable cause) {
        super("wallet-" + reason.name().toLowerCase(Locale.ROOT).replace('_', '-'), message, cause);
        this.reason = reason;
    }

    public Reason reason() {
        return reason;
    }
}
