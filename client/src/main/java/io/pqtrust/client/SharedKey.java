package io.pqtrust.client;

import io.pqtrust.api.v1.Anchor;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.Transcript;
import io.pqtrust.pki.envelope.EnvelopeId;
import java.time.Instant;
import java.util.HexFormat;

/**
 * The result of an exchange, at either end.
 *
 * @param key 32 bytes that only the sender and the recipient know
 * @param peer the recipient of a key that was sent, or the sender of one that was received
 * @param context what the sender says the key is for
 * @param time when the sender says it sealed the envelope
 * @param anchor where kex-service says the envelope is on the ledger
 */
public record SharedKey(EnvelopeId id, Secret key, VerifiedUser peer, String context, Instant time, Anchor anchor) {
    private static final int FINGERPRINT_BYTES = 16;

    /** Hex digits by which two people can compare keys without giving them away. */
    public String fingerprint() {
        return HexFormat.of().formatHex(key.mac(Transcript.of("key fingerprint").bytes()), 0, FINGERPRINT_BYTES);
    }
}
