package io.pqtrust.client;

import io.pqtrust.api.Arguments;
import io.pqtrust.crypto.Secret;

/**
 * The result of a {@link Handshake}, at either end.
 *
 * @param key 32 bytes that only the two users know. Protect what follows with it: anyone can relay a handshake, so it
 *     proves who holds this key, not who is at the other end of a connection
 */
public record AuthenticatedPeer(VerifiedUser user, Secret key) {
    /**
     * Encrypts and authenticates data, which the other user can decrypt. It adds 49 bytes, and does not detect replayed
     * or reordered messages.
     */
    public byte[] encrypt(byte[] data) {
        Arguments.required(data, "data");
        return DataCipher.of(key).encrypt(data);
    }

    /** Refuses whatever {@link #encrypt} did not make under this key, at either end. */
    public byte[] decrypt(byte[] encrypted) {
        Arguments.required(encrypted, "encrypted");
        return DataCipher.of(key).decrypt(encrypted);
    }
}
