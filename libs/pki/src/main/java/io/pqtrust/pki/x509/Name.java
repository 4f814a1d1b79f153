package io.pqtrust.pki.x509;

import io.pqtrust.api.Arguments;
import io.pqtrust.api.Printable;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.bouncycastle.asn1.ASN1BitString;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1IA5String;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.ASN1PrintableString;
import org.bouncycastle.asn1.ASN1String;
import org.bouncycastle.asn1.ASN1UniversalString;
import org.bouncycastle.asn1.DERUTF8String;
import org.bouncycastle.asn1.x500.AttributeTypeAndValue;
import org.bouncycastle.asn1.x500.RDN;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.jspecify.annotations.Nullable;

/** A distinguished name. It keeps the bytes it was read from, and is written and printed in the order it is encoded. */
public final class Name {
    /** The longest encoding that is read. */
    public static final int MAX_BYTES = 4096;

    public static final int MAX_ATTRIBUTES = 64;

    /** The longest text that is parsed, which leaves room to escape every byte. */
    public static final int MAX_TEXT = 4 * MAX_BYTES;

    public static final Name EMPTY = new Name(new X500Name(new RDN[0]));

    private static final Pattern SPACES = Pattern.compile("\\s+");

    private final X500Name name;
    private final byte[] der;
    private final List<AttributeTypeAndValue> attributes = new ArrayList<>();

    /** Sorting a bundle compares every name with every other, so this is kept. */
    private volatile @Nullable Map<String, Set<String>> folded;

    private Name(X500Name name) {
        this.name = name;
        this.der = Der.of(name);
        if (der.length > MAX_BYTES) {
            throw new ProblemException(
                    ProblemCode.INVALID_NAME,
                    "a name may have %s bytes, and this one has %s".formatted(MAX_BYTES, der.length));
        }
        for (RDN rdn : name.getRDNs()) {
            Collections.addAll(attributes, rdn.getTypesAndValues());
        }
        if (attributes.size() > MAX_ATTRIBUTES) {
            throw new ProblemException(
                    ProblemCode.INVALID_NAME,
                    "a name may have " + MAX_ATTRIBUTES + " attributes, and this one has more");
        }
    }

    /** Reads every attribute once, so that a name which exists can be printed and compared. */
    static Name of(X500Name name) {
        return Der.reading("name", () -> {
            Name read = new Name(name);
            read.attributes.forEach(Name::text);
            return read;
        });
    }

    public static Name decode(byte[] der) {
        Arguments.required(der, "der");
        return of(Der.decoding("name", der, X500Name::getInstance));
    }

    /**
     * Reads {@code CN=Zoë, O="Müller, GmbH"} or OpenSSL's {@code /CN=Zoë/O=Müller, GmbH}, with the attribute names of
     * OpenSSL and Windows. Text that can be read in two ways is refused.
     */
    public static Name parse(String text) {
        Arguments.required(text, "text");
        return parse(text, NameParser.Syntax.TYPED);
    }

    static Name parse(String text, NameParser.Syntax syntax) {
        if (text.length() > MAX_TEXT) {
            throw new ProblemException(
                    ProblemCode.INVALID_NAME,
                    "a name may be written in " + MAX_TEXT + " characters, and this one has " + text.length());
        }
        try {
            Name parsed = of(NameParser.parse(text, syntax));
            if (parsed.isEmpty()
                    || parsed.attributes().anyMatch(attribute -> text(attribute).isBlank())) {
                throw new IllegalArgumentException("an attribute has no value");
            }
            // A value in hex may be any ASN.1, so the result must pass as an encoding too.
            return decode(parsed.der);
        } catch (RuntimeException e) {
            throw new ProblemException(
                    ProblemCode.INVALID_NAME,
                    "\"%s\" is not a distinguished name (%s); write it like CN=Alice,O=Example"
                            .formatted(text, e.getMessage()),
                    e);
        }
    }

    public byte[] der() {
        return der.clone();
    }

    public boolean isEmpty() {
        return name.size() == 0;
    }

    /** Whether the names have the same attributes in any order, ignoring case and spacing. */
    public boolean matches(Name other) {
        Arguments.required(other, "other");
        return folded().equals(other.folded());
    }

    /** The stricter comparison of RFC 5280, section 7.1, by which certificates are chained: the order counts. */
    boolean isSameAs(Name other) {
        // The folded attributes are kept, so a CA is told from its issuer without folding either again.
        return equals(other)
                || (folded().equals(other.folded()) && foldedInOrder().equals(other.foldedInOrder()));
    }

    private List<List<String>> foldedInOrder() {
        return Arrays.stream(name.getRDNs())
                .map(rdn -> Arrays.stream(rdn.getTypesAndValues())
                        .map(attribute -> attribute.getType() + "=" + fold(attribute))
                        .sorted()
                        .toList())
                .toList();
    }

    /**
     * Whether this name agrees with the scope on every attribute type that the scope has. A second {@code O} therefore
     * takes a name out of the scope {@code O=Bank A}.
     */
    public boolean isWithin(Name scope) {
        Map<String, Set<String>> own = folded();
        return scope.folded().entrySet().stream()
                .allMatch(entry -> entry.getValue().equals(own.get(entry.getKey())));
    }

    /** The attributes that say whose this name is: its O, or else its DC. It may have neither. */
    public Name organisation() {
        ASN1ObjectIdentifier type = values(BCStyle.O).findAny().isPresent() ? BCStyle.O : BCStyle.DC;
        return of(new X500Name(attributes()
                .filter(attribute -> attribute.getType().equals(type))
                .map(RDN::new)
                .toArray(RDN[]::new)));
    }

