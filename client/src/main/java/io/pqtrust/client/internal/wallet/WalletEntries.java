package io.pqtrust.client.internal.wallet;

import io.pqtrust.api.Formats;
import io.pqtrust.client.WalletException;
import io.pqtrust.client.WalletException.Reason;
import io.pqtrust.client.internal.FileFailures;
import io.pqtrust.client.wallet.WalletStore;
import io.pqtrust.client.wallet.WalletStore.Kind;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;

/** One wallet's entries of one kind. The methods are {@link WalletStore}'s, and fail with a {@link WalletException}. */
public record WalletEntries(WalletStore store, String wallet, Kind kind) {
    private interface Access<T> {
        T run() throws IOException;
    }

    public Optional<byte[]> read(String id) {
        return reading(id, () -> store.read(wallet, kind, id));
    }

    public SortedMap<String, byte[]> list(String prefix) {
        return reading("", () -> store.list(wallet, kind, prefix));
    }

    public boolean create(String id, byte[] content) {
        return writing(id, () -> store.create(wallet, kind, id, content));
    }

    public void put(String id, byte[] content) {
        put(Map.of(id, content));
    }

    public void put(Map<String, byte[]> entries) {
        entries.keySet().stream()
                .findFirst()
                .ifPresent(first -> writing(first, () -> {
                    store.put(wallet, kind, entries);
                    return true;
                }));
    }

    public boolean replace(String id, byte[] expected, byte[] content) {
        return writing(id, () -> store.replace(wallet, kind, id, expected, content));
    }

    public void delete(String id) {
        delete(List.of(id));
    }

    public void delete(Collection<String> ids) {
        ids.stream()
                .findFirst()
                .ifPresent(first -> writing(first, () -> {
                    store.delete(wallet, kind, ids);
                    return true;
                }));
    }

    public Optional<WalletStore.Lock> tryLock() {
        return writing("", () -> store.tryLock(wallet, kind));
    }

    /** For a message. */
    public String locationOf(String id) {
        return store.locationOf(wallet, kind, id);
    }

    /** Refuses an entry that a later release wrote. */
    public void requireKnown(String id, int version, int known) {
        if (Formats.isLater(version, known)) {
            throw new WalletException(Reason.UNREADABLE, Formats.later(locationOf(id), version, known));
        }
    }

    private <T> T reading(String id, Access<T> access) {
        try {
            return access.run();
        } catch (IOException e) {
            throw new WalletException(
                    Reason.UNREADABLE, "cannot read " + locationOf(id) + ": " + FileFailures.reason(e), e);
        }
    }

    private <T> T writing(String id, Access<T> access) {
        try {
            return access.run();
        } catch (IOException e) {
            throw new WalletException(
                    Reason.UNWRITABLE, "cannot write " + locationOf(id) + ": " + FileFailures.reason(e), e);
        }
    }
}
