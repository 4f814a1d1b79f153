package io.pqtrust.kit.auth;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.pki.x509.AltName;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.NamePatterns;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/**
 * The part of a CA that an operator's token covers.
 *
 * @param issuers if there are any, only these
 * @param profiles if there are any, only these
 */
public record Scope(Set<String> issuers, NamePatterns names, Set<String> profiles) {
    public static final Scope EVERYTHING = new Scope(Set.of(), NamePatterns.ANY, Set.of());

    /** How a request or a claim says that a list confines nothing. */
    public static final List<String> ANY = List.of("*");

    /** The built-in profiles for users and for TLS, which a registrar has unless it is given others. */
    public static final List<String> REGISTRAR_PROFILES =
            List.of("identity", "delegated", "pseudonymous", "private", "tls-server", "tls-client");

    /** A list that is empty or {@link #ANY} confines nothing. */
    public static Scope of(List<String> issuers, List<String> names, List<String> profiles) {
        return new Scope(Set.copyOf(limits(issuers)), NamePatterns.of(limits(names)), Set.copyOf(limits(profiles)));
    }

    private static List<String> limits(List<String> stated) {
        return stated.equals(ANY) ? List.of() : stated;
    }

    public boolean covers(String issuer) {
        return issuers.isEmpty() || issuers.contains(issuer);
    }

    /**
     * Whether a certificate or code that exists is the token's to see and to end. Its CN is not taken for a host, since
     * that rule only limits what may be certified.
     */
    public boolean covers(String issuer, Name subject, List<AltName> others) {
        return covers(issuer) && names.firstRefusedForUser(subject, others).isEmpty();
    }

    public boolean coversProfile(String profile) {
        return profiles.isEmpty() || profiles.contains(profile);
    }

    public void require(String issuer) {
        if (!covers(issuer)) {
            throw forbidden("your token is for the issuers " + new TreeSet<>(issuers) + ", not for " + issuer);
        }
    }

    public void requireProfile(String profile) {
        if (!coversProfile(profile)) {
            throw forbidden("your token is for the profiles " + new TreeSet<>(profiles) + ", not for " + profile);
        }
    }

    /** Refuses the name, if any, that the check finds outside the token's patterns. */
    public void requireNames(Function<NamePatterns, Optional<String>> firstRefused) {
        firstRefused.apply(names).ifPresent(name -> {
            throw forbidden("your token is for the names " + names + ", not for " + name);
        });
    }

    /** Whether all that the other covers is covered by this. */
    public boolean includes(Scope other) {
        return includes(issuers, other.issuers) && names.includes(other.names) && includes(profiles, other.profiles);
    }

    private static boolean includes(Set<String> outer, Set<String> inner) {
        return outer.isEmpty() || (!inner.isEmpty() && outer.containsAll(inner));
    }

    public void requireIncludes(Scope token, String verb) {
        if (!includes(token)) {
            throw forbidden("your token is for %s and %s%s, so it may not %s a wider one"
                    .formatted(
                            issuers.isEmpty() ? "any issuer" : "the issuers " + new TreeSet<>(issuers),
                            names.texts().isEmpty() ? "any name" : "the names " + names,
                            profiles.isEmpty() ? "" : ", under the profiles " + new TreeSet<>(profiles),
                            verb));
        }
    }

    /** For an action by which a token could otherwise reach beyond its own scope. */
    public void requireEverything(String action) {
        if (!equals(EVERYTHING)) {
            throw forbidden("your token is confined to some issuers, names or profiles, so it may not " + action);
        }
    }

    private static ProblemException forbidden(String detail) {
        return new ProblemException(ProblemCode.FORBIDDEN, detail);
    }
}
