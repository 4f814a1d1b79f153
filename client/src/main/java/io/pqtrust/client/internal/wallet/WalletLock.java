package io.pqtrust.client.internal.wallet;

import io.pqtrust.client.wallet.WalletStore;
import java.util.function.Supplier;

/** Allows one writer of a wallet at a time, among all threads and processes. */
public final class WalletLock {
    private WalletLock() {}

    public static <T> T withLock(WalletFile wallet, Supplier<T> work) {
        WalletStore.Lock lock =
                wallet.entries(WalletStore.Kind.WALLET).tryLock().orElseThrow(wallet::busy);
        try (lock) {
            return work.get();
        }
    }
}
