package io.pqtrust.pki.envelope;

import io.pqtrust.crypto.PublicKey;

/** The public half of a one-time KEM key. */
public record Prekey(PrekeyId id, PublicKey key) {}
