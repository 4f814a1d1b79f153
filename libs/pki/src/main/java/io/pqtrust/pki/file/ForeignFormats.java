package io.pqtrust.pki.file;

import com.google.protobuf.ByteString;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Names the files that people mistake for ours. */
final class ForeignFormats {
    private static final String SSH_PUBLIC = "an SSH public key";
    private static final String CONVERT = " (convert it to PKCS#12 with keytool -importkeystore)";

    /** Each is matched against a file's first bytes in hex. */
    private static final List<Format> BINARY = List.of(
            new Format("504b0[357]0[468]", "a zip archive or an office document"),
            new Format("1f8b08", "a gzip archive"),
            new Format("377abcaf271c", "a 7-Zip archive"),
            new Format(".{514}7573746172", "a tar archive"),
            new Format("feedfeed", "a JKS key store" + CONVERT),
            new Format("cececece", "a JCEKS key store" + CONVERT),
            new Format("255044462d", "a PDF document"),
            new Format("d0cf11e0", "an office document"),
            new Format("7b5c727466", "an RTF document (save it as plain text)"),
            new Format("89504e47|ffd8ff|474946383[79]61", "an image"),
            new Format("7f454c46", "a program"),
            new Format("53616c7465645f5f", "a file encrypted by openssl enc"),
            new Format("6f70656e7373682d6b65792d7631", "an OpenSSH private key"),
            new Format("000000..(7373682d|65636473612d)", SSH_PUBLIC),
            new Format("(98..|99....|c6..|c6....)0[456]", "a PGP public key"),
            new Format("(94..|95....|c5..|c5....)0[456]", "a PGP private key"));

    private static final List<Format> TEXT = List.of(
            new Format("(?:ssh-|ecdsa-sha2-|sk-)[a-z0-9@.-]{1,48} AAAA", SSH_PUBLIC),
            new Format("PuTTY-User-Key-File-", "a PuTTY private key"),
            new Format("AGE-SECRET-KEY-", "an age private key"),
            new Format("\"kty\" ?:", "a JSON Web Key"),
            new Format("^\\s*+eyJ[\\w-]++\\.eyJ", "a JSON Web Token"),
            new Format("(?i)<!doctype html|<html", "an HTML page"),
            new Format("^\\s*+\\{\\s*+\"", "a JSON document with no PEM in it"));

    private static final List<Format> LABELS = List.of(
            new Format("^(OPENSSH|SSH2 ENCRYPTED) PRIVATE KEY", "an OpenSSH private key"),
            new Format("^SSH2 PUBLIC KEY", SSH_PUBLIC),
            new Format("^PGP PUBLIC KEY", "a PGP public key"),
            new Format("^PGP PRIVATE KEY", "a PGP private key"),
            new Format("^PGP", "a PGP message or signature"),
            new Format("^DSA PRIVATE KEY", "a DSA private key"),
            new Format("^ATTRIBUTE CERTIFICATE", "an attribute certificate"),
            new Format("PARAMETERS$", "a set of algorithm parameters"));

    private static final Set<String> USUAL_LABELS = Set.of("", "CERTIFICATE", "CERTIFICATE REQUEST");

    private static final int HEAD_BYTES = 512;

    private record Format(Pattern sign, String description) {
        Format(String sign, String description) {
            this(Pattern.compile(sign), description);
        }
    }

    private ForeignFormats() {}

    static Optional<String> ofBinary(ByteString content) {
        String head = HexFormat.of()
                .formatHex(content.substring(0, Math.min(HEAD_BYTES, content.size()))
                        .toByteArray());
        return first(BINARY, sign -> sign.matcher(head).lookingAt());
    }

    static Optional<String> ofText(String text) {
        return first(TEXT, sign -> sign.matcher(text).find());
    }

    static Optional<String> ofLabel(String label) {
        return USUAL_LABELS.contains(label)
                ? Optional.empty()
                : first(LABELS, sign -> sign.matcher(label).find());
    }

    private static Optional<String> first(List<Format> formats, Predicate<Pattern> seen) {
        return formats.stream()
                .filter(format -> seen.test(format.sign()))
                .findFirst()
                .map(Format::description);
    }
}
