package io.pqtrust.pki.chain;

import java.util.UUID;

/** Names a user across renewals. Any CA can copy a user id, so one counts only within its root's organisation. */
public record Person(String organisation, UUID userId) {
    public static Person of(Chain identity) {
        return new Person(
                identity.root().organisation(),
                identity.requireIdentity().certificate().userId().orElseThrow());
    }

    /** Reads what {@link #toString} wrote. */
    public static Person parse(String text) {
        int slash = text.lastIndexOf('/');
        return new Person(text.substring(0, slash), UUID.fromString(text.substring(slash + 1)));
    }

    @Override
    public String toString() {
        return organisation + "/" + userId;
    }
}
