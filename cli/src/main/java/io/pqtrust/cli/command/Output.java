package io.pqtrust.cli.command;

import java.io.PrintWriter;
import java.io.Writer;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * All of a command's output. Results go to standard output, as text or as one line of JSON, and all else to standard
 * error. Subjects, contexts and reasons are other people's text, so terminal control characters are escaped.
 */
public final class Output {
    /** Control characters, line separators, and the marks that reorder text. */
    private static final Pattern UNSAFE =
            Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\u061c\\u200e\\u200f\\u202a-\\u202e\\u2066-\\u2069]");

    private final boolean json;

    private final PrintWriter err;
    private final BooleanSupplier watched;
    private PrintWriter out;
    private PrintWriter notes;
    private int drawn;

    public Output(boolean json, PrintWriter out, PrintWriter err, BooleanSupplier watched) {
        this.json = json;
        this.out = out;
        this.err = err;
        this.notes = err;
        this.watched = watched;
    }

    /**
     * Leaves these streams to a file that the command writes, which a report would spoil. Results move to standard error.
     * If that is taken, and is no terminal, it gets only a failure.
     */
    public void reserveForFile(boolean standardOutput, boolean standardError) {
        if (standardError && !isTerminal()) {
            notes = new PrintWriter(Writer.nullWriter());
        }
        if (standardOutput) {
            out = notes;
        }
    }

    /** A command's result, in both its forms. */
    public Exit result(Object value, String... lines) {
        return result(value, List.of(lines));
    }

    public Exit result(Object value, Iterable<String> lines) {
        (json ? List.of(Fields.json(value)) : lines).forEach(line -> print(out, line));
        return Exit.SUCCESS;
    }

    /** A result that is our own text, over several lines. */
    public Exit document(String name, String text) {
        return result(Fields.of(name, text), text.lines().toList());
    }

    /** Part of a result that is told as it happens. With JSON it is only progress. */
    public void narrate(String line) {
        print(json ? notes : out, line);
    }

    public void note(String line) {
        print(notes, line);
    }

    /** Whether standard error is a terminal. */
    boolean isTerminal() {
        return watched.getAsBoolean();
    }

    /** Replaces the unfinished line on standard error, and leaves the cursor at its start. */
    void redraw(String line) {
        String text = escape(line);
        err.print(text + " ".repeat(Math.max(0, drawn - text.length())) + "\r");
        err.flush();
        drawn = text.length();
    }

    public void warn(String warning) {
        note("warning: " + warning);
    }

    /** Reports the failure, and returns its exit status. */
    public int fail(Failure failure) {
        print(err, "pqtrust: " + failure.getMessage());
        failure.fault()
                .ifPresent(fault -> List.of(fault.getStackTrace()).forEach(frame -> print(err, "    at " + frame)));
        Fields error = Fields.of("error", failure.getMessage()).and("code", failure.code());
        failure.id().ifPresent(id -> error.and("id", id));
        failure.candidates().ifPresent(candidates -> error.and("candidates", candidates));
        result(error);
        return failure.exit().status();
    }

    /** A result lost to a full disk is not a success. */
    public void requireDelivered() {
        if (out.checkError()) {
            throw new Failure(Exit.USAGE, "unwritable-file", "the result could not be written to standard output");
        }
    }

    /** The escapes are JSON's, so that JSON keeps its meaning. */
    static String escape(String text) {
        return UNSAFE.matcher(text)
                .replaceAll(match -> Matcher.quoteReplacement(
                        "\\u%04x".formatted((int) match.group().charAt(0))));
    }

    private static void print(PrintWriter stream, String line) {
        stream.println(escape(line));
        stream.flush();
    }
}
