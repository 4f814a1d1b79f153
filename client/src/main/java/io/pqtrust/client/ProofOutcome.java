package io.pqtrust.client;

import io.pqtrust.api.Arguments;
import io.pqtrust.api.confidential.v1.Proof;
import java.util.Optional;

/**
 * The contract's verdict on a proof. A valid one has been verified again here, against the pinned trust. The endorsers
 * are trusted that its parties were valid and its credential unspent at the time.
 */
public final class ProofOutcome {
    private final Proof details;
    private final VerifiedUser holder;
    private final Optional<VerifiedUser> issuer;

    ProofOutcome(Proof details, VerifiedUser holder, Optional<VerifiedUser> issuer) {
        this.details = details;
        this.holder = holder;
        this.issuer = issuer;
    }

    /** Whether the answer is this user's, and valid: it shows possession of the user's certified key. */
    public boolean isBy(VerifiedUser user) {
        Arguments.required(user, "user");
        return details.getValid() && holder.isSameUserAs(user);
    }

    /** Whether it is valid, and shows that this issuer put the holder's attribute at this number or more. */
    public boolean showsAtLeast(VerifiedUser trustedIssuer, String attribute, long threshold) {
        Arguments.required(trustedIssuer, "trustedIssuer");
        Arguments.required(attribute, "attribute");
        return details.getValid()
                && issuer.filter(trustedIssuer::isSameUserAs).isPresent()
                && details.getRange().getAttribute().equals(attribute)
                && details.getRange().getAtLeast() >= threshold;
    }

    public Proof details() {
        return details;
    }
}
