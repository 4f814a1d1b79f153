package io.pqtrust.pki.x509;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.bouncycastle.asn1.ASN1GeneralizedTime;
import org.bouncycastle.asn1.ASN1UTCTime;
import org.bouncycastle.asn1.BERTags;
import org.bouncycastle.asn1.x509.Time;

/** Writes RFC 5280's two forms of time. Bouncy Castle builds several date formats for each, which is slow. */
final class Times {
    private static final DateTimeFormatter SHORT = DateTimeFormatter.ofPattern("uuMMddHHmmss'Z'", Locale.ROOT);
    private static final DateTimeFormatter LONG = DateTimeFormatter.ofPattern("uuuuMMddHHmmss'Z'", Locale.ROOT);

    private Times() {}

    static Time of(Instant instant) {
        LocalDateTime utc = LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
        return Der.reading(
                "time",
                () -> utc.getYear() >= 1950 && utc.getYear() < 2050
                        ? new Time(ASN1UTCTime.getInstance(encode(BERTags.UTC_TIME, SHORT.format(utc))))
                        : new Time(
                                ASN1GeneralizedTime.getInstance(encode(BERTags.GENERALIZED_TIME, LONG.format(utc)))));
    }

    private static byte[] encode(int tag, String text) {
        return Der.tagged(tag, text.getBytes(US_ASCII));
    }
}
