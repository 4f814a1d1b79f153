package io.pqtrust.client.audit;

import java.util.Locale;

/**
 * Something that an audit found wrong.
 *
 * @param subject what it concerns, such as {@code certificate 3fa1}, {@code status 2 of certificate 3fa1} or {@code block 7}
 */
public record Discrepancy(Kind kind, String subject, String detail) {
    /** How the two sides differ. */
    public enum Kind {
        /** In the database, and neither on the ledger nor on its way there. */
        INSERTED,
        /** In both, but not the same. */
        ALTERED,
        /** On the ledger, and not in the database. */
        DELETED,
        /** A hash chain does not hold. */
        BROKEN;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    @Override
    public String toString() {
        return kind + ": " + subject + " " + detail;
    }
}
