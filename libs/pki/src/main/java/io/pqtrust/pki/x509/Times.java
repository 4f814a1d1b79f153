package io.pqtrust.pki.x509;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.regex.Pattern;
import org.bouncycastle.asn1.ASN1GeneralizedTime;
import org.bouncycastle.asn1.ASN1Primitive;
import org.bouncycastle.asn1.BERTags;
import org.bouncycastle.asn1.x509.Time;

/** Reads and writes RFC 5280's two forms of time. Bouncy Castle builds several date formats for each, which is slow. */
final class Times {
    private static final DateTimeFormatter SHORT = DateTimeFormatter.ofPattern("uuMMddHHmmss'Z'", Locale.ROOT);
    private static final DateTimeFormatter LONG = DateTimeFormatter.ofPattern("uuuuMMddHHmmss'Z'", Locale.ROOT);
    private static final Pattern FORM = Pattern.compile("[0-9]{14}Z");

    private Times() {}

    /** No other form. Bouncy Castle also takes a time without a zone, and reads it in this machine's. */
    static Instant read(byte[] encoded) {
        String text = new String(encoded, 2, encoded.length - 2, US_ASCII);
        String century = encoded[0] != BERTags.UTC_TIME ? "" : text.charAt(0) < '5' ? "20" : "19";
        String full = century + text;
        if (!isTime(encoded[0]) || !FORM.matcher(full).matches()) {
            throw new IllegalArgumentException("an element is not a time");
        }
        return LocalDateTime.of(
                        Integer.parseInt(full, 0, 4, 10),
                        pair(full, 4),
                        pair(full, 6),
                        pair(full, 8),
                        pair(full, 10),
                        pair(full, 12))
                .toInstant(ZoneOffset.UTC);
    }

    private static int pair(String digits, int at) {
        return Integer.parseInt(digits, at, at + 2, 10);
    }

    static boolean isTime(byte tag) {
        return tag == BERTags.UTC_TIME || tag == BERTags.GENERALIZED_TIME;
    }

    static Time of(Instant instant) {
        return Der.reading("time", () -> Time.getInstance(ASN1Primitive.fromByteArray(encoded(instant))));
    }

    static byte[] encoded(Instant instant) {
        int year = instant.atOffset(ZoneOffset.UTC).getYear();
        return year >= 1950 && year < 2050
                ? encode(BERTags.UTC_TIME, SHORT, instant)
                : encode(BERTags.GENERALIZED_TIME, LONG, instant);
    }

    static ASN1GeneralizedTime generalized(Instant instant) {
        return ASN1GeneralizedTime.getInstance(encode(BERTags.GENERALIZED_TIME, LONG, instant));
    }

    private static byte[] encode(int tag, DateTimeFormatter format, Instant instant) {
        return Der.tagged(tag, format.format(instant.atOffset(ZoneOffset.UTC)).getBytes(US_ASCII));
    }
}
