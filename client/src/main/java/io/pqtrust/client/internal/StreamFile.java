package io.pqtrust.client.internal;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.AccessMode;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Output that is added to and never replaced: a pipe, a device, or an open descriptor such as {@code /dev/stdout}, even
 * if the shell has put a regular file behind it.
 */
public final class StreamFile {
    private static final Pattern DESCRIPTORS = Pattern.compile("/dev/fd|/proc/\\d+(/task/\\d+)?/fd");

    /** As many as Linux follows. */
    private static final int MAX_LINKS = 40;

    private StreamFile() {}

    public static boolean is(Path file) throws IOException {
        return (Files.exists(file) && !Files.isRegularFile(file))
                || descriptor(file).isPresent();
    }

    /** Linux opens a descriptor's file afresh, so a mistyped number could otherwise add to one that the JVM is reading. */
    public static void requireWritable(Path stream) throws IOException {
        stream.getFileSystem().provider().checkAccess(stream, AccessMode.WRITE);
        Optional<Path> descriptor = descriptor(stream);
        if (descriptor.isPresent()
                && !Files.getPosixFilePermissions(descriptor.get(), LinkOption.NOFOLLOW_LINKS)
                        .contains(PosixFilePermission.OWNER_WRITE)) {
            throw new IOException("that descriptor is not open for writing");
        }
    }

    public static OutputStream open(Path stream) throws IOException {
        requireWritable(stream);
        return Files.newOutputStream(stream, StandardOpenOption.WRITE, StandardOpenOption.APPEND);
    }

    /** Follows links one at a time, since the real path no longer shows that it was reached through a descriptor. */
    private static Optional<Path> descriptor(Path file) throws IOException {
        Path step = file.toAbsolutePath();
        for (int links = 0; links <= MAX_LINKS; links++) {
            Path directory = step.getParent();
            if (directory == null || !Files.isDirectory(directory)) {
                break;
            }
            if (DESCRIPTORS.matcher(directory.toRealPath().toString()).matches()) {
                return Optional.of(step);
            }
            if (!Files.isSymbolicLink(step)) {
                break;
            }
            step = directory.resolve(Files.readSymbolicLink(step));
        }
        return Optional.empty();
    }
}
