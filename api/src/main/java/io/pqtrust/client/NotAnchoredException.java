package io.pqtrust.client;

import org.jspecify.annotations.Nullable;

/** A service accepted a record, but it was not seen on the ledger in time. It may still get there. */
public final class NotAnchoredException extends PqTrustException {
    private static final long serialVersionUID = 1L;

    private final String id;

    public NotAnchoredException(String id, String message, @Nullable Throwable cause) {
        super("not-anchored", message, cause);
        this.id = id;
    }

    /** The certificate's serial, or the id of the envelope, the attestation or the vault record. */
    public String id() {
        return id;
    }
}
