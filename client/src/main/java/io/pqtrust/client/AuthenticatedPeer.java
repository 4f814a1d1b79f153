package io.pqtrust.client;

import io.pqtrust.crypto.Secret;

/**
 * The result of a {@link Handshake}, at either end.
 *
 * @param key 32 bytes that only the two users know. Protect what follows with it: anyone can relay a handshake, so it
 *     proves who holds this key, not who is at the other end of a connection
 */
public record AuthenticatedPeer(VerifiedUser user, Secret key) {}
