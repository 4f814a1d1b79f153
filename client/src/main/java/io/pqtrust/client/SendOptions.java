package io.pqtrust.client;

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
     * An envelope that waits 30 days, and does without forward secrecy if a recipient has no prekey.
     *
     * @param context what the key is for, in up to 1,024 bytes; every member of the consortium can read it, for good
     */
    public static SendOptions of(String context) {
        return new SendOptions(context, SealedEnvelope.MAX_LIFETIME, false);
    }

    /** How long the envelope can be received: from 1 second to 30 days. */
    public SendOptions withLifetime(Duration lifetime) {
        if (lifetime.toSeconds() < 1 || lifetime.compareTo(SealedEnvelope.MAX_LIFETIME) > 0) {
            throw new SettingsException(
                    "an envelope lasts from 1 second to " + SealedEnvelope.MAX_LIFETIME.toDays() + " days");
        }
        return new SendOptions(context, lifetime, forwardSecrecyRequired);
    }

    /** Sends nothing, and fails with {@code no-prekey}, unless there is a prekey for every recipient. */
    public SendOptions requiringForwardSecrecy() {
        return new SendOptions(context, lifetime, true);
    }
}
