package io.pqtrust.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes text that another party chose safe to show. */
public final class Printable {
    /** Control characters, halves of surrogate pairs, line separators, and what overrides the direction of writing. */
    private static final Pattern UNSAFE = Pattern.compile("[\\p{Cc}\\p{Cs}\\x{2028}-\\x{202e}\\x{2066}-\\x{2069}]");

    private static final HexFormat ESCAPE = HexFormat.of().withPrefix("\\");

    private Printable() {}

    /** Writes each unsafe character as its UTF-8 bytes, escaped as in a distinguished name: {@code \0a}. */
    public static String of(String text) {
        if (isPrintableAscii(text)) {
            return text;
        }
        return UNSAFE.matcher(text)
                .replaceAll(unsafe ->
                        Matcher.quoteReplacement(ESCAPE.formatHex(unsafe.group().getBytes(UTF_8))));
    }

    private static boolean isPrintableAscii(String text) {
        for (int at = 0; at < text.length(); at++) {
            if (text.charAt(at) < ' ' || text.charAt(at) > '~') {
                return false;
            }
        }
        return true;
    }
}
