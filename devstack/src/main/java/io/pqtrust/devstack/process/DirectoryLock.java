package io.pqtrust.devstack.process;

import io.pqtrust.devstack.DevStackException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** Keeps a second supervisor out of a directory. The kernel releases the lock however its holder ends. */
final class DirectoryLock implements AutoCloseable {
    // Closing any descriptor of a file drops the whole process's lock on it, so this JVM must not open one twice.
    private static final Map<Path, DirectoryLock> HELD = new HashMap<>();

    private final Path path;
    private final RandomAccessFile file;

    private DirectoryLock(Path path, RandomAccessFile file) {
        this.path = path;
        this.file = file;
    }

    static DirectoryLock take(Path dir) {
        synchronized (HELD) {
            try {
                Path path = dir.toRealPath().resolve("lock");
                if (HELD.containsKey(path)) {
                    throw inUse(dir, Long.toString(ProcessHandle.current().pid()));
                }
                DirectoryLock lock = new DirectoryLock(path, openLocked(dir, path));
                HELD.put(path, lock);
                return lock;
            } catch (IOException e) {
                throw new DevStackException("cannot lock " + dir + ": " + e, e);
            }
        }
    }

    private static RandomAccessFile openLocked(Path dir, Path path) throws IOException {
        RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw");
        try {
            if (file.getChannel().tryLock() == null) {
                throw inUse(dir, String.valueOf(file.readLine()));
            }
            file.setLength(0);
            file.writeBytes(ProcessHandle.current().pid() + "\n");
            return file;
        } catch (IOException | RuntimeException e) {
            file.close();
            throw e;
        }
    }

    private static DevStackException inUse(Path dir, String holder) {
        String process = holder.matches("\\d+") ? " (process " + holder + ")" : "";
        return new DevStackException(dir + " is in use by a stack that is already running" + process
                + "; stop that one, or choose another directory with --dir");
    }

    @Override
    public void close() {
        synchronized (HELD) {
            HELD.remove(path, this);
            try {
                file.close();
            } catch (IOException e) {
                throw new DevStackException("cannot unlock " + path + ": " + e, e);
            }
        }
    }
}
