package io.pqtrust.fuzz;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.bouncycastle.asn1.BERTags;
import org.bouncycastle.util.BigIntegers;

/** A seed cut into its DER elements, protobuf fields or words, so that a part can change and the lengths around it follow. */
final class Tree {
    private static final Pattern WORD = Pattern.compile("(?s)[\\w+]++|.");
    private static final int MAX_WORDS = 2000;

    private enum Framing {
        NONE,
        DER,
        PROTOBUF
    }

    private final Framing framing;
    int tag;

    /** What comes before the children. */
    ByteString content;

    final List<Tree> children = new ArrayList<>();

    private Tree(Framing framing, int tag, ByteString content) {
        this.framing = framing;
        this.tag = tag;
        this.content = content;
    }

    static Tree of(byte[] seed) {
        ByteString bytes = ByteString.copyFrom(seed);
        Tree root = split(new Tree(Framing.NONE, 0, bytes));
        if (root.children.isEmpty() && bytes.isValidUtf8()) {
            List<String> words = WORD.matcher(bytes.toStringUtf8())
                    .results()
                    .map(MatchResult::group)
                    .toList();
            if (words.size() <= MAX_WORDS) {
                words.forEach(word -> root.children.add(new Tree(Framing.NONE, 0, ByteString.copyFromUtf8(word))));
                root.content = ByteString.EMPTY;
            }
        }
        return root;
    }

    Tree copy() {
        var copy = new Tree(framing, tag, content);
        children.forEach(child -> copy.children.add(child.copy()));
        return copy;
    }

    /** This node and all below it. */
    List<Tree> nodes() {
        List<Tree> nodes = new ArrayList<>(List.of(this));
        for (int next = 0; next < nodes.size(); next++) {
            nodes.addAll(nodes.get(next).children);
        }
        return nodes;
    }

    /** Gives up the children for these bytes. */
    void set(ByteString body) {
        children.clear();
        content = body;
    }

    ByteString body() {
        return content.concat(
                ByteString.copyFrom(children.stream().map(Tree::encoded).toList()));
    }

    ByteString encoded() {
        return frame(body());
    }

    /** Puts this node's own tag and a length before any bytes. */
    ByteString frame(ByteString body) {
        var header = new ByteArrayOutputStream();
        if (framing == Framing.PROTOBUF) {
            varint(header, tag);
            if (WireFormat.getTagWireType(tag) != WireFormat.WIRETYPE_VARINT) {
                varint(header, body.size());
            }
        } else if (framing == Framing.DER) {
            header.write(tag);
            byte[] length = BigIntegers.asUnsignedByteArray(BigInteger.valueOf(body.size()));
            if (body.size() >= 0x80) {
                header.write(0x80 | length.length);
            }
            header.writeBytes(length);
        }
        return ByteString.copyFrom(header.toByteArray()).concat(body);
    }

    private static void varint(ByteArrayOutputStream out, int value) {
        int rest = value;
        for (; rest >= 0x80; rest >>>= 7) {
            out.write(rest | 0x80);
        }
        out.write(rest);
    }

    /** Takes the first reading that gives the same bytes back, so a wrong guess does no harm. */
    private static Tree split(Tree node) {
        ByteString whole = node.content;
        int padding = node.framing == Framing.DER && node.tag == BERTags.BIT_STRING && !whole.isEmpty() ? 1 : 0;
        boolean mayBeDer = node.framing == Framing.DER || whole.startsWith(ByteString.fromHex("30"));
        List<Tree> parts = mayBeDer ? elements(whole.substring(padding)) : fields(whole);
        node.content = whole.substring(0, padding);
        node.children.addAll(parts);
        if (node.body().equals(whole)) {
            parts.stream()
                    .filter(part -> part.framing == Framing.DER || WireFormat.getTagWireType(part.tag) != 0)
                    .forEach(Tree::split);
        } else {
            node.set(whole);
        }
        return node;
    }

    private static List<Tree> elements(ByteString bytes) {
        List<Tree> elements = new ArrayList<>();
        for (int at = 0; at + 2 <= bytes.size() && bytes.byteAt(at) != 0; ) {
            int form = bytes.byteAt(at + 1) & 0xff;
            int start = at + 2 + Math.max(0, form - 0x80);
            if (form > 0x83 || start > bytes.size()) {
                break;
            }
            int end = start
                    + (form < 0x80
                            ? form
                            : new BigInteger(1, bytes.substring(at + 2, start).toByteArray()).intValue());
            if (end > bytes.size()) {
                break;
            }
            elements.add(new Tree(Framing.DER, bytes.byteAt(at) & 0xff, bytes.substring(start, end)));
            at = end;
        }
        return elements;
    }

    private static List<Tree> fields(ByteString bytes) {
        List<Tree> fields = new ArrayList<>();
        CodedInputStream in = bytes.newCodedInput();
        try {
            for (int tag = in.readTag(); tag > 0; tag = in.readTag()) {
                int start = in.getTotalBytesRead();
                if (WireFormat.getTagWireType(tag) == WireFormat.WIRETYPE_VARINT) {
                    in.readRawVarint64();
                    fields.add(new Tree(Framing.PROTOBUF, tag, bytes.substring(start, in.getTotalBytesRead())));
                } else if (WireFormat.getTagWireType(tag) == WireFormat.WIRETYPE_LENGTH_DELIMITED) {
                    fields.add(new Tree(Framing.PROTOBUF, tag, in.readBytes()));
                } else {
                    return List.of();
                }
            }
            return fields;
        } catch (IOException notProtobuf) {
            return List.of();
        }
    }
}
