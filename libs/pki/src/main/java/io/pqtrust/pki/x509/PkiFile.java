package io.pqtrust.pki.x509;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import java.math.BigInteger;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bouncycastle.asn1.ASN1Sequence;

/** A file of certificates, a request or the like, however it was saved: PEM, DER or bare base64. */
public final class PkiFile {
    private static final Pattern BEGIN = Pattern.compile("-----BEGIN ([A-Z0-9 #]{1,64})-----");
    private static final int SEQUENCE = 0x30;

    private final byte[] content;

    /** One PEM block, or the whole of a file that has none, in which case the label is empty. */
    private record Block(String label, ByteString bytes) {}

    private PkiFile(byte[] content) {
        this.content = content;
    }

    public static PkiFile of(byte[] content) {
        return new PkiFile(content.clone());
    }

    public CertificateRequest request() {
        List<byte[]> requests = ofKind("request");
        if (requests.size() > 1) {
            throw malformed("the file holds " + requests.size() + " requests; send one at a time");
        }
        return CertificateRequest.decode(requests.get(0));
    }

    /** Every certificate, in the file's order. There is at least one. */
    public List<Certificate> certificates() {
        return ofKind("certificate").stream().map(Certificate::decode).toList();
    }

    /** The content of each PEM block with this label. */
    public List<byte[]> labelled(String label) {
        return blocks("file").stream()
                .filter(block -> block.label.equals(label))
                .map(block -> block.bytes.toByteArray())
                .toList();
    }

    private List<byte[]> ofKind(String wanted) {
        List<Block> blocks = blocks(wanted);
        List<byte[]> found = blocks.stream()
                .filter(block -> kind(block, wanted).equals(wanted))
                .map(block -> block.bytes.toByteArray())
                .toList();
        if (found.isEmpty()) {
            throw new ProblemException(
                    ProblemCode.WRONG_KIND_OF_FILE, "this is a " + kind(blocks.get(0), wanted) + ", not a " + wanted);
        }
        return found;
    }

    private static String kind(Block block, String wanted) {
        if (!block.label.isEmpty() && !block.label.contains("CERTIFICATE")) {
            return block.label.toLowerCase(Locale.ROOT);
        }
        byte[] der = block.bytes.toByteArray();
        try {
            // A request's signed part has at most four fields, and a certificate's at least six.
            return ASN1Sequence.getInstance(ASN1Sequence.getInstance(der).getObjectAt(0))
                                    .size()
                            <= 4
                    ? "request"
                    : "certificate";
        } catch (RuntimeException e) {
            throw malformed(
                    "the " + wanted + (declaredLength(der) > der.length ? " is cut short" : " is not well-formed"));
        }
    }

    private static long declaredLength(byte[] der) {
        int lengthBytes = der.length < 2 ? 0 : (der[1] & 0xff) - 0x80;
        return lengthBytes < 1 || lengthBytes > 4 || der.length < 2 + lengthBytes
                ? 0
                : 2L + lengthBytes + new BigInteger(1, der, 2, lengthBytes).longValue();
    }

    private List<Block> blocks(String wanted) {
        if (content.length > 1 && content[0] == SEQUENCE && content[1] < 0) {
            return List.of(new Block("", ByteString.copyFrom(content)));
        }
        String text = new String(content, charset()).replace("\uFEFF", "").replace("\u00EF\u00BB\u00BF", "");
        if (text.isBlank()) {
            throw malformed("the " + wanted + " is empty");
        }
        List<Block> blocks = new ArrayList<>();
        for (Matcher begin = BEGIN.matcher(text); begin.find(); ) {
            int end = text.indexOf("-----END", begin.end());
            if (end < 0) {
                throw malformed("the " + wanted + " is cut short: its END line is missing");
            }
            blocks.add(new Block(begin.group(1), base64(text.substring(begin.end(), end), wanted)));
            begin.region(end, text.length());
        }
        return blocks.isEmpty() ? List.of(new Block("", base64(text, wanted))) : blocks;
    }

    private Charset charset() {
        if (content.length > 1 && (content[0] == (byte) 0xff || content[1] == 0)) {
            return StandardCharsets.UTF_16LE;
        }
        return content.length > 1 && (content[0] == (byte) 0xfe || content[0] == 0)
                ? StandardCharsets.UTF_16BE
                : ISO_8859_1;
    }

    private static ByteString base64(String text, String wanted) {
        try {
            return ByteString.copyFrom(Base64.getDecoder().decode(text.replaceAll("\\s", "")));
        } catch (IllegalArgumentException e) {
            throw malformed("the " + wanted + " is not PEM, DER or base64");
        }
    }

    private static ProblemException malformed(String detail) {
        return new ProblemException(ProblemCode.MALFORMED_FILE, detail);
    }
}
