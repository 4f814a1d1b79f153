package io.pqtrust.client;

import io.pqtrust.api.Arguments;
import io.pqtrust.pki.envelope.SealedEnvelope;
import java.time.Duration;

/** How to send a key. Immutable: each change gives a new value. */
public final class SendOptions {
    final String context;
    final Duration lifetime;
    final boolean forwardSecrecyRequired;

    private SendOptions(String context, Duration lifetime, boolean forwardSecrecyRequired) {
        this.context = context;
        this.lifetime = lifetime;
        this.forwardSecrecyRequired = forwardSecrecyRequired;
    }

    /**
     * An envelope that waits 30 days, and is refused with {@code no-prekey} if a recipient has no prekey of either kind.
     *
     * @param context what the key is for, in up to 1,024 bytes; it is encrypted, so only the recipients can read it
     */
    public static SendOptions of(String context) {
        Arguments.required(context, "context");
        return new SendOptions(context, SealedEnvelope.MAX_LIFETIME, true);
    }

    /** How long the envelope can be received: from 1 second to 30 days. */
    public SendOptions withLifetime(Duration lifetime) {
        Arguments.required(lifetime, "lifetime");
        if (lifetime.toSeconds() < 1 || lifetime.compareTo(SealedEnvelope.MAX_LIFETIME) > 0) {
            throw Arguments.invalid(
                    "an envelope lasts from 1 second to " + SealedEnvelope.MAX_LIFETIME.toDays() + " days");
        }
        return new SendOptions(context, lifetime, forwardSecrecyRequired);
    }

    /**
     * Sends even to a recipient who has no prekey. Whoever steals that recipient's KEM key, at any time, can then
     * recover this key from the ledger. Prekeys are still used for the recipients who have them.
     */
    public SendOptions allowingNoForwardSecrecy() {
        return new SendOptions(context, lifetime, false);
    }

    /** Sends nothing unless there is a prekey for every recipient, which is the default. */
    public SendOptions requiringForwardSecrecy() {
        return new SendOptions(context, lifetime, true);
    }

    SendOptions withContext(String context) {
        return new SendOptions(context, lifetime, forwardSecrecyRequired);
    }
}
