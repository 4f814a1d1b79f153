package io.pqtrust.ca.est;

import io.pqtrust.api.Printable;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.ca.issuer.Issuers;
import io.pqtrust.ca.profile.Profiles;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.Problems;

/**
 * What an EST label asks for. An empty part asks for nothing.
 */
record Label(String issuer, String profile) {
    /** One with which the client can enrol again. */
    static final String DEFAULT_PROFILE = "tls-client";

    /** Reads {@code PROFILE}, {@code ISSUER} or {@code ISSUER.PROFILE}. Neither kind of name can hold a dot. */
    static Label parse(String text, Issuers issuers, Profiles profiles, CallContext call) {
        int dot = text.indexOf('.');
        if (dot >= 0) {
            return new Label(
                    text.substring(0, dot),
                    profiles.named(text.substring(dot + 1), call).name());
        }
        if (text.isEmpty()) {
            return new Label("", "");
        }
        boolean issuer = issuers.names().contains(text);
        boolean profile = Problems.refusal(() -> profiles.named(text, call)).isEmpty();
        if (issuer && profile) {
            throw new ProblemException(
                    ProblemCode.AMBIGUOUS, text + " is an issuer and a profile; use the label ISSUER.PROFILE");
        }
        if (!issuer && !profile) {
            throw new ProblemException(
                    ProblemCode.UNKNOWN_ISSUER,
                    "the label \"" + Printable.of(text) + "\" names no issuer and no profile");
        }
        return issuer ? new Label(text, "") : new Label("", text);
    }

    /** Where a code or a certificate has settled both, a label can only agree. */
    void requireAgrees(String what, String settledIssuer, String settledProfile) {
        if ((!issuer.isEmpty() && !issuer.equals(settledIssuer))
                || (!profile.isEmpty() && !profile.equals(settledProfile))) {
            throw new ProblemException(
                    ProblemCode.POLICY_VIOLATION,
                    what + " is for " + settledIssuer + "." + settledProfile + "; use that label, or none");
        }
    }
}
