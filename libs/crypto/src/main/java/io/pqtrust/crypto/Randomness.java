package io.pqtrust.crypto;

import java.security.SecureRandom;

/** The one source of random bytes. */
public final class Randomness {
    public static final SecureRandom SOURCE = new SecureRandom();

    private Randomness() {}

    public static byte[] bytes(int count) {
        byte[] bytes = new byte[count];
        SOURCE.nextBytes(bytes);
        return bytes;
    }
}
