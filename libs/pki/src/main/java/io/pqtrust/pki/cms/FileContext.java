package io.pqtrust.pki.cms;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.record.Records;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The context of a signed file's envelope. It holds the content's digest, so an envelope serves one content, which
 * existed when the ledger took it. Not even the sender's key can sign other content for it afterwards.
 *
 * @param note what the sender says about the file
 */
public record FileContext(ByteString digest, String note) {
    private static final String LABEL = "sealed file ";
    private static final Pattern FORM = Pattern.compile(LABEL + "((?:[0-9a-f]{32}){2,4})(?: (.+))?", Pattern.DOTALL);

    /** What is left beside the longest digest. */
    public static final int MAX_NOTE_BYTES = SealedEnvelope.MAX_CONTEXT_BYTES - (LABEL.length() + 128 + 1);

    /** Empty if the envelope is for something else. */
    public static Optional<FileContext> parse(String context) {
        Matcher parts = FORM.matcher(context);
        return parts.matches()
                ? Optional.of(new FileContext(
                        ByteString.fromHex(parts.group(1)), parts.group(2) == null ? "" : parts.group(2)))
                : Optional.empty();
    }

    public static void requireFits(String note) {
        if (note.getBytes(UTF_8).length > MAX_NOTE_BYTES) {
            throw new ProblemException(
                    ProblemCode.INVALID_REQUEST, "a file's context may have " + MAX_NOTE_BYTES + " bytes");
        }
    }

    public String text() {
        return LABEL + Records.hex(digest) + (note.isEmpty() ? "" : " " + note);
    }
}
