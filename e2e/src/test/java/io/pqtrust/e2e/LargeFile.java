package io.pqtrust.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.crypto.Randomness;
import io.pqtrust.devstack.Programs;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A file that is larger than the heap of the commands that handle it. */
record LargeFile(Path path) {
    /** The file and the heap, in MiB. Set these properties to 2048 and 128 for a longer run. */
    private static final int SIZE = Integer.getInteger("pqtrust.sealed.file", 96);

    private static final int HEAP = Integer.getInteger("pqtrust.sealed.heap", 64);

    static LargeFile at(Path path) throws IOException {
        byte[] end = Randomness.bytes(300_001);
        try (var large = new RandomAccessFile(path.toFile(), "rw")) {
            large.seek(((long) SIZE << 20) - end.length);
            large.write(end);
        }
        return new LargeFile(path);
    }

    /** Runs {@code seal} or {@code open} in the small heap, and as the launcher does: with the optimising compiler. */
    static ProcessResult run(Cli cli, Object... arguments) {
        List<String> command = new ArrayList<>(Programs.java(
                HEAP,
                "-XX:TieredStopAtLevel=4",
                "-Xms16m",
                "-jar",
                Programs.cli().toString()));
        Stream.of(arguments).map(String::valueOf).forEach(command::add);
        long began = System.nanoTime();
        ProcessResult result = ProcessResult.run(command, cli.environment()).exited(0);
        IO.println("%s of %d MiB took %.1f s".formatted(arguments[0], SIZE, (System.nanoTime() - began) / 1e9));
        return result;
    }

    void assertCopiedTo(Path copy) throws IOException {
        assertThat(Files.size(copy)).isGreaterThan((long) HEAP << 20);
        assertThat(Files.mismatch(path, copy)).isEqualTo(-1);
    }
}
