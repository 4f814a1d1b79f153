package io.pqtrust.fuzz;

import io.pqtrust.crypto.Sha256;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/**
 * What Jazzer calls. An input's first byte picks a target. If its second is 0, the rest goes to the target as it is.
 * Otherwise the second picks a seed, and the rest is {@link Edits} to it.
 */
public final class Fuzzer {

    private static final int SCRIPTS_PER_SEED = 8;
    private static final List<Run> RUNS = new ArrayList<>();

    private static final class Run {
        final Target target;
        final List<Tree> seeds;
        long inputs;
        long accepted;
        long nanos;

        Run(Target target) {
            this.target = target;
            seeds = target.seeds().stream().map(Tree::of).toList();
        }
    }

    private Fuzzer() {}

    /** Jazzer reads the corpus only after this has put the seeds there. */
    public static void fuzzerInitialize() throws IOException {
        String wanted = System.getProperty("fuzz.targets", "").strip();
        (wanted.isEmpty()
                        ? Targets.ALL.stream()
                        : Stream.of(wanted.split(" +", -1)).map(Targets::named))
                .map(Run::new)
                .forEachOrdered(RUNS::add);
        Path corpus = Files.createDirectories(Path.of(System.getProperty("fuzz.corpus")));
        var random = new Random(0);
        for (int index = 0; index < RUNS.size(); index++) {
            List<byte[]> seeds = RUNS.get(index).target.seeds();
            for (int seed = 0; seed < seeds.size(); seed++) {

                for (int count = 0; count < SCRIPTS_PER_SEED; count++) {
                    byte[] script = new byte[count == 0 ? 0 : 4];
                    random.nextBytes(script);
                    save(corpus, index, seed + 1, script);
                }
            }
        }
    }

    public static void fuzzerTestOneInput(byte[] input) {
        if (input.length < 2) {
            return;
        }
        Run run = RUNS.get(Byte.toUnsignedInt(input[0]) % RUNS.size());
        int seed = Byte.toUnsignedInt(input[1]);
        byte[] bytes = seed == 0
                ? Arrays.copyOfRange(input, 2, input.length)
                : Edits.apply(
                        run.seeds.get((seed - 1) % run.seeds.size()), ByteBuffer.wrap(input, 2, input.length - 2));
        FixedRandomness.rewind(1);
        run.inputs++;
        long start = System.nanoTime();
        try {
            run.accepted += run.target.accepts(bytes) ? 1 : 0;
            run.nanos += System.nanoTime() - start;
        } catch (Error finding) {
            System.err.printf(
                    "The target %s was given, in base64: %s%n",
                    run.target, Base64.getEncoder().encodeToString(bytes));
            throw finding;
        }
    }

    public static void fuzzerTearDown() {
        RUNS.forEach(run -> System.err.printf(
                "%-18s %8d inputs, %7d accepted, %6.1f s%n", run.target, run.inputs, run.accepted, run.nanos / 1e9));
    }

    private static void save(Path corpus, int target, int seed, byte[] rest) throws IOException {
        byte[] input = ByteBuffer.allocate(2 + rest.length)
                .put((byte) target)
                .put((byte) seed)
                .put(rest)
                .array();
        Files.write(corpus.resolve(Sha256.hex(input)), input);
    }
}
