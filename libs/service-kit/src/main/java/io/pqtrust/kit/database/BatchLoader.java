package io.pqtrust.kit.database;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Lets concurrent reads by key share one query, which starts only after each of them has asked. It remembers nothing. */
public final class BatchLoader<K, V> {
    private final Function<Set<K>, Map<K, V>> query;
    private final Coalescer<K, Map<K, V>> batches;

    /** @param query leaves out the keys that it does not find */
    public BatchLoader(Function<Set<K>, Map<K, V>> query) {
        this.query = query;
        batches = new Coalescer<>(keys -> query.apply(Set.copyOf(keys)));
    }

    /** A transaction reads by itself, since it alone sees its writes. */
    public Optional<V> load(K key) {
        Map<K, V> found = TransactionSynchronizationManager.isActualTransactionActive()
                ? query.apply(Set.of(key))
                : batches.join(key);
        return Optional.ofNullable(found.get(key));
    }
}
