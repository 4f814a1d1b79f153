package io.pqtrust.client.internal.wallet;

import io.pqtrust.client.wallet.WalletStore.Kind;
import io.pqtrust.client.wallet.v1.StoredWallet;
import java.util.EnumSet;
import java.util.SortedMap;

/**
 * Moves a wallet between stores, by steps that can be repeated. The target has no wallet to use until the source has no
 * other entry left, so a repeat cannot bring back a key that the target has deleted.
 */
public record WalletMove(WalletFile from, WalletFile to) {
    public void run() {
        WalletLock.withLock(from, () -> WalletLock.withLock(to, this::move));
    }

    private WalletFile move() {
        if (!from.exists() && to.exists()) {
            return to;
        }
        StoredWallet stored = from.read();
        to.requireStorable(stored);
        boolean arrived = to.exists();
        if (arrived && !to.read().equals(stored)) {
            throw to.alreadyExists();
        }
        for (Kind kind : EnumSet.complementOf(EnumSet.of(Kind.WALLET))) {
            SortedMap<String, byte[]> entries = from.entries(kind).list("");
            // That note is about the store that it is in.
            if (kind != Kind.PREKEY_REPLACEMENT) {
                to.entries(kind).put(entries);
            }
            from.entries(kind).delete(entries.keySet());
        }
        if (!arrived) {
            // Byte for byte, with any field that a later release added.
            to.create(from.bytes());
        }
        from.delete();
        return to;
    }
}
