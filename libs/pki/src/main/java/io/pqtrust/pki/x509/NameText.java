package io.pqtrust.pki.x509;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.ASN1Primitive;
import org.bouncycastle.asn1.x500.AttributeTypeAndValue;
import org.bouncycastle.asn1.x500.RDN;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.style.BCStyle;

/**
 * A name as text: with commas and the escapes of RFC 4514 or, for input, with OpenSSL's slashes. Bouncy Castle drops some
 * escapes in each direction, so it prints two names alike, and reads a name that it printed as another.
 */
final class NameText {
    private static final Style STYLE = new Style();
    private static final Pattern TYPE = Pattern.compile("([^=,+]*+)=\\s*+");
    private static final Pattern HEX_VALUE = Pattern.compile("#([^,+]*+)");
    private static final Pattern HEX_PAIR = Pattern.compile("\\\\(\\p{XDigit}{2})");

    private final String text;
    private int at;

    private NameText(String text) {
        this.text = text;
    }

    /** Throws an unchecked exception whose message says what is wrong. */
    static X500Name parse(String text) {
        if (!UTF_8.newEncoder().canEncode(text)) {
            throw new IllegalArgumentException("it holds half a character");
        }
        return text.strip().startsWith("/") ? slashed(text.stripLeading()) : new NameText(text).withCommas();
    }

    static String of(X500Name name) {
        return Arrays.stream(name.getRDNs())
                .map(rdn ->
                        Arrays.stream(rdn.getTypesAndValues()).map(NameText::of).collect(Collectors.joining("+")))
                .collect(Collectors.joining(","));
    }

    static String of(ASN1ObjectIdentifier type) {
        return Objects.requireNonNullElse(STYLE.oidToDisplayName(type), type.getId());
    }

    private static String of(AttributeTypeAndValue attribute) {
        String value = Name.text(attribute);
        if (!Name.isText(attribute)) {
            return of(attribute.getType()) + "=" + value;
        }
        int first = (int) value.chars().takeWhile(next -> next == ' ').count();
        int end = value.length();
        while (end > first && value.charAt(end - 1) == ' ') {
            end--;
        }
        var text = new StringBuilder(of(attribute.getType())).append('=');
        for (int at = 0; at < value.length(); at++) {
            char next = value.charAt(at);
            boolean special = at < first || at >= end || (at == 0 && next == '#') || ",\"\\+=<>;".indexOf(next) >= 0;
            text.append(special ? "\\" : "").append(next);
        }
        return text.toString();
    }

    private static X500Name slashed(String text) {
        List<RDN> names = new ArrayList<>();
        var attribute = new StringBuilder();
        // A last space that is escaped belongs to the value.
        int end = text.stripTrailing().length();
        for (int at = 1; at < end; at++) {
            char next = text.charAt(at);
            if (next == '/') {
                names.add(plain(attribute.toString()));
                attribute.setLength(0);
            } else {
                attribute.append(next == '\\' && at + 1 < text.length() ? text.charAt(++at) : next);
            }
        }
        if (!attribute.isEmpty()) {
            names.add(plain(attribute.toString()));
        }
        return new X500Name(names.toArray(RDN[]::new));
    }

    private static RDN plain(String attribute) {
        int equals = attribute.indexOf('=');
        if (equals < 0) {
            throw lacksEquals();
        }
        ASN1ObjectIdentifier type =
                STYLE.attrNameToOID(attribute.substring(0, equals).strip());
        return new RDN(type, STYLE.value(type, attribute.substring(equals + 1)));
    }

    private X500Name withCommas() {
        List<RDN> names = new ArrayList<>();
        List<AttributeTypeAndValue> together = new ArrayList<>();
        for (; at <= text.length(); at++) {
            together.add(attribute());
            if (!text.startsWith("+", at)) {
                names.add(new RDN(together.toArray(AttributeTypeAndValue[]::new)));
                together.clear();
            }
        }
        return new X500Name(names.toArray(RDN[]::new));
    }

    private AttributeTypeAndValue attribute() {
        Matcher name = here(TYPE);
        if (!name.lookingAt()) {
            throw lacksEquals();
        }
        ASN1ObjectIdentifier type = STYLE.attrNameToOID(name.group(1).strip());
        at = name.end();
        Matcher hex = here(HEX_VALUE);
        if (!hex.lookingAt()) {
            return new AttributeTypeAndValue(type, STYLE.value(type, unescaped()));
        }
        at = hex.end();
        return new AttributeTypeAndValue(
                type,
                Der.decoding(
                        "value in hex", HexFormat.of().parseHex(hex.group(1).strip()), NameText::primitive));
    }

    /** Reads up to the next separator. Spaces at the end count only if they are escaped or quoted. */
    private String unescaped() {
        var bytes = new ByteArrayOutputStream();
        int kept = 0;
        boolean quoted = false;
        while (at < text.length() && (quoted || ",+".indexOf(text.charAt(at)) < 0)) {
            char next = text.charAt(at);
            if (next == '"') {
                quoted = !quoted;
                at++;
            } else {
                bytes.writeBytes(next == '\\' ? escaped() : character());
                kept = quoted || " \t\r\n".indexOf(next) < 0 ? bytes.size() : kept;
            }
        }
        if (quoted) {
            throw new IllegalArgumentException("a quote is not closed");
        }
        try {
            return UTF_8.newDecoder()
                    .decode(ByteBuffer.wrap(bytes.toByteArray(), 0, kept))
                    .toString();
        } catch (CharacterCodingException e) {
            throw new IllegalArgumentException("its escapes are not UTF-8", e);
        }
    }

    private byte[] escaped() {
        Matcher pair = here(HEX_PAIR);
        if (pair.lookingAt()) {
            at = pair.end();
            return HexFormat.of().parseHex(pair.group(1));
        }
        if (++at == text.length() || Character.isLetterOrDigit(text.codePointAt(at))) {
            throw new IllegalArgumentException("a backslash that is part of a value must be doubled");
        }
        return character();
    }

    private byte[] character() {
        String character = Character.toString(text.codePointAt(at));
        at += character.length();
        return character.getBytes(UTF_8);
    }

    private Matcher here(Pattern pattern) {
        return pattern.matcher(text).region(at, text.length());
    }

    private static ASN1Primitive primitive(byte[] encoded) {
        try {
            return requireNonNull(ASN1Primitive.fromByteArray(encoded));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static IllegalArgumentException lacksEquals() {
        return new IllegalArgumentException("an attribute lacks its =");
    }

    /** Chooses each attribute's kind of string. */
    private static final class Style extends BCStyle {
        /** Bouncy Castle cuts each letter of an email address or the like down to one byte, and so makes it another. */
        ASN1Encodable value(ASN1ObjectIdentifier type, String text) {
            ASN1Encodable encoded = encodeStringValue(type, text);
            if (!Name.canHold(encoded, text)) {
                throw new IllegalArgumentException(
                        "its " + oidToDisplayName(type) + " has a character that X.509 does not allow there");
            }
            return encoded;
        }
    }
}
