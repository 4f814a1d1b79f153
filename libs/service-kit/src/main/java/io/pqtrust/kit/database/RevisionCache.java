package io.pqtrust.kit.database;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Values read from the database, kept for as long as their subject's revision stands. See {@link Revisions}. */
public final class RevisionCache<K, V> {
    /** Callers choose some of the keys, so a memo that is full starts again. */
    static final int MAX_ENTRIES = 20_000;

    private record Kept<K, V>(String revision, Map<K, V> values) {}

    private final Supplier<Optional<String>> revision;
    private volatile @Nullable Kept<K, V> kept;

    RevisionCache(Supplier<Optional<String>> revision) {
        this.revision = revision;
    }

    /** What {@code read} gives for the key. If it throws, nothing is kept. */
    public V get(K key, Function<K, V> read) {
        Map<K, V> values = values();
        V value = values.get(key);
        if (value == null) {
            value = read.apply(key);
            values.put(key, value);
        }
        return value;
    }

    /** What is remembered now. Only what is read after this returns may be added, since that is no older than its revision. */
    public Map<K, V> values() {
        Optional<String> now = revision.get();
        if (now.isEmpty()) {
            return new HashMap<>();
        }
        Kept<K, V> known = kept;
        if (known == null
                || !known.revision().equals(now.get())
                || known.values().size() >= MAX_ENTRIES) {
            known = new Kept<>(now.get(), new ConcurrentHashMap<>());
            kept = known;
        }
        return known.values();
    }
}
