package io.pqtrust.pki.x509;

import io.pqtrust.api.Arguments;
import io.pqtrust.api.Printable;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import java.net.InetAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.bouncycastle.asn1.x509.Extensions;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.util.IPAddress;
import org.jspecify.annotations.Nullable;

/** A host, an address, a mailbox, a URI or a Windows UPN that a certificate may name. It is written as OpenSSL does: {@code DNS:a.example}. */
public record AltName(Kind kind, String value) {
    private static final String LABEL = "[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?";
    private static final Pattern HOST = Pattern.compile("(?:" + LABEL + "\\.){0,126}(?![0-9]+$)" + LABEL);
    private static final String ATOM = "[A-Za-z0-9!#$%&'*+/=?^_`{|}~-]++";
    private static final Pattern MAILBOX = Pattern.compile("(?=.{1,64}$)" + ATOM + "(?:\\." + ATOM + ")*");
    private static final Pattern IPV6 = Pattern.compile("\\p{XDigit}{0,4}:[\\p{XDigit}:.]{1,44}");
    static final int MAX_HOST = 253;
    private static final int MAX_URI = 2048;

    /** The kinds, with their prefixes. */
    public enum Kind {
        DNS("DNS", GeneralName.dNSName),
        IP("IP", GeneralName.iPAddress),
        EMAIL("email", GeneralName.rfc822Name),
        URI("URI", GeneralName.uniformResourceIdentifier),
        UPN("UPN", GeneralName.otherName);

        private final String prefix;
        private final int tag;

        Kind(String prefix, int tag) {
            this.prefix = prefix;
            this.tag = tag;
        }

        /** Empty for a directory name, a registered id, and any otherName but a UPN. */
        static Optional<Kind> of(GeneralName name) {
            return Arrays.stream(values())
                    .filter(kind -> kind.tag == name.getTagNo())
                    .filter(kind -> kind != UPN || PrincipalNames.read(name).isPresent())
                    .findFirst();
        }

        /** The kind whose prefix starts the text, in any case. */
        static Optional<Kind> starting(String text) {
            return Arrays.stream(values())
                    .filter(kind -> text.regionMatches(true, 0, kind.prefix + ":", 0, kind.prefix.length() + 1))
                    .findFirst();
        }
    }

    /** Checks the syntax that RFC 5280 demands, and gives the value its one spelling. */
    public AltName {
        String given = value;
        value = normalised(kind, value)
                .orElseThrow(() -> new ProblemException(
                        ProblemCode.INVALID_NAME,
                        "\"" + Printable.of(given) + "\" is not a well-formed " + kind.prefix + " name: "
                                + Printable.of(fault(kind, given))));
    }

    public static AltName parse(String text) {
        Arguments.required(text, "text");
        String stripped = text.strip();
        Kind kind = Kind.starting(stripped)
                .orElseThrow(() -> new ProblemException(
                        ProblemCode.INVALID_NAME,
                        "\"" + Printable.of(text) + "\" must start with DNS:, IP:, email:, URI: or UPN:"));
        return new AltName(kind, stripped.substring(kind.prefix.length() + 1).strip());
    }

    /** Reads a name that someone asks for. A host may end in the dot of DNS's root, which a certificate leaves out. */
    public static AltName requested(String text) {
        String stripped = text.strip();
        return parse(stripped.matches("(?i)DNS:.*[^.]\\.") ? stripped.substring(0, stripped.length() - 1) : text);
    }

    /** Whether the text is an IPv4 or IPv6 address. */
    public static boolean isAddress(String text) {
        return address(text).isPresent();
    }

    /** Whether the text is a host's name, or a wildcard for one label of it. */
    public static boolean isHost(String text) {
        return normalised(Kind.DNS, text).isPresent();
    }

    static boolean isMailbox(String text) {
        return normalised(Kind.EMAIL, text).isPresent();
    }

    /** Those among the extensions. A name of any other kind is left out. */
    static List<AltName> in(@Nullable Extensions extensions) {
        return ExtensionValues.altNames(extensions).stream()
                .filter(name -> Kind.of(name).isPresent())
                .map(name -> parse(X509Details.text(name)))
                .distinct()
                .toList();
    }

    GeneralName asn1() {
        return kind == Kind.UPN ? PrincipalNames.name(value) : new GeneralName(kind.tag, value);
    }

    private static String fault(Kind kind, String value) {
        int at = value.lastIndexOf('@');
        return switch (kind) {
            case DNS -> HostNameErrors.of(value);
            case IP -> "give one IPv4 or IPv6 address, with no mask or port";
            case EMAIL ->
                at > 0 && MAILBOX.matcher(value.substring(0, at)).matches()
                        ? "in its domain, " + HostNameErrors.of(value.substring(at + 1))
                        : "write it in ASCII, like ann@example.com";
            case URI -> "it needs a scheme, a well-formed host if it has one, and no character but printable ASCII";
            case UPN -> "write it like ann@example.com";
        };
    }

    private static Optional<String> normalised(Kind kind, String value) {
        return switch (kind) {
            case DNS -> value.startsWith("*.") ? host(value.substring(2)).map(host -> "*." + host) : host(value);
            case IP -> address(value);
            case EMAIL -> {
                int at = value.lastIndexOf('@');
                yield at > 0 && MAILBOX.matcher(value.substring(0, at)).matches()
                        ? host(value.substring(at + 1)).map(host -> value.substring(0, at + 1) + host)
                        : Optional.empty();
            }
            case URI -> Optional.of(value).filter(AltName::isUri);
            case UPN -> Optional.of(value).filter(PrincipalNames::isWellFormed);
        };
    }

    /** Bouncy Castle's check passes IPv6 addresses that its parser fails on. In brackets, the JDK looks no name up. */
    private static Optional<String> address(String text) {
        if (IPAddress.isValidIPv4(text)) {
            return Optional.of(X509Details.text(new GeneralName(GeneralName.iPAddress, text))
                    .substring("IP:".length()));
        }
        try {
            return IPV6.matcher(text).matches()
                    ? Optional.of(InetAddress.getByName("[" + text + "]").getHostAddress())
                    : Optional.empty();
        } catch (UnknownHostException e) {
            return Optional.empty();
        }
    }

    private static Optional<String> host(String text) {
        return Optional.of(text)
                .filter(host -> host.length() <= MAX_HOST && host.matches("\\p{ASCII}+"))
                .map(host -> host.toLowerCase(Locale.ROOT))
                .filter(host -> HOST.matcher(host).matches());
    }

    /** RFC 5280 wants a scheme and, if there is an authority, a domain or an address as its host. */
    private static boolean isUri(String text) {
        return uri(text)
                .filter(uri -> uri.isAbsolute() && (uri.getRawAuthority() == null || uri.getHost() != null))
                .isPresent();
    }

    /** Whether the text is a URI whose host is a domain, and not an address. */
    static boolean hasDomain(String text) {
        return uri(text).map(java.net.URI::getHost).flatMap(AltName::host).isPresent();
    }

    private static Optional<java.net.URI> uri(String text) {
        try {
            return text.length() <= MAX_URI && text.matches("\\p{Graph}+")
                    ? Optional.of(new java.net.URI(text))
                    : Optional.empty();
        } catch (URISyntaxException e) {
            return Optional.empty();
        }
    }

    @Override
    public String toString() {
        return kind.prefix + ":" + value;
    }
}
