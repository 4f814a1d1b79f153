package io.pqtrust.pki.chain;

import java.util.UUID;

/** Names a user across renewals. Any CA can copy a user id, so one counts only within its root's organisation. */
public record Person(String organisation, UUID userId) {
    public static Person of(Chain identity) {
        return new Person(
                identity.root().organisation(),
                identity.requireIdentity().certificate().userId().orElseThrow());
    }

    @Override
    public String toString() {
        return organisation + "/" + userId;
    }
}
