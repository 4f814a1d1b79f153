package io.pqtrust.cli.dev;

import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Failure;
import io.pqtrust.cli.command.Fields;
import io.pqtrust.cli.command.Output;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** Runs the demo's steps, times them, and prints what each found. */
final class DemoReporter {
    private final Output output;
    private final List<Fields> steps = new ArrayList<>();
    private final long began = System.nanoTime();

    DemoReporter(Output output) {
        this.output = output;
    }

    /** Runs a step, which adds what it has to tell to the list that it is given. */
    <T> T step(String title, Function<List<String>, T> work) {
        output.narrate((steps.size() + 1) + ". " + title);
        List<String> details = new ArrayList<>();
        long start = System.nanoTime();
        T result;
        try {
            result = work.apply(details);
        } catch (RuntimeException e) {
            throw Failure.of(e).noting("the demo failed at step " + (steps.size() + 1));
        }
        long millis = millisSince(start);
        details.forEach(line -> output.narrate("   " + line));
        output.narrate("   ok, " + spell(millis));
        steps.add(Fields.of("title", title).and("details", details).and("ms", millis));
        return result;
    }

    static void check(boolean holds, String otherwise) {
        if (!holds) {
            throw new Failure(Exit.REFUSED, "check-failed", otherwise);
        }
    }

    void finish() {
        long millis = millisSince(began);
        output.result(
                Fields.of("passed", true).and("steps", steps).and("ms", millis),
                "All " + steps.size() + " steps passed in " + spell(millis) + ".");
    }

    private static long millisSince(long nanos) {
        return Duration.ofNanos(System.nanoTime() - nanos).toMillis();
    }

    private static String spell(long millis) {
        return millis < 1000 ? millis + " ms" : String.format(Locale.ROOT, "%.1f s", millis / 1000.0);
    }
}
