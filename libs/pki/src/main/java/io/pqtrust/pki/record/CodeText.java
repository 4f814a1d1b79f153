package io.pqtrust.pki.record;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.pqtrust.api.Formats;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.Transcript;
import io.pqtrust.pki.x509.Certificate;
import java.net.URI;
import java.util.Arrays;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A one-time enrolment code as its bearer has it: {@code pqc1_}, then in URL-safe base64 a secret, the start of the
 * root's hash and the CA's address. The last two let a user with no settings reach the CA and recognise it.
 */
public final class CodeText {
    private static final int VERSION = 1;
    private static final String PREFIX = "pqc" + VERSION + "_";
    private static final Pattern VERSIONED = Pattern.compile("pqc([0-9]{1,9})_");
    private static final int SECRET_BYTES = 18;
    private static final int ROOT_BYTES = 24;

    private final byte[] bytes;

    private CodeText(byte[] bytes) {
        this.bytes = bytes;
    }

    public static CodeText random(Certificate root, URI ca) {
        return new CodeText(org.bouncycastle.util.Arrays.concatenate(
                Randomness.bytes(SECRET_BYTES),
                Arrays.copyOf(root.hash(), ROOT_BYTES),
                ca.toASCIIString().getBytes(US_ASCII)));
    }

    /** Whether the text means to be a code, as opposed to a token. */
    public static boolean resembles(String text) {
        return text.strip().startsWith(PREFIX);
    }

    /** Forgives the spaces and line breaks that a mail program adds. */
    public static CodeText parse(String text) {
        String joined = text.replaceAll("[\\s\\h\\p{Cf}]", "");
        Matcher start = VERSIONED.matcher(joined);
        int version = start.lookingAt() ? Integer.parseInt(start.group(1)) : VERSION;
        if (Formats.isLater(version, VERSION)) {
            throw new ProblemException(ProblemCode.INVALID_CODE, Formats.later("the enrolment code", version, VERSION));
        }
        if (!joined.matches(PREFIX + "[A-Za-z0-9_-]{60,2048}") || (joined.length() - PREFIX.length()) % 4 == 1) {
            throw new ProblemException(
                    ProblemCode.INVALID_CODE, "this is not a whole enrolment code; one starts with " + PREFIX);
        }
        return new CodeText(Base64.getUrlDecoder().decode(joined.substring(PREFIX.length())));
    }

    public String caAddress() {
        return new String(bytes, SECRET_BYTES + ROOT_BYTES, bytes.length - SECRET_BYTES - ROOT_BYTES, US_ASCII);
    }

    public boolean names(Certificate root) {
        return Arrays.equals(root.hash(), 0, ROOT_BYTES, bytes, SECRET_BYTES, SECRET_BYTES + ROOT_BYTES);
    }

    public byte[] hash() {
        return Transcript.of("enrolment code").add(bytes).hash();
    }

    public String reveal() {
        return PREFIX + Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }

    @Override
    public String toString() {
        return "CodeText";
    }
}
