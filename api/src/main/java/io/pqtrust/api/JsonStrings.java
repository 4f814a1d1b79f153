package io.pqtrust.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import tools.jackson.core.JsonGenerator;

/**
 * Writes PEM and base64 a line at a time. A chain has 26 kB, and escaping that a character at a time would cost half as
 * much as signing it. Any other text is left to the JSON library.
 */
final class JsonStrings {
    private static final int LONG_TEXT = 1024;
    private static final long EACH = 0x0101010101010101L;
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

    private JsonStrings() {}

    static void write(String text, JsonGenerator json) {
        if (text.length() < LONG_TEXT || text.contains("\"") || text.contains("\\") || !writeLines(text, json)) {
            json.writeString(text);
        }
    }

    /** Writes nothing unless the text is ASCII, and all that is unusual in it is line feeds. */
    private static boolean writeLines(String text, JsonGenerator json) {
        byte[] plain = text.getBytes(UTF_8);
        if (plain.length != text.length()) {
            return false;
        }
        int unusual = countUnusual(plain);
        byte[] escaped = new byte[plain.length + unusual];
        int from = 0;
        for (int done = 0; done < unusual; done++) {
            int feed = text.indexOf('\n', from);
            if (feed < 0) {
                return false;
            }
            System.arraycopy(plain, from, escaped, from + done, feed - from);
            escaped[feed + done] = '\\';
            escaped[feed + done + 1] = 'n';
            from = feed + 1;
        }
        System.arraycopy(plain, from, escaped, from + unusual, plain.length - from);
        json.writeRawUTF8String(escaped, 0, escaped.length);
        return true;
    }

    /**
     * Counts control characters, and question marks, which may stand for half of a surrogate pair. It takes eight bytes
     * at once: a sum sets the top bit of each byte that is large enough.
     */
    private static int countUnusual(byte[] ascii) {
        int count = 0;
        int at = 0;
        for (; at <= ascii.length - Long.BYTES; at += Long.BYTES) {
            long word = (long) WORDS.get(ascii, at);
            long usual = (word + EACH * (0x80 - ' ')) & ((word ^ (EACH * '?')) + EACH * 0x7f);
            count += Long.bitCount(~usual & (EACH << 7));
        }
        for (; at < ascii.length; at++) {
            count += ascii[at] < ' ' || ascii[at] == '?' ? 1 : 0;
        }
        return count;
    }
}
