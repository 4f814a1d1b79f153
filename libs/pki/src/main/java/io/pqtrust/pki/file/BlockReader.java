package io.pqtrust.pki.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import io.pqtrust.api.ProblemException;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the blocks in a file: PEM, binary, or base64 of either. */
final class BlockReader {
    private static final Pattern MARKER = Pattern.compile("- ?(BEGIN|END)\\s{1,4}+([A-Z0-9#.\\s]{1,64}+)(?:-|$)");
    private static final Pattern CANONICAL_BEGIN =
            Pattern.compile("-----BEGIN ([A-Z]{1,15}(?: [A-Z]{1,15}){0,3})-----\\n");
    private static final Pattern CIPHER = Pattern.compile("DEK-Info: ?([A-Za-z0-9-]{1,32},\\p{XDigit}{16,32})");
    private static final Pattern HEADER =
            Pattern.compile("Proc-Type: ?4,ENCRYPTED|" + CIPHER + "|(?m:^[ >]{0,32}[A-Za-z-]{1,32}: .*$)");

    /** Spacing, quotation and comment marks, the dashes of the markers, and a shell's line continuation. */
    private static final Pattern DECORATION = Pattern.compile("[\\s>|#\"'`,\\\\-]");

    private static final Pattern UNPADDED = Pattern.compile("[^=]++");
    private static final Pattern PAYLOAD = Pattern.compile("[A-Za-z0-9+/]{40}");
    private static final Pattern BASE64_LINE = Pattern.compile("[A-Za-z0-9+/]++={0,2}");

    /** How a signed trust list starts: its version, then its payload's tag. */
    private static final ByteString TRUST_LIST_START = ByteString.fromHex("080112");

    private static final int MAX_LAYERS = 2;

    private BlockReader() {}

    static List<Block> blocks(byte[] content, String noun) {
        return blocks(content, noun, 0);
    }

    private static List<Block> blocks(byte[] content, String noun, int layer) {
        return canonicalPem(content).orElseGet(() -> otherBlocks(content, noun, layer));
    }

    private static List<Block> otherBlocks(byte[] content, String noun, int layer) {
        ByteString bytes = ByteString.copyFrom(content);
        if (bytes.startsWith(TRUST_LIST_START)) {
            return List.of(new Block(Block.TRUST_LIST, Optional.empty(), bytes));
        }
        if (StructureDetector.startsLikeDer(content)
                || ForeignFormats.ofBinary(bytes).isPresent()) {
            return List.of(new Block("", Optional.empty(), bytes));
        }
        return lenientBlocks(content, noun, layer);
    }

    /** The fast path, for canonical PEM blocks and nothing else. Lenient parsing would cost more than verifying them. */
    private static Optional<List<Block>> canonicalPem(byte[] content) {
        String text = new String(content, ISO_8859_1);
        Matcher begin = CANONICAL_BEGIN.matcher(text);
        List<Block> blocks = new ArrayList<>();
        int next = 0;
        do {
            if (!begin.region(next, text.length()).lookingAt()
                    || ForeignFormats.ofLabel(begin.group(1)).isPresent()) {
                return Optional.empty();
            }
            String ending = "\n-----END " + begin.group(1) + "-----";
            int end = text.indexOf(ending, begin.end());
            if (end < 0) {
                return Optional.empty();
            }
            try {
                ByteBuffer base64 = ByteBuffer.allocate(end - begin.end());
                for (int line = begin.end(); line < end; ) {
                    int feed = text.indexOf('\n', line);
                    base64.put(content, line, feed - line);
                    line = feed + 1;
                }
                ByteString bytes =
                        UnsafeByteOperations.unsafeWrap(Base64.getDecoder().decode(base64.flip()));
                blocks.add(new Block(begin.group(1), Optional.empty(), bytes));
            } catch (IllegalArgumentException e) {
                return Optional.empty();
            }
            PkiFile.requireItemLimit(blocks.size());
            next = end + ending.length();
            if (text.startsWith("\n", next)) {
                next++;
            }
        } while (next < text.length());
        return Optional.of(blocks);
    }

