package io.pqtrust.crypto;

import java.io.ByteArrayOutputStream;
import java.util.ArrayDeque;
import java.util.Optional;
import java.util.Queue;
import org.bouncycastle.asn1.BERTags;
import org.jspecify.annotations.Nullable;

/**
 * Measures ASN.1 before Bouncy Castle builds an object for each element, which can take forty times the input's size.
 * Its own bound on nesting is a system property, on which peers might differ. Keys and extensions are ASN.1 inside
 * strings, so strings are measured too, as far as they read as ASN.1.
 *
 * <p>An instance counts the elements of all that it is shown. It is not for use by several threads.
 */
public final class Asn1Limits {
    /** The most levels of elements within elements, or within strings. */
    public static final int MAX_DEPTH = 48;

    public static final int MAX_ELEMENTS = 200_000;

    private static final int STOP = -1;
    private static final int INDEFINITE = 0x80;
    private static final int LONG_TAG = 0x1f;

    /** BER may cut a string into pieces. Each is joined and measured after the rest, so few copies are alive at once. */
    private final Queue<Joined> waiting = new ArrayDeque<>();

    private int elements;
    private @Nullable String excess;
    private @Nullable String overrun;

    private record Joined(ByteArrayOutputStream content, int depth) {}

    /** Measures one encoding on its own. */
    public static Optional<String> breachIn(byte[] encoding) {
        return new Asn1Limits().breachAt(encoding, 0);
    }

    /**
     * The limit that the element at this offset breaks, in words that follow its name, such as "is cut short". Any other
     * damage is left for a parser to find.
     */
    public Optional<String> breachAt(byte[] encoding, int offset) {
        overrun = null;
        element(encoding, offset, encoding.length, 1, null);
        // Any text has a second byte that reads as a length, so only input that starts as a sequence is reported as
        // truncated.
        String outermost =
                overrun != null && encoding[offset] == (BERTags.CONSTRUCTED | BERTags.SEQUENCE) ? overrun : null;
        for (Joined next = waiting.poll(); next != null && excess == null; next = waiting.poll()) {
            element(next.content().toByteArray(), 0, next.content().size(), next.depth(), null);
        }
        return Optional.ofNullable(excess != null ? excess : outermost);
    }

    /** Returns where the element ends, or {@link #STOP} where no parser would go on. */
    private int element(byte[] bytes, int start, int bound, int depth, @Nullable Joined string) {
        if (excess != null || bound - start < 2 || bytes[start] == 0) {
            return STOP;
        }
        if (depth > MAX_DEPTH) {
            excess = "nests more than " + MAX_DEPTH + " levels of ASN.1";
            return STOP;
        }
        if (++elements > MAX_ELEMENTS) {
            excess = "has more than " + MAX_ELEMENTS + " ASN.1 elements";
            return STOP;
        }
        int tag = bytes[start] & 0xff;
        int at = afterTag(bytes, start, bound);
        if (at >= bound) {
            return STOP;
        }
        int form = bytes[at++] & 0xff;
        long length = form < INDEFINITE ? form : 0;
        for (int left = form - INDEFINITE; left > 0 && length <= Integer.MAX_VALUE; left--) {
            if (at == bound) {
                return STOP;
            }
            length = length << Byte.SIZE | (bytes[at++] & 0xff);
        }
        if (length > bound - at && overrun == null) {
            overrun = "is cut short: an ASN.1 element declares more than the " + (bound - at) + " bytes that are left";
        }
        if (length > Integer.MAX_VALUE) {
            return STOP;
        }
        // A parser may read all that is there before it misses the rest.
        int end = form == INDEFINITE ? bound : (int) Math.min(bound, at + length);
        if ((tag & BERTags.CONSTRUCTED) != 0) {
            return children(bytes, at, end, form == INDEFINITE, depth + 1, pieces(tag, depth, string));
        }
        if (form == INDEFINITE) {
            return STOP;
        }
        if (isString(tag)) {
            content(bytes, tag == BERTags.BIT_STRING ? Math.min(at + 1, end) : at, end, depth + 1, string);
        }
        return end;
    }

    private int children(byte[] bytes, int start, int end, boolean indefinite, int depth, @Nullable Joined string) {
        int at = start;
        while (at != STOP && at < end) {
            if (indefinite && end - at >= 2 && bytes[at] == 0 && bytes[at + 1] == 0) {
                return at + 2;
            }
            at = element(bytes, at, end, depth, string);
        }
        return at;
    }

    /** Where the children of a constructed element go, if it is a string. */
    private @Nullable Joined pieces(int tag, int depth, @Nullable Joined string) {
        if (string != null || !isString(tag & ~BERTags.CONSTRUCTED)) {
            return string;
        }
        var joined = new Joined(new ByteArrayOutputStream(), depth + 1);
        waiting.add(joined);
        return joined;
    }

    private void content(byte[] bytes, int start, int end, int depth, @Nullable Joined string) {
        if (string != null) {
            string.content().write(bytes, start, end - start);
            return;
        }
        // Most strings are no ASN.1 at all, so a wrong length in one means nothing.
        String outside = overrun;
        element(bytes, start, end, depth, null);
        overrun = outside;
    }

    private static int afterTag(byte[] bytes, int start, int bound) {
        int at = start + 1;
        if ((bytes[start] & LONG_TAG) == LONG_TAG) {
            while (at < bound && bytes[at] < 0) {
                at++;
            }
            at++;
        }
        return at;
    }

    private static boolean isString(int tag) {
        return tag == BERTags.OCTET_STRING || tag == BERTags.BIT_STRING;
    }
}
