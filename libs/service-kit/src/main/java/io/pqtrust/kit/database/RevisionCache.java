package io.pqtrust.kit.database;

import com.github.benmanes.caffeine.cache.Caffeine;
import io.pqtrust.kit.call.CallContext;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Values read from the database, cached until their subject's revision changes. See {@link Revisions}. */
public final class RevisionCache<K, V> {
    /** Callers choose some of the keys, so the size needs a bound. */
    private static final int MAX_ENTRIES = 20_000;

    private record Generation<K, V>(String revision, Map<K, V> values) {}

    private final Function<CallContext, Optional<String>> revision;
    private volatile @Nullable Generation<K, V> generation;

    RevisionCache(Function<CallContext, Optional<String>> revision) {
        this.revision = revision;
    }

    /** What {@code read} gives for the key. It runs under no lock, so it may use this cache. If it throws, nothing is kept. */
    public V get(K key, Function<K, V> read, CallContext call) {
        Map<K, V> values = values(call);
        V value = values.get(key);
        if (value == null) {
            value = read.apply(key);
            values.put(key, value);
        }
        return value;
    }

    /** What is cached now. Only what is read after this returns may be added, since that is no older than its revision. */
    public Map<K, V> values(CallContext call) {
        Optional<String> now = revision.apply(call);
        if (now.isEmpty()) {
            return new HashMap<>();
        }
        Generation<K, V> known = generation;
        if (known == null || !known.revision().equals(now.get())) {
            known = new Generation<>(
                    now.get(),
                    Caffeine.newBuilder()
                            .maximumSize(MAX_ENTRIES)
                            .executor(Runnable::run)
                            .<K, V>build()
                            .asMap());
            generation = known;
        }
        return known.values();
    }
}
