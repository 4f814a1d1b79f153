package io.pqtrust.client;

import static java.util.Objects.requireNonNull;

import io.pqtrust.client.internal.StreamFile;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Output that nobody gets unless its writer finishes. */
final class Withheld {
    /** Unfinished files, which an interrupt of the process must not leave behind either. */
    private static final Set<Path> DRAFTS = ConcurrentHashMap.newKeySet();

    static {
        Runtime.getRuntime()
                .addShutdownHook(
                        new Thread(() -> DRAFTS.forEach(draft -> draft.toFile().delete())));
    }

    interface Writer {
        void write(OutputStream out) throws IOException;
    }

    private Withheld() {}

    /** Creates or replaces a file, with mode 0600. A {@link StreamFile} is added to instead. */
    static void toFile(Path file, Writer writer) throws IOException {
        if (StreamFile.is(file)) {
            try (OutputStream out = StreamFile.open(file)) {
                toStream(out, writer);
            }
            return;
        }
        Path target = Files.exists(file) ? file.toRealPath() : file.toAbsolutePath();
        Path directory = requireNonNull(target.getParent());
        Path draft = Files.createTempFile(directory, ".pqtrust", ".tmp", PrivateFile.mode(directory, "rw-------"));
        DRAFTS.add(draft);
        try {
            try (FileChannel channel = FileChannel.open(draft, StandardOpenOption.WRITE)) {
                writer.write(Channels.newOutputStream(channel));
                channel.force(true);
            }
            Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
            PrivateFile.sync(directory);
        } finally {
            Files.deleteIfExists(draft);
            DRAFTS.remove(draft);
        }
    }

    /** Unix unlinks the spool as soon as it is open, so not even a crash leaves it. */
    static void toStream(OutputStream out, Writer writer) throws IOException {
        try (FileChannel spool = FileChannel.open(
                Files.createTempFile("pqtrust", ".tmp"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE)) {
            writer.write(Channels.newOutputStream(spool));
            Channels.newInputStream(spool.position(0)).transferTo(out);
        }
        out.flush();
    }
}
