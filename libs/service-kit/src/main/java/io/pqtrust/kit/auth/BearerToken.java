package io.pqtrust.kit.auth;

import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.Transcript;
import java.util.Base64;

/** A bearer token. Only its hash is stored, and a plain hash will do because a token is long and random. */
public final class BearerToken {
    private final String text;

    public BearerToken(String text) {
        this.text = text;
    }

    /** The prefix lets people and secret scanners tell what a token is. */
    public static BearerToken random(String prefix) {
        return new BearerToken(
                prefix + Base64.getUrlEncoder().withoutPadding().encodeToString(Randomness.bytes(Secret.KEY_BYTES)));
    }

    public String reveal() {
        return text;
    }

    public byte[] hash() {
        return Transcript.of("token").add(text).hash();
    }

    @Override
    public String toString() {
        return "BearerToken";
    }
}
