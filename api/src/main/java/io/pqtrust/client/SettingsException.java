package io.pqtrust.client;

import org.jspecify.annotations.Nullable;

/** A setting is missing, malformed or unsafe. The request that needed it was not sent. */
public final class SettingsException extends PqTrustException {
    private static final long serialVersionUID = 1L;

    public SettingsException(String message) {
        this(message, null);
    }

    public SettingsException(String message, @Nullable Throwable cause) {
        super("invalid-settings", message, cause);
    }
}
