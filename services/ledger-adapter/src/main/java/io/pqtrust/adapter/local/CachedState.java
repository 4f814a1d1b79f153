package io.pqtrust.adapter.local;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.protobuf.ByteString;
import io.pqtrust.adapter.ledger.LedgerException;
import io.pqtrust.adapter.local.LocalChain.Head;
import io.pqtrust.adapter.local.LocalChain.Range;
import io.pqtrust.adapter.local.LocalChain.StateKey;
import io.pqtrust.api.ledger.v1.LocalTransaction;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/**
 * A channel's state, cached as of one block, with optimistic concurrency control as on Fabric: a transaction stands if
 * all that it read is unchanged. Every query also returns the newest block, and one that this replica did not write
 * empties the cache. An absent key has the empty value.
 */
final class CachedState {
    /** Most of what is written is read at once or never. */
    private static final Duration UNUSED = Duration.ofMinutes(1);

    /** What the cache and a key's objects take, beside the bytes of the key and the value. */
    private static final int ENTRY_OVERHEAD_BYTES = 200;

    private static final Duration LOCK_TIMEOUT = Duration.ofSeconds(10);

    private final LocalChain chain;
    private final Cache<StateKey, ByteString> values;

    /** Held for each query, and to change the cache or its head. A read from the cache needs no lock. */
    private final ReentrantLock lock = new ReentrantLock();

    private volatile Head head = new Head(-1, ByteString.EMPTY);

    CachedState(LocalChain chain, long cacheBytes) {
        this.chain = chain;
        values = Caffeine.newBuilder()
                .executor(Runnable::run)
                .expireAfterAccess(UNUSED)
                .maximumWeight(cacheBytes)
                .weigher((StateKey key, ByteString value) ->
                        ENTRY_OVERHEAD_BYTES + key.name().length() + value.size())
                .build();
    }

    ReadSet begin() {
        return new ReadSet();
    }

    /** What one transaction has read. Those reads may span several blocks until {@link #isCurrent} has passed them. */
    final class ReadSet {
        private final Map<StateKey, ByteString> keys = new HashMap<>();
        private final Map<Range, Map<StateKey, ByteString>> ranges = new HashMap<>();
        private Head validAt = head;

        /** Whether a query has shown the newest block since the transaction began. */
        private boolean sawHead;

        /** At most one query. */
        List<ByteString> getAll(List<StateKey> wanted) {
            keys.putAll(
                    read(wanted.stream().filter(key -> !keys.containsKey(key)).toList()));
            return wanted.stream().map(keys::get).toList();
        }

        SortedMap<String, ByteString> range(Range range) {
            SortedMap<String, ByteString> entries = new TreeMap<>();
            ranges.computeIfAbsent(range, this::scan).forEach((key, value) -> entries.put(key.name(), value));
            return entries;
        }

        /** Whether the reads are those of one state, which holds every block that was committed before they began. */
        boolean isCurrent() {
            return locked(() -> {
                if (!sawHead) {
                    load(List.of());
                }
                return isUnchanged();
            });
        }

        /** Returns the new block's number, or nothing if a read is out of date. */
        OptionalLong commit(LocalTransaction transaction, Map<StateKey, ByteString> writes) {
            return locked(() -> {
                while (isUnchanged()) {
                    var appended = chain.append(head, transaction, writes);
                    if (appended.isPresent()) {
                        values.putAll(appended.get().entries());
                        head = appended.get().head();
                        return OptionalLong.of(head.number());
                    }
                    load(List.of());
                }
                return OptionalLong.empty();
            });
        }

        /** Reading again may show yet another block, so this goes on until the head stays where it is. */
        private boolean isUnchanged() {
            while (!validAt.equals(head)) {
                Head checked = head;
                if (!read(keys.keySet()).equals(keys)
                        || !ranges.entrySet().stream()
                                .allMatch(range -> scan(range.getKey()).equals(range.getValue()))) {
                    return false;
                }
                validAt = checked;
            }
            return true;
        }

        private Map<StateKey, ByteString> read(Collection<StateKey> wanted) {
            Map<StateKey, ByteString> found = new HashMap<>();
            List<StateKey> missing = new ArrayList<>();
            for (StateKey key : wanted) {
                ByteString cached = values.getIfPresent(key);
                if (cached == null) {
                    missing.add(key);
                } else {
                    found.put(key, cached);
                }
            }
            if (!missing.isEmpty()) {
                found.putAll(locked(() -> load(missing)));
            }
            return found;
        }

        private Map<StateKey, ByteString> load(List<StateKey> wanted) {
            Map<StateKey, ByteString> loaded = follow(chain.get(wanted));
            wanted.forEach(key -> loaded.putIfAbsent(key, ByteString.EMPTY));
            values.putAll(loaded);
            return loaded;
        }

        private Map<StateKey, ByteString> scan(Range range) {
            return locked(() -> follow(chain.scan(range)));
        }

        private Map<StateKey, ByteString> follow(LocalChain.Entries read) {
            if (!read.head().equals(head)) {
                values.invalidateAll();
                head = read.head();
            }
            sawHead = true;
            return read.entries();
        }
    }

    private <T> T locked(Supplier<T> action) {
        try {
            if (!lock.tryLock(LOCK_TIMEOUT.toSeconds(), TimeUnit.SECONDS)) {
                throw new LedgerException(
                        LedgerException.Stage.EVALUATE, "the local ledger's database does not answer", null);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new LedgerException(LedgerException.Stage.EVALUATE, "interrupted while waiting for the database", e);
        }
        try {
            return action.get();
        } finally {
            lock.unlock();
        }
    }
}
