package io.pqtrust.client.internal.wallet;

import io.pqtrust.client.internal.FileModes;
import io.pqtrust.client.wallet.WalletStore;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Locks among all threads and processes, which the operating system releases if their process dies. */
public final class FileLocks {
    /** Closing any channel drops the whole process's lock on a file, so threads must be kept apart before they open one. */
    private static final Map<Path, Object> HOLDERS = new ConcurrentHashMap<>();

    private FileLocks() {}

    public static Optional<WalletStore.Lock> tryLock(Path directory, String name) throws IOException {
        FileModes.createDirectories(directory);
        Path file = directory.toRealPath().resolve(name);
        var holder = new Object();
        if (HOLDERS.putIfAbsent(file, holder) != null) {
            return Optional.empty();
        }
        WalletStore.Lock lock = () -> HOLDERS.remove(file, holder);
        boolean held = false;
        try {
            FileChannel channel = FileChannel.open(
                    file,
                    Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE),
                    FileModes.mode(file, "rw-------"));
            lock = () -> {
                try {
                    channel.close();
                } catch (IOException nothingWasWritten) {
                    // The descriptor is gone all the same, and its lock with it.
                }
                HOLDERS.remove(file, holder);
            };
            held = channel.tryLock() != null;
            return held ? Optional.of(lock) : Optional.empty();
        } finally {
            if (!held) {
                lock.close();
            }
        }
    }
}
