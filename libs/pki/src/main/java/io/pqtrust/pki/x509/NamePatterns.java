package io.pqtrust.pki.x509;

import io.pqtrust.api.Printable;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import java.util.ArrayList;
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
 * name such as {@code DNS:*.bank-a.example}, in which a star stands for any text. With no patterns, every name is
 * permitted.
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

    public static NamePatterns of(List<String> patterns) {
        if (patterns.size() > MAX_PATTERNS) {
            throw new ProblemException(
                    ProblemCode.INVALID_REQUEST, "there may be at most " + MAX_PATTERNS + " name patterns");
        }
        return new NamePatterns(patterns.stream().map(String::strip).toList());
    }

    public List<String> texts() {
        return texts;
    }

    /** The first of a certificate's names that no pattern permits. */
    public Optional<String> firstRefused(Name subject, List<AltName> others) {
        if (texts.isEmpty()) {
            return Optional.empty();
        }
        if (subjects.stream().noneMatch(pattern -> matches(pattern, subject)) && !isPermittedHost(subject)) {
            return Optional.of(subject.toString());
        }
        return others.stream()
                .filter(name -> !permits(name.kind(), name.value()))
                .map(AltName::toString)
                .findFirst();
    }

    /**
     * Whether each of the other's patterns lies within one of these. Its stars are read as plain text, which only a star
     * of these can match.
     */
    public boolean includes(NamePatterns other) {
        if (texts.isEmpty() || other.texts.isEmpty()) {
            return texts.isEmpty();
        }
        return other.subjects.stream().allMatch(inner -> subjects.stream().anyMatch(outer -> matches(outer, inner)))
                && other.alternatives.entrySet().stream()
                        .allMatch(kind -> kind.getValue().stream().allMatch(glob -> permits(kind.getKey(), glob)));
    }

    /** Every value of each attribute that the pattern has must match, so a second {@code O} takes a subject out. */
    private static boolean matches(Name pattern, Name subject) {
        return pattern.folded().entrySet().stream().allMatch(wanted -> {
            Set<String> values = subject.folded().getOrDefault(wanted.getKey(), Set.of());
            return !values.isEmpty()
                    && values.stream()
                            .allMatch(value -> wanted.getValue().stream().anyMatch(glob -> matches(glob, value)));
        });
    }

    /** A server's subject is often its host's name and no more. */
    private boolean isPermittedHost(Name subject) {
        return subject.folded().keySet().equals(Set.of(BCStyle.CN.getId()))
                && subject.values(BCStyle.CN).allMatch(name -> AltName.isHost(name) && permits(AltName.Kind.DNS, name));
    }

    private boolean permits(AltName.Kind kind, String value) {
        return alternatives.getOrDefault(kind, List.of()).stream()
                .anyMatch(glob -> matches(glob, value.toLowerCase(Locale.ROOT)));
    }

    /** Takes each piece at its first place, so no input makes it backtrack. */
    private static boolean matches(String glob, String text) {
        String[] pieces = glob.split("\\*", -1);
        if (pieces.length == 1) {
            return text.equals(glob);
        }
        int at = text.startsWith(pieces[0]) ? pieces[0].length() : -1;
        for (int i = 1; i < pieces.length - 1 && at >= 0; i++) {
            int found = text.indexOf(pieces[i], at);
            at = found < 0 ? -1 : found + pieces[i].length();
        }
        return at >= 0 && text.substring(at).endsWith(pieces[pieces.length - 1]);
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
