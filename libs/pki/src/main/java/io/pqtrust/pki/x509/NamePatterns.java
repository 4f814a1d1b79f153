package io.pqtrust.pki.x509;

import io.pqtrust.api.Printable;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.jspecify.annotations.Nullable;

/**
 * The names that a profile or a token permits. A pattern is a subject such as {@code O=Bank A,CN=*}, or an alternative
 * name such as {@code DNS:*.bank-a.example}, in which a star stands for any text within one part of the name:
 * an attribute, either side of a mailbox, or a component of a URI. With no patterns, every name is permitted.
 *
 * <p>A mailbox, host, IP address or URI inside a subject needs a pattern of its kind, as an alternative name does, unless
 * the subject's pattern spells one out, as {@code O=Bank A,CN=*.bank-a.example} does.
 */
public final class NamePatterns {
    public static final NamePatterns ANY = of(List.of());

    private static final int MAX_PATTERNS = 100;

    private final List<String> texts;
    private final List<Name> subjects = new ArrayList<>();
    private final Map<AltName.Kind, List<String>> alternatives = new EnumMap<>(AltName.Kind.class);

    private NamePatterns(List<String> texts) {
        this.texts = texts;
        for (String text : texts) {
            AltName.Kind.starting(text)
                    .ifPresentOrElse(
                            kind -> alternatives
                                    .computeIfAbsent(kind, absent -> new ArrayList<>())
                                    .add(text.substring(text.indexOf(':') + 1)
                                            .strip()
                                            .toLowerCase(Locale.ROOT)),
                            () -> subjects.add(Name.parse(text)));
        }
    }

    /** Reads patterns as someone has typed them. */
    public static NamePatterns of(List<String> patterns) {
        return read(patterns, NameParser.Syntax.TYPED);
    }

    /** Reads patterns from the database, where those that release 0.1.0 stored must keep their meaning. */
    public static NamePatterns stored(List<String> patterns) {
        return read(patterns, NameParser.Syntax.STORED);
    }

    private static NamePatterns read(List<String> patterns, NameParser.Syntax syntax) {
        if (patterns.size() > MAX_PATTERNS) {
            throw new ProblemException(
                    ProblemCode.INVALID_REQUEST, "there may be at most " + MAX_PATTERNS + " name patterns");
        }
        return new NamePatterns(patterns.stream()
                .map(pattern -> unambiguous(pattern.strip(), syntax))
                .toList());
    }

    /** The pattern in a spelling that means the same whether it is next stored or typed. */
    private static String unambiguous(String pattern, NameParser.Syntax syntax) {
        if (isForAddress(pattern)) {
            return pattern;
        }
        Name meant = Name.parse(pattern, syntax);
        try {
            if (Arrays.stream(NameParser.Syntax.values())
                    .allMatch(any -> Name.parse(pattern, any).equals(meant))) {
                return pattern;
            }
        } catch (ProblemException onlyOneSyntaxReadsIt) {
            // The pattern is printed afresh below.
        }
        // Stripping would take an escaped last space from its backslash.
        return meant.toString().replaceFirst("\\\\ $", "\\\\20");
    }

    /** Whether the pattern is for a host, an IP address, a mailbox, a URI or a UPN, and not for a subject. */
    public static boolean isForAddress(String pattern) {
        return AltName.Kind.starting(pattern.strip()).isPresent();
    }

    public List<String> texts() {
        return texts;
    }

    /** The first of a certificate's names that no pattern permits. */
    public Optional<String> firstRefused(Name subject, List<AltName> others) {
        return firstRefused(subject, SubjectAddress.in(subject).toList(), others);
    }

    /**
     * The same for a user's certificate that no TLS client would accept from a server. Its CN may have dots, as
     * {@code alice.smith} has, without being taken for a host.
     */
    public Optional<String> firstRefusedForUser(Name subject, List<AltName> others) {
        return firstRefused(
                subject,
                SubjectAddress.in(subject)
                        .filter(address -> address.kind() != AltName.Kind.DNS)
                        .toList(),
                others);
    }

    private Optional<String> firstRefused(Name subject, List<SubjectAddress> addresses, List<AltName> others) {
        if (texts.isEmpty()) {
            return Optional.empty();
        }
        boolean namedByOthersAlone = subject.isEmpty() && !others.isEmpty();
        if (!namedByOthersAlone && matching(subject).isEmpty() && !isPermittedHost(subject)) {
            return Optional.of(subject.toString());
        }
        return others.stream()
                .filter(name -> !permits(name.kind(), name.value()))
                .map(AltName::toString)
                .findFirst()
                .or(() -> addresses.stream()
                        .filter(address -> !permits(subject, address))
                        .map(address -> Printable.of(address.toString()) + " in the subject")
                        .findFirst());
    }

    /**
     * Whether each of the other's patterns lies within one of these. Its stars are read as plain text, which only a star
     * of these can match.
     */
    public boolean includes(NamePatterns other) {
        if (texts.isEmpty() || other.texts.isEmpty()) {
            return texts.isEmpty();
        }
        return other.subjects.stream()
                        .allMatch(inner -> !matching(inner).isEmpty()
                                && SubjectAddress.in(inner).allMatch(address -> permits(inner, address)))
                && other.alternatives.entrySet().stream()
                        .allMatch(kind -> kind.getValue().stream().allMatch(glob -> permits(kind.getKey(), glob)));
    }

    private List<Name> matching(Name subject) {
        return subjects.stream().filter(pattern -> matches(pattern, subject)).toList();
    }

    /** Every value of each attribute that the pattern has must match, so a second {@code O} takes a subject out. */
    private static boolean matches(Name pattern, Name subject) {
        return pattern.folded().entrySet().stream().allMatch(wanted -> {
            Set<String> values = subject.folded().getOrDefault(wanted.getKey(), Set.of());
            return !values.isEmpty()
                    && values.stream()
                            .allMatch(value -> wanted.getValue().stream().anyMatch(glob -> Globs.matches(glob, value)));
        });
    }

    /** A server's subject is often its host's name or address and no more. */
    public boolean isPermittedHost(Name subject) {
        return subject.folded().keySet().equals(Set.of(BCStyle.CN.getId()))
                && subject.values(BCStyle.CN)
                        .allMatch(name -> AltName.isAddress(name)
                                ? permits(AltName.Kind.IP, name)
                                : (AltName.isHost(name) && permits(AltName.Kind.DNS, name)));
    }

    boolean permits(AltName.Kind kind, String value) {
        return alternatives.getOrDefault(kind, List.of()).stream()
                .anyMatch(glob -> Globs.matches(kind, glob, value.toLowerCase(Locale.ROOT)));
    }

    private boolean permits(Name subject, SubjectAddress address) {
        return permits(address.kind(), address.value())
                || matching(subject).stream().flatMap(SubjectAddress::in).anyMatch(spelt -> spelt.permits(address));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof NamePatterns that && texts.equals(that.texts);
    }

    @Override
    public int hashCode() {
        return texts.hashCode();
    }

    @Override
    public String toString() {
        return Printable.of(String.join("; ", texts));
    }
}
