package io.pqtrust.pki.cms;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.Asn1Limits;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Function;
import org.bouncycastle.asn1.ASN1Primitive;
import org.bouncycastle.asn1.BERTags;
import org.jspecify.annotations.Nullable;

/**
 * Walks the outer layers of a BER stream in constant memory, and hands each small part to Bouncy Castle. Its own stream
 * parser cannot do this: its lengths are ints, and it allocates whatever a file announces.
 */
final class BerReader {
    static final int SEQUENCE = BERTags.CONSTRUCTED | BERTags.SEQUENCE;
    static final int SET = BERTags.CONSTRUCTED | BERTags.SET;

    /** The context tag [0], constructed. The others follow it. */
    static final int TAGGED = BERTags.CONSTRUCTED | BERTags.CONTEXT_SPECIFIC;

    static final int CHUNK_BYTES = 64 << 10;

    private static final long INDEFINITE = -1;

    /** An element whose header has been read, and the position at which it ends. */
    record Element(int tag, long end) {
        boolean isConstructed() {
            return (tag & BERTags.CONSTRUCTED) != 0;
        }
    }

    interface Sink {
        void accept(byte[] bytes, int length) throws IOException;
    }

    /** An OCTET STRING that is being read. */
    interface Pieces {
        /** Passes on up to {@link #CHUNK_BYTES} more, or returns false at the end. */
        boolean next(Sink sink) throws IOException;
    }

    private final PushbackInputStream in;
    private final int maxPartBytes;
    private final byte[] chunk = new byte[CHUNK_BYTES];
    private long position;
    private @Nullable ByteArrayOutputStream recording;

    BerReader(InputStream in, int maxPartBytes) {
        this.maxPartBytes = maxPartBytes;
        this.in = new PushbackInputStream(in);
    }

    Element enter(int tag) throws IOException {
        Element element = header();
        require(element.tag() == tag);
        return element;
    }

    boolean hasMore(Element parent) throws IOException {
        return parent.end() == INDEFINITE ? peek() != 0 : position < parent.end();
    }

    boolean hasNext(Element parent, int tag) throws IOException {
        return hasMore(parent) && peek() == tag;
    }

    void leave(Element element) throws IOException {
        if (element.end() == INDEFINITE) {
            require(next() == 0);
            require(next() == 0);
        } else {
            require(position == element.end());
        }
    }

    /** Parses the next element, which must be small. */
    <T> T part(Function<ASN1Primitive, T> parser) throws IOException {
        var bytes = new ByteArrayOutputStream();
        recording = bytes;
        skip();
        recording = null;
        Asn1Limits.breachIn(bytes.toByteArray()).ifPresent(breach -> {
            throw damaged("it " + breach, null);
        });
        try {
            return parser.apply(ASN1Primitive.fromByteArray(bytes.toByteArray()));
        } catch (ProblemException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            throw damaged("it is not well-formed before byte " + position, e);
        }
    }

    void skip() throws IOException {
        skip(header(), 0);
    }

    /** Starts on an OCTET STRING with this tag, which BER may have cut into pieces. */
    Pieces octets(int tag) throws IOException {
        Element whole = header();
        require((whole.tag() | BERTags.CONSTRUCTED) == (tag | BERTags.CONSTRUCTED));
        Deque<Element> entered = new ArrayDeque<>();
        entered.push(whole);
        return sink -> nextPiece(entered, sink);
    }

    /** A second message after the first would otherwise be dropped in silence. */
    void requireEnd() throws IOException {
        for (int value = in.read(); value >= 0; value = in.read()) {
            if (!Character.isWhitespace(value)) {
                throw damaged("something follows its end at byte " + position, null);
            }
        }
    }

    void require(boolean holds) {
        if (!holds) {
            throw damaged("it is not well-formed at byte " + position, null);
        }
    }

    private boolean nextPiece(Deque<Element> entered, Sink sink) throws IOException {
        while (!entered.isEmpty()) {
            Element element = entered.element();
            if (!hasMore(element)) {
                leave(entered.pop());
            } else if (element.isConstructed()) {
                requireShallow(entered.size());
                entered.push(header());
                require((entered.element().tag() & ~BERTags.CONSTRUCTED) == BERTags.OCTET_STRING);
            } else {
                sink.accept(chunk, fillFrom(element));
                return true;
            }
        }
        return false;
    }

    private void skip(Element element, int depth) throws IOException {
        requireShallow(depth);
        while (hasMore(element)) {
            if (element.isConstructed()) {
                skip(header(), depth + 1);
            } else {
                fillFrom(element);
            }
        }
        leave(element);
    }

    private int fillFrom(Element primitive) throws IOException {
        int length = (int) Math.min(chunk.length, primitive.end() - position);
        fill(length);
        return length;
    }

    private static void requireShallow(int depth) {
        if (depth >= Asn1Limits.MAX_DEPTH) {
            throw damaged("it nests more than " + Asn1Limits.MAX_DEPTH + " levels of ASN.1", null);
        }
    }

    private Element header() throws IOException {
        int tag = next();
        int first = next();
        if (first <= 0x80) {
            require(first < 0x80 || (tag & BERTags.CONSTRUCTED) != 0);
            return new Element(tag, first == 0x80 ? INDEFINITE : position + first);
        }
        long length = 0;
        for (int left = first & 0x7f; left > 0; left--) {
            length = length << Byte.SIZE | next();
            require(length < 1L << 48);
        }
        return new Element(tag, position + length);
    }

    private int peek() throws IOException {
        int value = in.read();
        if (value < 0) {
            throw cutShort();
        }
        in.unread(value);
        return value;
    }

    private int next() throws IOException {
        fill(1);
        return chunk[0] & 0xff;
    }

    private void fill(int length) throws IOException {
        if (in.readNBytes(chunk, 0, length) < length) {
            throw cutShort();
        }
        position += length;
        if (recording != null) {
            recording.write(chunk, 0, length);
            if (recording.size() > maxPartBytes) {
                throw damaged("a part other than its content has more than " + maxPartBytes + " bytes", null);
            }
        }
    }

    private static ProblemException cutShort() {
        return damaged("it is cut short", null);
    }

    private static ProblemException damaged(String how, @Nullable Throwable cause) {
        return new ProblemException(ProblemCode.MALFORMED_FILE, "the sealed file is damaged: " + how, cause);
    }
}
