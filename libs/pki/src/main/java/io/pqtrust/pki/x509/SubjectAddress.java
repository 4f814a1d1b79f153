package io.pqtrust.pki.x509;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.bouncycastle.asn1.x500.style.BCStyle;

/**
 * A mailbox, host, IP address or URI inside a subject, which a verifier may take for an alternative name. It need not be
 * well-formed, since verifiers are lenient, and in a pattern it may have stars.
 *
 * @param attribute the OID of the attribute that holds it
 * @param value folded, as {@link Name#folded(String)} does
 */
record SubjectAddress(String attribute, AltName.Kind kind, String value) {
    /** PKCS #9's emailAddress, and RFC 4524's mail. */
    private static final List<String> MAIL = List.of(BCStyle.EmailAddress.getId(), "0.9.2342.19200300.100.1.3");

    private static final Pattern URI = Pattern.compile("[^\\s:]++://\\S*+");
    private static final Pattern MAILBOX = Pattern.compile("[^\\s@]++@\\S++");
    private static final Pattern IPV4 = Pattern.compile("(?=.*\\d)[\\d*]++\\.[\\d*.]++");
    private static final Pattern IPV6 = Pattern.compile("(?=.*::|(?:[^:]*+:){7})[\\p{XDigit}*:.]++");
    private static final Pattern HOST = Pattern.compile("[\\w*-]++\\.[\\w*.-]++");

    static Stream<SubjectAddress> in(Name subject) {
        String common = BCStyle.CN.getId();
        return Stream.concat(
                MAIL.stream()
                        .flatMap(mail -> values(subject, mail)
                                .map(value -> new SubjectAddress(mail, AltName.Kind.EMAIL, value))),
                values(subject, common)
                        .flatMap(value -> kindOf(value).map(kind -> new SubjectAddress(common, kind, value)).stream()));
    }

    /** Whether this, as part of a pattern, permits the other. */
    boolean permits(SubjectAddress other) {
        return attribute.equals(other.attribute) && kind == other.kind && Globs.matches(kind, value, other.value);
    }

    private static Stream<String> values(Name subject, String attribute) {
        return subject.folded().getOrDefault(attribute, Set.of()).stream();
    }

    private static Optional<AltName.Kind> kindOf(String commonName) {
        if (!commonName.contains(".") && !commonName.contains(":") && !commonName.contains("@")) {
            return Optional.empty();
        }
        if (URI.matcher(commonName).matches()) {
            return Optional.of(AltName.Kind.URI);
        }
        if (MAILBOX.matcher(commonName).matches()) {
            return Optional.of(AltName.Kind.EMAIL);
        }
        if (IPV4.matcher(commonName).matches() || IPV6.matcher(commonName).matches()) {
            return Optional.of(AltName.Kind.IP);
        }
        return HOST.matcher(commonName).matches() ? Optional.of(AltName.Kind.DNS) : Optional.empty();
    }

    /** As an alternative name is written. */
    @Override
    public String toString() {
        return (kind == AltName.Kind.EMAIL ? "email" : kind.name()) + ":" + value;
    }
}
