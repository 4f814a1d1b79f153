package io.pqtrust.pki.vault;

import io.pqtrust.api.Timestamps;
import io.pqtrust.api.confidential.v1.InvitationKey;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.pki.record.Purpose;
import java.time.Duration;
import java.time.Instant;

/** A KEM key that stands in for an invited device's until that is certified, or its withdrawal. It is unverified. */
public record SignedInvitationKey(Signed signed, InvitationKey content) {
    /** An invitation's ten minutes, and time to finish enrolling. */
    public static final Duration LIFETIME = Duration.ofMinutes(15);

    public static SignedInvitationKey of(Signed signed) {
        return new SignedInvitationKey(signed, Purpose.INVITATION_KEY.peek(signed, InvitationKey.parser()));
    }

    public Instant time() {
        return Timestamps.toInstant(content.getCall().getTime());
    }

    public boolean isExpired(Instant now) {
        return !now.isBefore(time().plus(LIFETIME));
    }

    public boolean isWithdrawal() {
        return content.getPublicKey().isEmpty();
    }
}