    /** This name, and then the other's attributes. */
    Name followedBy(Name other) {
        return of(new X500Name(Stream.of(this, other)
                .flatMap(part -> Arrays.stream(part.name.getRDNs()))
                .toArray(RDN[]::new)));
    }

    /** The value of its last CN. */
    public Optional<String> commonName() {
        return values(BCStyle.CN).reduce((earlier, later) -> later);
    }

    /** The addresses in its emailAddress attributes, as far as they are well-formed. */
    public List<AltName> mailboxes() {
        return !folded().containsKey(BCStyle.EmailAddress.getId())
                ? List.of()
                : values(BCStyle.EmailAddress)
                        .filter(AltName::isMailbox)
                        .map(address -> new AltName(AltName.Kind.EMAIL, address))
                        .distinct()
                        .toList();
    }

    /** Whether a CN could be taken for a host on the internet. */
    public boolean namesHost() {
        return values(BCStyle.CN).anyMatch(common -> common.contains(".") && common.matches("[\\w*.-]+"));
    }

    /** This name with one CN, which comes last, in place of any that it has. */
    public Name withCommonName(String value) {
        var common = new RDN(BCStyle.CN, new DERUTF8String(value));
        return of(new X500Name(Stream.concat(
                        Arrays.stream(name.getRDNs())
                                .filter(rdn -> Arrays.stream(rdn.getTypesAndValues())
                                        .noneMatch(
                                                attribute -> attribute.getType().equals(BCStyle.CN))),
                        Stream.of(common))
                .toArray(RDN[]::new)));
    }

    /**
     * This name with the right kind of string for each ASCII value that its own kind cannot hold. Several tools put a star,
     * an at sign or an underscore into a PrintableString.
     */
    public Name withValidStrings() {
        if (attributes().allMatch(attribute -> canHold(attribute.getValue(), text(attribute)))) {
            return this;
        }
        return of(new X500Name(Arrays.stream(name.getRDNs())
                .map(rdn -> new RDN(Arrays.stream(rdn.getTypesAndValues())
                        .map(Name::withValidString)
                        .toArray(AttributeTypeAndValue[]::new)))
                .toArray(RDN[]::new)));
    }

    private static AttributeTypeAndValue withValidString(AttributeTypeAndValue attribute) {
        String text = text(attribute);
        try {
            // Nothing says how any other bytes were meant.
            return canHold(attribute.getValue(), text) || !ASN1IA5String.isIA5String(text)
                    ? attribute
                    : NameAttributes.encode(attribute.getType(), text);
        } catch (IllegalArgumentException refusedBeforeSigning) {
            return attribute;
        }
    }

    /** Each attribute as {@code cn=alice}, folded as {@link #folded(String)} folds what is searched for. */
    public List<String> searchTerms() {
        return attributes()
                .map(attribute -> folded(NameAttributes.printed(attribute.getType()) + "=" + fold(attribute)))
                .toList();
    }

    /** Text without its differences of case, composition and spacing. */
    public static String folded(String text) {
        if (isVisibleAscii(text)) {
            return text.toLowerCase(Locale.ROOT);
        }
        return SPACES.matcher(Normalizer.normalize(text, Normalizer.Form.NFKC)
                        .toLowerCase(Locale.ROOT)
                        .strip())
                .replaceAll(" ");
    }

    private static boolean isVisibleAscii(String text) {
        for (int at = 0; at < text.length(); at++) {
            if (text.charAt(at) <= ' ' || text.charAt(at) > '~') {
                return false;
            }
        }
        return true;
    }

    X500Name asn1() {
        return name;
    }

    Stream<String> values(ASN1ObjectIdentifier type) {
        return attributes()
                .filter(attribute -> attribute.getType().equals(type))
                .map(Name::text);
    }

    Stream<AttributeTypeAndValue> attributes() {
        return attributes.stream();
    }

    Map<String, Set<String>> folded() {
        Map<String, Set<String>> known = folded;
        if (known == null) {
            known = new HashMap<>();
            for (AttributeTypeAndValue attribute : attributes) {
                known.computeIfAbsent(attribute.getType().getId(), type -> new HashSet<>())
                        .add(fold(attribute));
            }
            folded = known;
        }
        return known;
    }

    private static String fold(AttributeTypeAndValue attribute) {
        return folded(text(attribute));
    }

    /** The value's text, or else a # and its encoding in hex. */
    static String text(AttributeTypeAndValue attribute) {
        ASN1Encodable value = attribute.getValue();
        return isText(attribute)
                ? ((ASN1String) value).getString()
                : "#" + HexFormat.of().formatHex(Der.of(value.toASN1Primitive()));
    }

    /** Bouncy Castle gives the two other kinds of string only as hex. */
    static boolean isText(AttributeTypeAndValue attribute) {
        ASN1Encodable value = attribute.getValue();
        return value instanceof ASN1String && !(value instanceof ASN1BitString || value instanceof ASN1UniversalString);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Name that && Arrays.equals(der, that.der);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(der);
    }

    /** Text that {@link #parse} reads back. Control characters are escaped, so a name cannot forge a line of a log or drive a terminal. */
    @Override
    public String toString() {
        return Printable.of(NameText.of(name));
    }

    /** Whether the text is in the alphabet of that value's kind of string. */
    static boolean canHold(ASN1Encodable value, String text) {
        return value instanceof ASN1PrintableString
                ? ASN1PrintableString.isPrintableString(text)
                : !(value instanceof ASN1IA5String) || ASN1IA5String.isIA5String(text);
    }
}
