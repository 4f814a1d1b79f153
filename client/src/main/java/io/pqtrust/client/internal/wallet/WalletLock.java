package io.pqtrust.client.internal.wallet;

import io.pqtrust.client.WalletException;
import io.pqtrust.client.WalletException.Reason;
import io.pqtrust.client.internal.FileModes;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Allows one writer of a wallet at a time, among all threads and processes. The lock is released if its process dies.
 */
public final class WalletLock {
    /** Closing any channel drops the whole process's lock on a file, so threads must be kept apart before they open one. */
    private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

    private WalletLock() {}

    public static <T> T withLock(WalletFile wallet, Supplier<T> work) {
        try {
            Path locks = wallet.directory().resolve(".locks");
            FileModes.createDirectories(locks);
            Path file = locks.toRealPath().resolve(wallet.name());
            if (!HELD.add(file)) {
                throw busy(wallet);
            }
            try (FileChannel channel = FileChannel.open(
                    file,
                    Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE),
                    FileModes.mode(file, "rw-------"))) {
                if (channel.tryLock() == null) {
                    throw busy(wallet);
                }
                return work.get();
            } finally {
                HELD.remove(file);
            }
        } catch (IOException e) {
            throw wallet.unwritable(e);
        }
    }

    private static WalletException busy(WalletFile wallet) {
        return new WalletException(
                Reason.BUSY,
                "another enrolment, renewal or change of password of " + wallet.name() + " is running; wait for it");
    }
}
