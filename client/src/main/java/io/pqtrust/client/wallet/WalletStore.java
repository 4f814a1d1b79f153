package io.pqtrust.client.wallet;

import java.io.IOException;
import java.util.Collection;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;

/**
 * Where wallets are kept: {@link DirectoryWalletStore}, {@link PostgresWalletStore}, or the application's own. It holds
 * opaque entries, each named by its wallet, its kind and an id. The SDK encrypts every secret before it gets here.
 *
 * <p>A store is shared by threads, and perhaps by processes. Each entry changes in one step, a change is durable when
 * its method returns, and every later read in any process sees it. So a store must not cache, or read from a replica
 * that lags.
 *
 * <p>An id is up to 200 ASCII letters, digits and hyphens, perhaps in parts that {@code /} divides.
 */
public interface WalletStore {
    /** What an entry holds. A later release may add kinds, so keep one by its name and not by its ordinal. */
    enum Kind {
        /** The certificates and private keys. A wallet has one such entry, whose id is empty. */
        WALLET,
        ONE_TIME_PREKEY,
        FALLBACK_PREKEY,
        /** A note that this store replaced prekeys which it did not hold, by which a copy of the wallet is noticed. */
        PREKEY_REPLACEMENT,
        RECEIVED_KEY,
        VAULT_KEY,
        SPENT_CREDENTIAL
    }

    /** A lock that is held until it is closed. */
    interface Lock extends AutoCloseable {
        @Override
        void close();
    }

    Optional<byte[]> read(String wallet, Kind kind, String id) throws IOException;

    /** The entries whose ids start with the prefix, by id. */
    SortedMap<String, byte[]> list(String wallet, Kind kind, String prefix) throws IOException;

    /** Stores an entry unless it exists, and says whether it did. Of calls that race, exactly one does. */
    boolean create(String wallet, Kind kind, String id, byte[] content) throws IOException;

    /** Stores entries by id, whether or not they exist. After a failure, any of them may have been stored. */
    void put(String wallet, Kind kind, Map<String, byte[]> entries) throws IOException;

    /**
     * Changes an entry if it still holds what is expected, and says whether it did. The caller holds a lock, and this
     * stops one whose lock has lapsed from undoing the next holder's work.
     */
    boolean replace(String wallet, Kind kind, String id, byte[] expected, byte[] content) throws IOException;

    /** Deletes those of the entries that exist, as thoroughly as the medium allows: forward secrecy rests on this. */
    void delete(String wallet, Kind kind, Collection<String> ids) throws IOException;

    /**
     * Takes the lock on a wallet's entries of one kind, unless anyone holds it, even this thread. It keeps out only
     * others who ask for it, and must come free soon after its holder's process dies.
     */
    Optional<Lock> tryLock(String wallet, Kind kind) throws IOException;

    /** Where an entry is or would be, for a message. */
    default String locationOf(String wallet, Kind kind, String id) {
        String entry = kind.name().toLowerCase(Locale.ROOT).replace('_', ' ') + " " + id;
        return "the " + entry.strip() + " of " + wallet + " in " + this;
    }
}
