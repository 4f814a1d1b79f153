package io.pqtrust.pki.record;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.pqtrust.api.Arguments;
import io.pqtrust.api.Formats;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.Transcript;
import io.pqtrust.pki.x509.Certificate;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A one-time enrolment code as its bearer has it: {@code pqc1_}, then in URL-safe base64 a secret, the start of the
 * root's hash and the CA's address. The last two let a user with no settings reach the CA and recognise it.
 *
 * <p>A device's invitation starts with {@code pqi1_}, and has a seed in place of the secret. The seed gives both the
 * secret, which the CA sees, and the key of the invitation's attachment, which it does not.
 */
public final class CodeText {
    private static final int VERSION = 1;
    private static final String PREFIX = "pqc" + VERSION + "_";
    private static final String INVITATION_PREFIX = "pqi" + VERSION + "_";
    private static final Pattern VERSIONED = Pattern.compile("pq[ci]([0-9]{1,9})_");
    private static final int SECRET_BYTES = 18;
    private static final int ROOT_BYTES = 24;

    private final byte[] bytes;
    private final @Nullable Secret seed;

    private CodeText(byte[] bytes, @Nullable Secret seed) {
        this.bytes = bytes;
        this.seed = seed;
    }

    public static CodeText random(Certificate root, URI ca) {
        return new CodeText(join(Randomness.bytes(SECRET_BYTES), directions(root, ca)), null);
    }

    public static CodeText randomInvitation(Certificate root, URI ca) {
        return invitation(Secret.random(), directions(root, ca));
    }

    private static CodeText invitation(Secret seed, byte[] directions) {
        byte[] secret = seed.derive(Transcript.of("invitation secret")).reveal();
        return new CodeText(join(Arrays.copyOf(secret, SECRET_BYTES), directions), seed);
    }

    private static byte[] directions(Certificate root, URI ca) {
        return join(Arrays.copyOf(root.hash(), ROOT_BYTES), ca.toASCIIString().getBytes(US_ASCII));
    }

    /** Whether the text means to be a code, as opposed to a token. */
    public static boolean resembles(String text) {
        return text.strip().startsWith(PREFIX);
    }

    /** Forgives the spaces and line breaks that a mail program adds. */
    public static CodeText parse(String text) {
        Arguments.required(text, "text");
        String joined = text.replaceAll("[\\s\\h\\p{Cf}]", "");
        Matcher start = VERSIONED.matcher(joined);
        int version = start.lookingAt() ? Integer.parseInt(start.group(1)) : VERSION;
        if (Formats.isLater(version, VERSION)) {
            throw new ProblemException(ProblemCode.INVALID_CODE, Formats.later("the enrolment code", version, VERSION));
        }
        if (!joined.matches(PREFIX + "[A-Za-z0-9_-]{60,2048}|" + INVITATION_PREFIX + "[A-Za-z0-9_-]{80,2048}")
                || (joined.length() - PREFIX.length()) % 4 == 1) {
            throw new ProblemException(
                    ProblemCode.INVALID_CODE,
                    "this is not a whole enrolment code; one starts with " + PREFIX + ", or a device's invitation with "
                            + INVITATION_PREFIX);
        }
        byte[] decoded = Base64.getUrlDecoder().decode(joined.substring(PREFIX.length()));
        return joined.startsWith(PREFIX)
                ? new CodeText(decoded, null)
                : invitation(
                        Secret.of(Arrays.copyOf(decoded, Secret.KEY_BYTES)),
                        Arrays.copyOfRange(decoded, Secret.KEY_BYTES, decoded.length));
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

    /** What an invitation is stored under. It differs from {@link #hash}, so that no CA takes one for a registrar's code. */
    public byte[] invitationHash() {
        return Transcript.of("invitation code").add(bytes).hash();
    }

    /** The id that the invited device will have. */
    public UUID deviceId() {
        return deviceId(invitationHash());
    }

    /** A UUID of version 8. It comes from the hash, so that no two invitations give the same. */
    public static UUID deviceId(byte[] invitationHash) {
        ByteBuffer bits = ByteBuffer.wrap(invitationHash);
        return new UUID((bits.getLong() & ~0xf000L) | 0x8000L, (bits.getLong() & (-1L >>> 2)) | Long.MIN_VALUE);
    }

    /** Empty unless this is an invitation. */
    public Optional<Secret> attachmentKey() {
        return Optional.ofNullable(seed).map(own -> own.derive(Transcript.of("invitation attachment")));
    }

    /** What is sent to the CA. */
    public String reveal() {
        return PREFIX + encode(bytes);
    }

    /** What the bearer is given. For an invitation, it must never be sent to the CA. */
    public String revealToBearer() {
        return seed == null
                ? reveal()
                : INVITATION_PREFIX
                        + encode(join(seed.reveal(), Arrays.copyOfRange(bytes, SECRET_BYTES, bytes.length)));
    }

    private static String encode(byte[] bytes) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }

    private static byte[] join(byte[] first, byte[] second) {
        return org.bouncycastle.util.Arrays.concatenate(first, second);
    }

    @Override
    public String toString() {
        return "CodeText";
    }
}
