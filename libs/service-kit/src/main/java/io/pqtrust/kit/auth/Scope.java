package io.pqtrust.kit.auth;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.pki.x509.AltName;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.NamePatterns;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * The part of a CA that an operator's token covers.
 *
 * @param issuers if there are any, only these
 */
public record Scope(Set<String> issuers, NamePatterns names) {
    public static final Scope EVERYTHING = new Scope(Set.of(), NamePatterns.ANY);

    public boolean covers(String issuer) {
        return issuers.isEmpty() || issuers.contains(issuer);
    }

    public boolean covers(String issuer, Name subject, List<AltName> others) {
        return covers(issuer) && names.firstRefused(subject, others).isEmpty();
    }

    public void require(String issuer) {
        if (!covers(issuer)) {
            throw forbidden("your token is for the issuers " + new TreeSet<>(issuers) + ", not for " + issuer);
        }
    }

    public void require(String issuer, Name subject, List<AltName> others) {
        require(issuer);
        names.firstRefused(subject, others).ifPresent(name -> {
            throw forbidden("your token is for the names " + names + ", not for " + name);
        });
    }

    /** Whether all that the other covers is covered by this. */
    public boolean includes(Scope other) {
        return (issuers.isEmpty() || (!other.issuers.isEmpty() && issuers.containsAll(other.issuers)))
                && names.includes(other.names);
    }

    public void requireIncludes(Scope token, String verb) {
        if (!includes(token)) {
            throw forbidden("your token is for %s and %s, so it may not %s a wider one"
                    .formatted(
                            issuers.isEmpty() ? "any issuer" : "the issuers " + new TreeSet<>(issuers),
                            names.texts().isEmpty() ? "any name" : "the names " + names,
                            verb));
        }
    }

    /** For an act by which a token could otherwise reach beyond its own scope. */
    public void requireEverything(String act) {
        if (!equals(EVERYTHING)) {
            throw forbidden("your token is confined to some issuers or names, so it may not " + act);
        }
    }

    private static ProblemException forbidden(String detail) {
        return new ProblemException(ProblemCode.FORBIDDEN, detail);
    }
}
