package io.pqtrust.pki.x509;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Matches names against patterns in which a star stands for any text within one part of the name. Both are in lower case. */
final class Globs {
    /** The components of RFC 3986. Unlike {@link java.net.URI}, this also splits a pattern. */
    private static final Pattern URI = Pattern.compile("(?<scheme>[^:/?#]+):"
            + "(?://(?:(?<user>[^/?#@]*)@)?(?<host>\\[[^\\]/?#@]*]|[^:/?#@]*)(?::(?<port>[^/?#@]*))?(?=[/?#]|$)|(?!//))"
            + "(?<path>[^?#]*)(?:\\?(?<query>[^#]*))?(?:#(?<fragment>.*))?");

    private static final Pattern PARENT_SEGMENT = Pattern.compile("(?:^|/|%2f|%5c)(?:\\.|%2e){2}(?:$|[/;]|%2f|%5c)");

    private Globs() {}

    static boolean matches(AltName.Kind kind, String glob, String name) {
        return glob.equals("*")
                || glob.equals(name)
                || switch (kind) {
                    case DNS, IP -> matches(glob, name);
                    case EMAIL, UPN -> matchesMailbox(glob, name);
                    case URI -> matchesUri(glob, name);
                };
    }

    /** Matches each literal piece at its first occurrence, so no input makes it backtrack. */
    static boolean matches(String glob, String text) {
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

    /** A pattern with no at sign describes the domain, so text in the local part cannot satisfy it. */
    private static boolean matchesMailbox(String glob, String mailbox) {
        return matches(glob, mailbox)
                && (glob.contains("@")
                        ? atSigns(glob) == atSigns(mailbox)
                        : matches(glob, mailbox.substring(mailbox.indexOf('@') + 1)));
    }

    /** Each component matches by itself, and one that the pattern lacks must be absent. */
    private static boolean matchesUri(String glob, String uri) {
        Matcher wanted = URI.matcher(glob);
        Matcher given = URI.matcher(uri);
        if (!wanted.matches()
                || !given.matches()
                || PARENT_SEGMENT.matcher(given.group("path")).find()) {
            return false;
        }
        // In mailto: and sip:, the domain is in the path.
        if (wanted.group("host") == null && glob.contains("@") && atSigns(glob) != atSigns(uri)) {
            return false;
        }
        return IntStream.rangeClosed(1, wanted.groupCount())
                .allMatch(component -> matchesComponent(wanted.group(component), given.group(component)));
    }

    private static boolean matchesComponent(@Nullable String glob, @Nullable String text) {
        return glob == null ? text == null : (text != null && matches(glob, text));
    }

    private static long atSigns(String text) {
        return text.chars().filter(character -> character == '@').count();
    }
}
