package io.pqtrust.cli.command;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Items in aligned columns. The last column is left ragged, so it is the place for text of any length. */
public final class Table<T> implements Iterable<String> {
    private final List<T> items;
    private final List<List<String>> columns = new ArrayList<>();

    public Table(List<T> items) {
        this.items = items;
    }

    /** Its cells are written as {@link Text#of} has them. */
    public Table<T> column(String heading, Function<T, Object> cell) {
        List<String> cells = new ArrayList<>(List.of(heading));
        items.forEach(item -> cells.add(Text.of(cell.apply(item))));
        int width = cells.stream().mapToInt(String::length).max().orElseThrow();
        columns.add(cells.stream()
                .map(text -> text + " ".repeat(width - text.length()))
                .toList());
        return this;
    }

    @Override
    public Iterator<String> iterator() {
        return IntStream.rangeClosed(0, items.size()).mapToObj(this::line).iterator();
    }

    private String line(int row) {
        return String.join("  ", columns.stream().map(cells -> cells.get(row)).toList())
                .stripTrailing();
    }
}
