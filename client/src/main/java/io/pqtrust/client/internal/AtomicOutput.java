package io.pqtrust.client.internal;

import static java.util.Objects.requireNonNull;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Writes output that becomes visible only if its writer finishes. */
public final class AtomicOutput {
    /** Unfinished files, which an interrupt of the process must not leave behind either. */
    private static final Set<Path> DRAFTS = ConcurrentHashMap.newKeySet();

    static {
        Runtime.getRuntime()
                .addShutdownHook(
                        new Thread(() -> DRAFTS.forEach(draft -> draft.toFile().delete())));
    }

    public interface Writer {
        void write(Draft out) throws IOException;
    }

    /** Output that nobody sees yet. */
    public static final class Draft extends BufferedOutputStream {
        private final FileChannel channel;

        private Draft(FileChannel channel) {
            super(Channels.newOutputStream(channel));
            this.channel = channel;
        }

        /** Replaces the first bytes that were written. */
        public void overwriteStart(byte[] bytes) throws IOException {
            flush();
            for (ByteBuffer rest = ByteBuffer.wrap(bytes); rest.hasRemaining(); ) {
                channel.write(rest, rest.position());
            }
        }

        private void fill(Writer writer) throws IOException {
            writer.write(this);
            flush();
        }
    }

    private AtomicOutput() {}

    /** Writes a file with mode 0600, if the rule lets it replace what is there. A {@link StreamFile} is added to instead. */
    public static void toFile(Path file, Overwrite overwrite, Writer writer) throws IOException {
        if (StreamFile.is(file)) {
            try (OutputStream out = StreamFile.open(file)) {
                toStream(out, writer);
            }
        } else {
            toRegularFile(file, overwrite, writer, false);
        }
    }

    /** Replaces a file, which keeps its owner and group, and its mode too unless that lets anyone read it. */
    public static void revise(Path file, Overwrite overwrite, byte[] content) throws IOException {
        toRegularFile(file, overwrite, out -> out.write(content), true);
    }

    private static void toRegularFile(Path file, Overwrite overwrite, Writer writer, boolean keepAccess)
            throws IOException {
        Path target = Files.exists(file) ? file.toRealPath() : file.toAbsolutePath();
        Path directory = requireNonNull(target.getParent());
        // A temporary file has mode 0600.
        Path draft = Files.createTempFile(directory, ".pqtrust", ".tmp");
        DRAFTS.add(draft);
        try {
            try (FileChannel channel = FileChannel.open(draft, StandardOpenOption.WRITE)) {
                new Draft(channel).fill(writer);
                channel.force(true);
            }
            if (keepAccess) {
                copyAccess(target, draft);
            }
            overwrite.move(draft, target);
        } finally {
            Files.deleteIfExists(draft);
            DRAFTS.remove(draft);
        }
        sync(directory);
    }

    private static void copyAccess(Path from, Path to) throws IOException {
        PosixFileAttributeView draft = Files.getFileAttributeView(to, PosixFileAttributeView.class);
        if (draft != null) {
            PosixFileAttributes old = Files.readAttributes(from, PosixFileAttributes.class);
            draft.setGroup(old.group());
            if (!old.permissions().contains(PosixFilePermission.OTHERS_READ)) {
                draft.setPermissions(old.permissions());
            }
            draft.setOwner(old.owner());
        }
    }

    /** Makes a directory's entries durable. */
    public static void sync(Path directory) throws IOException {
        if (directory.getFileSystem().supportedFileAttributeViews().contains("posix") && Files.isReadable(directory)) {
            try (FileChannel entries = FileChannel.open(directory)) {
                entries.force(true);
            }
        }
    }

    /** Unix unlinks the spool as soon as it is open, so not even a crash leaves it. */
    public static void toStream(OutputStream out, Writer writer) throws IOException {
        try (FileChannel spool = FileChannel.open(
                Files.createTempFile("pqtrust", ".tmp"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE)) {
            new Draft(spool).fill(writer);
            Channels.newInputStream(spool.position(0)).transferTo(out);
        }
        out.flush();
    }
}
