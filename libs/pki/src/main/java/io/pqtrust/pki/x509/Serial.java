package io.pqtrust.pki.x509;

import io.pqtrust.api.Arguments;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.Transcript;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bouncycastle.asn1.ASN1Integer;

/** A certificate's serial number. Accepts the spellings that tools print; always prints lower-case hex. */
public record Serial(BigInteger value) {
    private static final Pattern HEX = Pattern.compile("(?:0x)?0*([0-9a-f]{1,40})");
    private static final Pattern SEPARATOR = Pattern.compile("[:\\s\\h]");
    static final int MAX_BITS = 160;
    public static final int MAX_DIGITS = MAX_BITS / 4;

    /** A bound serial has this many bytes: a mark in the first four bits, random bits, and a tag. */
    private static final int BOUND_BYTES = 17;

    private static final int MARK = 0x30;
    private static final int TAG_BYTES = 8;

    public Serial {
        Arguments.required(value, "value");
        if (value.signum() < 0 || value.bitLength() > MAX_BITS) {
            throw new ProblemException(
                    ProblemCode.INVALID_SERIAL, "a serial number is not negative and has at most 20 bytes");
        }
    }

    /** 128 random bits after a byte that is never zero and never sets the sign, so every serial prints at one length. */
    public static Serial random() {
        byte[] bytes = Randomness.bytes(17);
        bytes[0] = (byte) ((bytes[0] & 0x3f) | 0x40);
        return new Serial(new BigInteger(1, bytes));
    }

    /**
     * 68 random bits and a hash of them with the issuer's key. Anyone can therefore tell the certificate that was given
     * this serial from another CA's copy, even without having seen the original.
     */
    public static Serial boundTo(PublicKey issuer) {
        byte[] bytes = Randomness.bytes(BOUND_BYTES);
        bytes[0] = (byte) ((bytes[0] & 0x0f) | MARK);
        return new Serial(new BigInteger(1, tagged(bytes, issuer.hash())));
    }

    /** Whether it has the form that {@link #boundTo} gives, but not for the issuer's key that has this SHA-256. */
    public boolean isBoundToAnotherIssuer(byte[] issuerKeyHash) {
        byte[] bytes = value.toByteArray();
        return bytes.length == BOUND_BYTES
                && (bytes[0] & 0xf0) == MARK
                && !Arrays.equals(bytes, tagged(bytes, issuerKeyHash));
    }

    private static byte[] tagged(byte[] serial, byte[] issuerKeyHash) {
        byte[] random = Arrays.copyOf(serial, BOUND_BYTES - TAG_BYTES);
        byte[] tag = Transcript.of("serial").add(issuerKeyHash).add(random).hash();
        return ByteBuffer.allocate(BOUND_BYTES)
                .put(random)
                .put(tag, 0, TAG_BYTES)
                .array();
    }

    public static Serial parse(String text) {
        Arguments.required(text, "text");
        return tryParse(text)
                .orElseThrow(() -> new ProblemException(
                        ProblemCode.INVALID_SERIAL,
                        "\"" + text + "\" is not a serial number; give up to 40 hex digits"));
    }

    public static Optional<Serial> tryParse(String text) {
        Arguments.required(text, "text");
        // The spelling in records and keys, which are read far more often than what people type.
        if (text.length() <= MAX_DIGITS && text.length() % 2 == 0 && isLowerCaseHex(text)) {
            return Optional.of(new Serial(new BigInteger(1, HexFormat.of().parseHex(text))));
        }
        Matcher hex =
                HEX.matcher(SEPARATOR.matcher(text.toLowerCase(Locale.ROOT)).replaceAll(""));
        return hex.matches() ? Optional.of(new Serial(new BigInteger(hex.group(1), 16))) : Optional.empty();
    }

    /** Whether the text is one or more hex digits, in lower case. */
    public static boolean isLowerCaseHex(String text) {
        for (int at = 0; at < text.length(); at++) {
            char digit = text.charAt(at);
            // Of the hex digits, only the capitals lack this bit. Comparing ranges would mispredict half of the time.
            if (!HexFormat.isHexDigit(digit) || (digit & 0x20) == 0) {
                return false;
            }
        }
        return !text.isEmpty();
    }

    /** Tolerates a number that RFC 5280 would not allow, but not one so long that printing it would take minutes. */
    static BigInteger bounded(String what, ASN1Integer number) {
        BigInteger value = number.getValue();
        if (value.bitLength() > Certificate.MAX_NUMBER_BYTES * Byte.SIZE) {
            throw Der.malformed(what, "has more than " + Certificate.MAX_NUMBER_BYTES + " bytes");
        }
        return value;
    }

    @Override
    public String toString() {
        byte[] bytes = value.toByteArray();
        return HexFormat.of().formatHex(bytes, bytes.length > 1 && bytes[0] == 0 ? 1 : 0, bytes.length);
    }
}
