package io.pqtrust.pki.cms;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.Asn1Limits;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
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

    private static final int MAX_PART_BYTES = 256 << 10;
    private static final long INDEFINITE = -1;

    /** An element whose header has been read, and the position at which it ends. */
    record Element(int tag, long end) {}

    interface Sink {
        void accept(byte[] bytes, int length) throws IOException;
    }

    private final PushbackInputStream in;
    private final byte[] chunk = new byte[CHUNK_BYTES];
    private long position;
    private @Nullable ByteArrayOutputStream recording;

    BerReader(InputStream in) {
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
        try {
            return parser.apply(ASN1Primitive.fromByteArray(bytes.toByteArray()));
        } catch (ProblemException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            throw damaged("it is not well-formed before byte " + position, e);
        }
    }

    void skip() throws IOException {
        walk(header(), 0, false, (bytes, length) -> {});
    }

    /** Passes on an implicitly tagged OCTET STRING, which BER may have cut into pieces. */
    void octets(int tag, Sink sink) throws IOException {
        Element element = header();
        require((element.tag() | BERTags.CONSTRUCTED) == tag);
        walk(element, 0, true, sink);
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

    private void walk(Element element, int depth, boolean onlyOctets, Sink sink) throws IOException {
        if (depth >= Asn1Limits.MAX_DEPTH) {
            throw damaged("it nests more than " + Asn1Limits.MAX_DEPTH + " levels of ASN.1", null);
        }
        if ((element.tag() & BERTags.CONSTRUCTED) != 0) {
            while (hasMore(element)) {
                Element child = header();
                require(!onlyOctets || (child.tag() & ~BERTags.CONSTRUCTED) == BERTags.OCTET_STRING);
                walk(child, depth + 1, onlyOctets, sink);
            }
            leave(element);
            return;
        }
        require(element.end() != INDEFINITE);
        while (position < element.end()) {
            int length = (int) Math.min(chunk.length, element.end() - position);
            fill(length);
            sink.accept(chunk, length);
        }
    }

    private Element header() throws IOException {
        int tag = next();
        int first = next();
        if (first <= 0x80) {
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
            if (recording.size() > MAX_PART_BYTES) {
                throw damaged("a part other than its content has more than " + MAX_PART_BYTES + " bytes", null);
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
