package io.pqtrust.cli.manual;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;

/** A page that is written from top to bottom. */
final class Markdown {
    private final StringBuilder text = new StringBuilder();

    static String code(String text) {
        return text.isEmpty() ? "" : "`" + text + "`";
    }

    /** A heading, a paragraph or a fenced block. An empty one is left out. */
    Markdown block(String block) {
        if (!block.isBlank()) {
            text.append('\n').append(block.strip()).append('\n');
        }
        return this;
    }

    Markdown table(String... headings) {
        return block("| " + String.join(" | ", headings) + " |\n|" + "---|".repeat(headings.length));
    }

    void row(Object... cells) {
        text.append(Arrays.stream(cells)
                .map(cell -> cell.toString().strip().replaceAll("\\s+", " ").replace("|", "\\|"))
                .collect(joining(" | ", "| ", " |\n")));
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
