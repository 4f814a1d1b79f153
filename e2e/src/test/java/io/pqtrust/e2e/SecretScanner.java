package io.pqtrust.e2e;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** Finds named values in bytes: raw, or as hex or base64 that starts anywhere and is broken into lines or groups. */
final class SecretScanner {
    /** A value is sought in pieces of this size, so that a part of it is found too. Chance matches none. */
    private static final int PIECE = 16;

    private static final int FILTER_BITS = 24;

    private record Form(String name, String text) {}

    private final Map<Long, List<Form>> byPrefix = new HashMap<>();

    /** Has a bit for each prefix's hash, which spares nearly every position a lookup in the map. */
    private final BitSet filter = new BitSet(1 << FILTER_BITS);

    SecretScanner add(String name, String text) {
        return add(name, text.getBytes(UTF_8));
    }

    SecretScanner add(String name, byte[] value) {
        assertThat(value).as(name).hasSizeGreaterThanOrEqualTo(PIECE);
        List<byte[]> pieces = IntStream.iterate(0, next -> next < value.length, next -> next + PIECE)
                .map(next -> Math.min(next, value.length - PIECE))
                .mapToObj(start -> Arrays.copyOfRange(value, start, start + PIECE))
                .filter(piece -> !isPadding(piece))
                .toList();
        assertThat(pieces).as(name).isNotEmpty();
        for (byte[] piece : pieces) {
            for (String text : forms(piece)) {
                long prefix = ByteBuffer.wrap(text.getBytes(ISO_8859_1)).getLong();
                byPrefix.computeIfAbsent(prefix, _ -> new ArrayList<>()).add(new Form(name, text));
                filter.set(hash(prefix));
            }
        }
        return this;
    }

    /** The names of the values that occur. */
    Set<String> in(byte[] content) {
        Set<String> found = new TreeSet<>();
        scan(content, found);
        scan(withoutSeparators(content), found);
        return found;
    }

    private void scan(byte[] content, Set<String> found) {
        String text = new String(content, ISO_8859_1);
        long window = 0;
        for (int last = 0; last < content.length; last++) {
            window = (window << Byte.SIZE) | (content[last] & 0xff);
            if (!filter.get(hash(window))) {
                continue;
            }
            for (Form form : byPrefix.getOrDefault(window, List.of())) {
                if (text.startsWith(form.text(), last + 1 - Long.BYTES)) {
                    found.add(form.name());
                }
            }
        }
    }

    private static int hash(long prefix) {
        return (int) ((prefix * 0x9e3779b97f4a7c15L) >>> (Long.SIZE - FILTER_BITS));
    }

    /** Drops white space, colons, and line ends that JSON has escaped. */
    private static byte[] withoutSeparators(byte[] content) {
        byte[] kept = new byte[content.length];
        int length = 0;
        int at = 0;
        while (at < content.length) {
            byte next = content[at++];
            if (next == '\\' && at < content.length && (content[at] == 'r' || content[at] == 'n')) {
                at++;
            } else if (next != ':' && next != ' ' && (next < '\t' || next > '\r')) {
                kept[length++] = next;
            }
        }
        return Arrays.copyOf(kept, length);
    }

    /** ML-DSA's signatures end in a run of zeros, which those of any other key and message have too. */
    private static boolean isPadding(byte[] piece) {
        return IntStream.range(0, PIECE).filter(at -> piece[at] == 0).count() >= PIECE / 2;
    }

    private static Set<String> forms(byte[] piece) {
        Set<String> forms = new HashSet<>(List.of(
                new String(piece, ISO_8859_1),
                HexFormat.of().formatHex(piece),
                HexFormat.of().withUpperCase().formatHex(piece)));
        // Wherever the piece lies in a longer text, a group of three bytes starts at one of its first three.
        for (int skipped = 0; skipped < 3; skipped++) {
            byte[] groups = Arrays.copyOfRange(piece, skipped, skipped + (PIECE - skipped) / 3 * 3);
            forms.add(Base64.getEncoder().encodeToString(groups));
            forms.add(Base64.getUrlEncoder().encodeToString(groups));
        }
        return forms;
    }
}
