package io.pqtrust.chaincode;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pqtrust.crypto.Sha256;
import java.util.Arrays;
import java.util.Base64;

/** Shortens keys, since a Fabric block lists every key that a transaction reads or writes. */
final class StateKeys {
    private static final int HASH_BYTES = 24;

    private StateKeys() {}

    /** The key up to its first slash, and then a hash of all of it in 32 characters. */
    static String hashed(String key) {
        byte[] hash = Arrays.copyOf(Sha256.of(key.getBytes(UTF_8)), HASH_BYTES);
        return key.substring(0, key.indexOf('/') + 1) + Base64.getUrlEncoder().encodeToString(hash);
    }
}
