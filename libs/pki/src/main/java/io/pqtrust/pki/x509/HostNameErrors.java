package io.pqtrust.pki.x509;

import java.net.IDN;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Pattern;
import org.bouncycastle.util.IPAddress;

/** Says why text is not a host's name, and what to write instead. */
final class HostNameErrors {
    private static final int MAX_LABEL = 63;

    /** Sharp s, final sigma and the joiners. The JDK has IDNA2003, which maps these to another domain than IDNA2008. */
    private static final Pattern DEVIATIONS = Pattern.compile("[\\x{df}\\x{1e9e}\\x{3c2}\\x{200c}\\x{200d}]");

    private HostNameErrors() {}

    static String of(String host) {
        if (IPAddress.isValid(host)) {
            return "it is an address; ask for it as IP:" + host;
        }
        if (host.contains("_")) {
            return "a host's name may have no underscore; use a hyphen";
        }
        if (!host.chars().allMatch(next -> next < 0x80)) {
            return "a certificate holds an international name as punycode; ask for "
                    + punycode(host).orElse("its xn-- form");
        }
        if (host.contains(":") || host.contains("/")) {
            return "give the host alone, with no scheme, port or path";
        }
        if (host.contains(",") || host.contains(" ")) {
            return "it has a comma or a space; give each host as a name of its own";
        }
        if (host.lastIndexOf('*') > 0 || (host.startsWith("*") && !host.startsWith("*."))) {
            return "a star may only be the whole first label, as in *.example.com";
        }
        if (host.length() > AltName.MAX_HOST
                || Arrays.stream(host.split("\\.")).anyMatch(label -> label.length() > MAX_LABEL)) {
            return "it may have " + AltName.MAX_HOST + " characters, and " + MAX_LABEL + " between two dots";
        }
        return "each label between its dots has letters, digits and inner hyphens, and the last is not a number";
    }

    private static Optional<String> punycode(String host) {
        try {
            return DEVIATIONS.matcher(host).find()
                    ? Optional.empty()
                    : Optional.of(IDN.toASCII(host)).filter(AltName::isHost);
        } catch (IllegalArgumentException noSuchName) {
            return Optional.empty();
        }
    }
}
