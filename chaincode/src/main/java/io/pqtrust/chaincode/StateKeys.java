package io.pqtrust.chaincode;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import io.pqtrust.crypto.Sha256;
import java.util.Base64;

/** Shortens keys and names, since a Fabric block lists every key that a transaction reads or writes. */
final class StateKeys {
    private static final int HASH_BYTES = 24;

    private StateKeys() {}

    /** The key up to its first slash, and then a hash of all of it in 32 characters. */
    static String hashed(String key) {
        return key.substring(0, key.indexOf('/') + 1)
                + Base64.getUrlEncoder().encodeToString(hash(key).toByteArray());
    }

    static ByteString hash(String name) {
        return ByteString.copyFrom(Sha256.of(name.getBytes(UTF_8)), 0, HASH_BYTES);
    }
}
