package io.pqtrust.pki.x509;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.Transcript;
import java.text.Normalizer;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** A search for the subjects whose common name starts with some text, in one organisation or in all. */
public final class NamePrefix {
    /** A database limits the size of an index's entries, so a longer name is indexed by its start. */
    public static final int MAX_KEY_BYTES = 255;

    private static final int HASH_BYTES = 16;
    private static final Pattern ACCENTS = Pattern.compile("\\p{InCombiningDiacriticalMarks}");

    private final String prefix;
    private final Name organisation;

    private NamePrefix(String prefix, Name organisation) {
        this.prefix = prefix;
        this.organisation = organisation;
    }

    /**
     * Reads a search as a user typed it.
     *
     * @param prefix plain text, with no wildcards; every name starts with the empty one
     * @param within {@code O=Bank B}, {@code Bank B} or {@code DC=bank,DC=example}; empty for every organisation
     */
    public static NamePrefix of(String prefix, String within) {
        if (within.isBlank()) {
            return new NamePrefix(fold(prefix), Name.EMPTY);
        }
        Name organisation = NameQuery.parse(within, "O");
        if (!organisation.matches(organisation.organisation())) {
            throw new ProblemException(
                    ProblemCode.INVALID_NAME,
                    organisation + " is not an organisation; give only its O, as in O=Bank B, or else only its DC");
        }
        return new NamePrefix(fold(prefix), organisation);
    }

    public boolean matches(Name subject) {
        return fold(subject.commonName().orElse("")).startsWith(prefix)
                && (organisation.isEmpty() || organisation.matches(subject.organisation()));
    }

    /** What the {@link #nameKey(Name)} of every matching subject starts with. */
    public byte[] nameKey() {
        return key(prefix);
    }

    /** The {@link #organisationKey(Name)} of every matching subject, if the search is within an organisation. */
    public Optional<byte[]> organisationKey() {
        return organisation.isEmpty() ? Optional.empty() : Optional.of(organisationKey(organisation));
    }

    /** A subject's key in an index of names, in UTF-8. */
    public static byte[] nameKey(Name subject) {
        return key(fold(subject.commonName().orElse("")));
    }

    public static byte[] organisationKey(Name subject) {
        Transcript key = Transcript.of("organisation");
        NameQuery.terms(subject.organisation()).stream().sorted().forEachOrdered(key::add);
        return Arrays.copyOf(key.hash(), HASH_BYTES);
    }

    private static byte[] key(String folded) {
        byte[] whole = folded.getBytes(UTF_8);
        return Arrays.copyOf(whole, Math.min(whole.length, MAX_KEY_BYTES));
    }

    /** To upper case, since the lower case of a Greek sigma depends on whether the word goes on. */
    private static String fold(String text) {
        return ACCENTS.matcher(Normalizer.normalize(Name.folded(text), Normalizer.Form.NFD))
                .replaceAll("")
                .toUpperCase(Locale.ROOT);
    }
}
