package io.pqtrust.cli.command;

import java.time.Duration;
import java.util.Locale;

/** A progress bar on standard error. It draws only on a terminal, and clears its line when it is closed. */
public final class Progress implements AutoCloseable {
    private static final int WIDTH = 30;
    private static final long REDRAW_NANOS = Duration.ofMillis(100).toNanos();

    private final Output output;
    private final String label;
    private final long total;
    private final boolean shown;
    private long done;
    private long drawnAt;

    private Progress(Output output, String label, long total) {
        this.output = output;
        this.label = label;
        this.total = total;
        this.shown = output.isTerminal();
    }

    /** With a total of zero or less, the end is unknown and only the count is shown. */
    public static Progress of(Output output, String label, long total) {
        var progress = new Progress(output, label, total);
        progress.draw();
        return progress;
    }

    public synchronized void advance(long amount) {
        done += amount;
        if (done == total || System.nanoTime() - drawnAt >= REDRAW_NANOS) {
            draw();
        }
    }

    private void draw() {
        drawnAt = System.nanoTime();
        if (shown) {
            output.redraw(label + " " + (total > 0 ? bar() : String.format(Locale.ROOT, "%,d", done)));
        }
    }

    private String bar() {
        double share = Math.min(1, (double) done / total);
        int filled = (int) (share * WIDTH);
        return String.format(
                Locale.ROOT, "[%s%s] %3d%%", "#".repeat(filled), " ".repeat(WIDTH - filled), (int) (share * 100));
    }

    @Override
    public synchronized void close() {
        if (shown) {
            output.redraw("");
        }
    }
}
