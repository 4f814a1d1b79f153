package io.pqtrust.ca.store;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.pki.x509.Certificate;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The CA of a chain that expires first. No certificate below it is of use for longer. */
public record ValidityLimit(Certificate authority) {
    /** The limit for what the first of these issuers signs. */
    public static ValidityLimit of(List<Certificate> issuers) {
        return new ValidityLimit(Collections.min(issuers, Comparator.comparing(Certificate::notAfter)));
    }

    /** The limit for the first certificate of a path. A root has none, and a KEM certificate is meant to end with its user. */
    public static Optional<ValidityLimit> over(List<Certificate> path) {
        return Optional.of(path.stream()
                        .skip(1)
                        .filter(issuer -> !issuer.isDelegated())
                        .toList())
                .filter(issuers -> !issuers.isEmpty())
                .map(ValidityLimit::of);
    }

    /** The earlier of that end and this limit. Holders renew by the end that their own certificate states. */
    public Instant cap(Instant end) {
        return end.isAfter(authority.notAfter()) ? authority.notAfter() : end;
    }

    /** Refuses a validity that was asked for and cannot be given whole. */
    public void requireAllows(Instant end) {
        if (end.truncatedTo(ChronoUnit.SECONDS).isAfter(authority.notAfter())) {
            throw new ProblemException(
                    ProblemCode.POLICY_VIOLATION,
                    "the validity that you ask for would outlast a CA in the chain, which expires at "
                            + authority.notAfter() + "; ask for less, or have an admin roll over "
                            + authority.subject());
        }
    }

    /** A warning, if this limit is what ends a certificate. It names no CA, since anyone may see it. */
    public Optional<String> warning(Instant end) {
        return end.isBefore(authority.notAfter())
                ? Optional.empty()
                : Optional.of("the validity is cut short at " + authority.notAfter()
                        + ", when a CA in the chain expires; renew once an admin has rolled that CA over");
    }

    /** A warning, if a renewal lasts less long than what it renews. Where no CA's end is the cause, its profile is. */
    public static Optional<String> profileWarning(StoredCertificate old, StoredCertificate next) {
        return next.certificate().validity().compareTo(old.certificate().validity()) < 0
                ? Optional.of(
                        "the certificate ends at %s, after less time than the one it renews, because the profile %s allows no more"
                                .formatted(
                                        next.certificate().notAfter(),
                                        next.metadata().profile()))
                : Optional.empty();
    }
}
