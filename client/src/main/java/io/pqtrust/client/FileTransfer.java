package io.pqtrust.client;

import static java.util.Objects.requireNonNull;

import io.pqtrust.client.internal.AtomicOutput;
import io.pqtrust.client.internal.Overwrite;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongConsumer;

/**
 * Runs a step from an input to an output, which nobody sees unless the step returns.
 *
 * @param progress is told the size of each piece that is read
 * @param replacing whether the output may replace any file
 */
record FileTransfer(LongConsumer progress, boolean replacing) {
    static final FileTransfer PLAIN = new FileTransfer(bytes -> {}, false);

    interface Step {
        void run(InputStream in, AtomicOutput.Draft out) throws IOException;
    }

    interface Call<T> {
        T run(InputStream in, AtomicOutput.Draft out) throws IOException;
    }

    void write(Path from, Path to, Step step) throws IOException {
        try (InputStream in = Files.newInputStream(from)) {
            if (Files.isRegularFile(to) && Files.isSameFile(from, to)) {
                throw new IOException("the result would replace its own input");
            }
            AtomicOutput.toFile(to, overwrite(), out -> step.run(new Counted(in, progress), out));
        }
    }

    void write(InputStream from, OutputStream to, Step step) throws IOException {
        AtomicOutput.toStream(to, out -> step.run(new Counted(from, progress), out));
    }

    <T> T call(Path from, Path to, Call<T> step) throws IOException {
        var result = new AtomicReference<T>();
        write(from, to, (in, out) -> result.set(step.run(in, out)));
        return requireNonNull(result.get());
    }

    <T> T call(InputStream from, OutputStream to, Call<T> step) throws IOException {
        var result = new AtomicReference<T>();
        write(from, to, (in, out) -> result.set(step.run(in, out)));
        return requireNonNull(result.get());
    }

    Overwrite overwrite() {
        return replacing ? Overwrite.ANYTHING : Overwrite.PUBLIC;
    }

    /** Passes on reading alone: the stream stays open, and a pipe is never asked how much it holds. */
    private static final class Counted extends InputStream {
        private final InputStream in;
        private final LongConsumer progress;

        Counted(InputStream in, LongConsumer progress) {
            this.in = in;
            this.progress = progress;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            int count = in.read(bytes, offset, length);
            progress.accept(Math.max(count, 0));
            return count;
        }
    }
}
