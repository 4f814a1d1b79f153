package io.pqtrust.cli.command;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** A result as text: a line for each value, after its label. Values are written as {@link Text#of} has them. */
public final class LabelledLines implements Iterable<String> {
    private final List<String> lines;

    public LabelledLines(String... opening) {
        lines = new ArrayList<>(List.of(opening));
    }

    public LabelledLines add(String label, Object value) {
        lines.add("%-12s %s".formatted(label, Text.of(value)));
        return this;
    }

    public LabelledLines addIf(boolean applies, String label, Object value) {
        return applies ? add(label, value) : this;
    }

    @Override
    public Iterator<String> iterator() {
        return lines.iterator();
    }
}