    private static List<Block> lenientBlocks(byte[] content, String noun, int layer) {
        String text = FileText.of(content);
        if (text.isBlank() && layer == 0) {
            throw FileErrors.malformed(noun, "is empty");
        }
        List<Block> blocks = pem(text, noun);
        if (!blocks.isEmpty()) {
            return blocks;
        }
        if (ForeignFormats.ofText(text).isPresent()) {
            return List.of(new Block("", Optional.empty(), ByteString.copyFromUtf8(text)));
        }
        return base64(baseLines(text))
                .or(() -> base64(text))
                .filter(inner -> inner.length > 0 && layer < MAX_LAYERS)
                .map(inner -> blocks(inner, noun, layer + 1))
                .orElseThrow(() -> FileErrors.malformed(noun, "is not PEM, DER or base64"));
    }

    private static List<Block> pem(String text, String noun) {
        List<Block> blocks = new ArrayList<>();
        String label = null;
        int start = 0;
        for (Matcher marker = MARKER.matcher(text); marker.find(); start = marker.end()) {
            String body = text.substring(start, marker.start());
            boolean begins = marker.group(1).equals("BEGIN");
            // Prose may mention a marker, but data beside a lone marker is a block that lost its other one.
            if (label != null && !begins) {
                blocks.add(block(label, body, noun));
                PkiFile.requireItemLimit(blocks.size());
            } else if (label != null
                    && !label.startsWith("PGP")
                    && PAYLOAD.matcher(body).find()) {
                throw cutShort(noun, "END");
            } else if (!begins && PAYLOAD.matcher(body).find()) {
                throw cutShort(noun, "BEGIN");
            }
            label = begins ? marker.group(2).strip().replaceAll("\\s+", " ") : null;
        }
        if (label != null
                && (blocks.isEmpty() || PAYLOAD.matcher(text.substring(start)).find())) {
            throw cutShort(noun, "END");
        }
        return blocks;
    }

    private static Block block(String label, String body, String noun) {
        if (ForeignFormats.ofLabel(label).isPresent()) {
            return new Block(label, Optional.empty(), ByteString.EMPTY);
        }
        byte[] bytes = base64(HEADER.matcher(body).replaceAll(""))
                .orElseThrow(() -> FileErrors.malformed(noun, "is damaged: a PEM block holds text that is not base64"));
        Optional<String> cipher = CIPHER.matcher(body).results().findFirst().map(header -> header.group(1));
        return new Block(label, cipher, ByteString.copyFrom(bytes));
    }

    /** The lines of bare base64 among others: from the first long one, up to and including a shorter one. */
    private static String baseLines(String text) {
        var joined = new StringBuilder();
        text.lines()
                .map(line -> DECORATION.matcher(line).replaceAll(""))
                .filter(line -> !line.isEmpty())
                .dropWhile(
                        line -> !(line.startsWith("M") && PAYLOAD.matcher(line).lookingAt()))
                .takeWhile(BASE64_LINE.asMatchPredicate())
                .forEachOrdered(joined::append);
        // What the first DER object does not need is prose, unless another object starts there.
        long length = base64(joined.substring(0, Math.min(8, joined.length())))
                .map(StructureDetector::declaredLength)
                .orElse(0L);
        int end = (int) Math.min(joined.length(), (length + 2) / 3 * 4);
        return length == 0 || joined.length() - end >= 128 ? text : joined.substring(0, end);
    }

    private static Optional<byte[]> base64(String text) {
        var bytes = new ByteArrayOutputStream();
        try {
            for (Matcher run = UNPADDED.matcher(DECORATION.matcher(text).replaceAll("")); run.find(); ) {
                bytes.writeBytes(Base64.getDecoder().decode(run.group()));
            }
            return Optional.of(bytes.toByteArray());
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    private static ProblemException cutShort(String noun, String marker) {
        return FileErrors.malformed(noun, "is cut short: its " + marker + " line is missing");
    }
}
