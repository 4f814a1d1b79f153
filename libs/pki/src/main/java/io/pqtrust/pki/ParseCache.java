package io.pqtrust.pki;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.protobuf.ByteString;
import io.pqtrust.crypto.Sha256;
import java.util.function.Function;

/** Immutable values by the hash of the bytes that they were parsed from. The least recently used are dropped. */
public final class ParseCache<T> {
    private record Key(ByteString hash, int length) {}

    private final Cache<Key, T> values;

    /** @param heapShare how many such caches would fill the heap */
    public ParseCache(int heapShare) {
        values = CacheBuilder.newBuilder()
                .maximumWeight(Math.min(Runtime.getRuntime().maxMemory(), 1L << 30) / heapShare)
                // A parsed value holds about three copies of its bytes. Soft references cover one that holds far more.
                .<Key, T>weigher((key, value) -> 3 * key.length() + 4096)
                .softValues()
                .build();
    }

    public T parse(byte[] encoded, Function<byte[], T> parser) {
        var key = new Key(ByteString.copyFrom(Sha256.of(encoded)), encoded.length);
        T value = values.getIfPresent(key);
        if (value == null) {
            value = parser.apply(encoded);
            values.put(key, value);
        }
        return value;
    }
}
