package io.pqtrust.client;

import java.time.Instant;

/** A short-lived bearer token that stands for a user. It is never printed. */
public record LoginToken(String value, Instant expiresAt) {
    @Override
    public String toString() {
        return "token until " + expiresAt;
    }
}
