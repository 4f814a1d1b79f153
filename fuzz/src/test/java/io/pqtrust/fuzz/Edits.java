package io.pqtrust.fuzz;

import com.google.protobuf.ByteString;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/**
 * Reads the fuzzer's bytes as changes to a seed. Most of a post-quantum message is keys and signatures, and most changes to
 * its bytes break a length, so plain mutation would seldom pass the outermost parser.
 */
final class Edits {
    private static final int MAX_EDITS = 8;
    private static final int CHOICE_BYTES = 4;
    private static final int MAX_BYTES = 1 << 16;

    /** The ends of ranges: as protobuf's numbers, as DER's, and as text. */
    private static final List<ByteString> EXTREMES = Stream.concat(
                    Stream.of(
                                    "",
                                    "00",
                                    "01",
                                    "7f",
                                    "80",
                                    "ff",
                                    "ffffffff07",
                                    "ffffffff0f",
                                    "ffffffffffffffff7f",
                                    "80808080808080808001",
                                    "ffffffffffffffffff01",
                                    "7fffffff",
                                    "0100000000")
                            .map(ByteString::fromHex),
                    Stream.of(
                                    "-1",
                                    "2147483648",
                                    "9223372036854775807",
                                    "1e999",
                                    "null",
                                    "\\ud800",
                                    "\\u0000",
                                    "\"",
                                    "\\",
                                    "#",
                                    "\n",
                                    "\u0130\ufdfa")
                            .map(ByteString::copyFromUtf8))
            .toList();

    private final ByteBuffer script;
    private SplittableRandom choices = new SplittableRandom(0);

    private Edits(ByteBuffer script) {
        this.script = script;
    }

    static byte[] apply(Tree seed, ByteBuffer script) {
        Tree root = seed.copy();
        var edits = new Edits(script);
        for (int count = 0;
                count < MAX_EDITS && script.hasRemaining() && root.encoded().size() <= MAX_BYTES;
                count++) {
            edits.edit(root.nodes());
        }
        return root.encoded().toByteArray();
    }

    private void edit(List<Tree> nodes) {
        // Most mutations change one byte, and this way each of them tries another edit at another place.
        choices = new SplittableRandom(ByteString.copyFrom(script, Math.min(CHOICE_BYTES, script.remaining()))
                .hashCode());
        Tree node = nodes.get(choices.nextInt(nodes.size()));
        ByteString body = node.body();
        switch (choices.nextInt(10)) {
            case 0 -> node.set(bytes());
            case 1 -> node.set(EXTREMES.get(choices.nextInt(EXTREMES.size())));
            case 2 -> node.tag = choices.nextInt(256);
            case 3 -> node.set(body.substring(0, choices.nextInt(body.size() + 1)));
            case 4 -> node.set(spliced(body, true));
            case 5 -> node.set(spliced(body, false));
            case 6 -> nodes.forEach(parent -> parent.children.remove(node));
            case 7 ->
                node.children.add(
                        choices.nextInt(node.children.size() + 1),
                        nodes.get(choices.nextInt(nodes.size())).copy());
            case 8 ->
                node.set(ByteString.copyFrom(
                        Collections.nCopies(Math.min(2 << choices.nextInt(14), MAX_BYTES / (body.size() + 1)), body)));
            default -> {
                for (int levels = choices.nextInt(256); levels >= 0; levels--) {
                    body = node.frame(body);
                }
                node.set(body);
            }
        }
    }

    private ByteString spliced(ByteString body, boolean overwrite) {
        int at = choices.nextInt(body.size() + 1);
        ByteString piece = bytes();
        return body.substring(0, at)
                .concat(piece)
                .concat(body.substring(overwrite ? Math.min(body.size(), at + piece.size()) : at));
    }

    private ByteString bytes() {
        int length = 1 + choices.nextInt(1 + choices.nextInt(32));
        return ByteString.copyFrom(script, Math.min(length, script.remaining()));
    }
}
