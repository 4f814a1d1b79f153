package io.pqtrust.pki.x509;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.Transcript;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/** What someone knows of a user's name: some attributes of the subject, or the common name alone. */
public record NameQuery(Name attributes) {
    private static final int TERM_BYTES = 16;

    /** Shorter hex, such as "ada", may well be a name. Every serial that a CA here issues is longer. */
    private static final int SURELY_A_SERIAL = 32;

    /** The serial that the text is, if it cannot be meant as a name. A short one starts with {@code 0x}. */
    public static Optional<Serial> asSerial(String text) {
        return Serial.tryParse(text)
                .filter(serial -> text.startsWith("0x") || serial.toString().length() >= SURELY_A_SERIAL);
    }

    /** Text without an equals sign is a common name, whatever else it holds. */
    public static NameQuery parse(String text) {
        if (text.isBlank()) {
            throw new ProblemException(
                    ProblemCode.INVALID_NAME, "the subject is missing; give a name such as Bob or CN=Bob,O=Bank B");
        }
        return new NameQuery(parse(text, "CN"));
    }

    /** Text without an equals sign is the value of one attribute of this type. */
    static Name parse(String text, String type) {
        return Name.parse(
                text.contains("=") ? text : "/" + type + "=" + text.strip().replaceAll("[\\\\/]", "\\\\$0"));
    }

    /** The name as this user means it: one that gives no organisation is within the user's own. */
    public NameQuery askedBy(Name caller) {
        return hasOrganisation() ? this : new NameQuery(attributes.followedBy(caller.organisation()));
    }

    public boolean hasOrganisation() {
        return !attributes.organisation().isEmpty();
    }

    /** Whether a search for these attributes finds the subject. */
    public boolean matches(Name subject) {
        return subject.isWithin(attributes);
    }

    /** Whether it matches, and is also the subject's organisation's. A name that gives none means a user who has none. */
    public boolean means(Name subject) {
        return matches(subject) && attributes.organisation().matches(subject.organisation());
    }

    /** A subject matches if and only if its own terms include all of these. */
    public List<String> terms() {
        return terms(attributes);
    }

    /** A subject's keys in an index: for each type of attribute, a hash of its values in hex. */
    public static List<String> terms(Name subject) {
        return subject.folded().entrySet().stream()
                .map(attribute -> {
                    Transcript term = Transcript.of("name term").add(attribute.getKey());
                    attribute.getValue().stream().sorted().forEachOrdered(term::add);
                    return HexFormat.of().formatHex(term.hash(), 0, TERM_BYTES);
                })
                .toList();
    }

    @Override
    public String toString() {
        return attributes.toString();
    }
}
