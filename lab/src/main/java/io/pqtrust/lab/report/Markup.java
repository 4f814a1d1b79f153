package io.pqtrust.lab.report;

import java.util.Locale;
import java.util.stream.Stream;

/** HTML or SVG. Templates are our own constants, and whatever fills them is escaped. */
final class Markup {
    private final StringBuilder text = new StringBuilder();

    /** Fills each {@code {}} of the template. A fraction is written to one decimal, as suits a coordinate. */
    Markup add(String template, Object... values) {
        String[] parts = template.split("\\{}", -1);
        text.append(parts[0]);
        for (int i = 1; i < parts.length; i++) {
            text.append(
                            switch (values[i - 1]) {
                                case Markup nested -> nested.text;
                                case Double number -> String.format(Locale.ROOT, "%.1f", number);
                                case Object other -> escape(other.toString());
                            })
                    .append(parts[i]);
        }
        return this;
    }

    Markup add(Markup... parts) {
        Stream.of(parts).forEach(part -> text.append(part.text));
        return this;
    }

    /** XML allows no control characters, even escaped. */
    private static String escape(String value) {
        return value.replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;")
                .replace("'", "&#39;")
                .replaceAll("[\\p{Cc}\\ufffe\\uffff]", " ");
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
