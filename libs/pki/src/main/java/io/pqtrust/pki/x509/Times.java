package io.pqtrust.pki.x509;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.bouncycastle.asn1.ASN1GeneralizedTime;
import org.bouncycastle.asn1.ASN1Primitive;
import org.bouncycastle.asn1.BERTags;
import org.bouncycastle.asn1.x509.Time;

/** Writes RFC 5280's two forms of time. Bouncy Castle builds several date formats for each, which is slow. */
final class Times {
    private static final DateTimeFormatter SHORT = DateTimeFormatter.ofPattern("uuMMddHHmmss'Z'", Locale.ROOT);
    private static final DateTimeFormatter LONG = DateTimeFormatter.ofPattern("uuuuMMddHHmmss'Z'", Locale.ROOT);

    private Times() {}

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
