package io.pqtrust.adapter.ledger;

import org.jspecify.annotations.Nullable;

/** The ledger could not be used. Trying again later is safe, since the contracts recognise a repeat. */
public final class LedgerException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Where a call failed. */
    public enum Stage {
        EVALUATE,
        ENDORSE,
        SUBMIT,
        COMMIT_STATUS,
        CONFLICT,
        INVALID,
        PIN,
        BLOCKS
    }

    private final Stage stage;

    public LedgerException(Stage stage, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.stage = stage;
    }

    public Stage stage() {
        return stage;
    }
}
