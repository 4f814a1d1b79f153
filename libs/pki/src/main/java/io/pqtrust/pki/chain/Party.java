package io.pqtrust.pki.chain;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.Transcript;
import java.util.HexFormat;
import java.util.UUID;

/** A user, across renewals. An id alone does not name one, since another member's CA could repeat it. */
public record Party(String organisation, UUID userId) {
    /** The holder of an identity or KEM certificate. */
    public static Party of(Chain chain) {
        return new Party(
                chain.root().organisation(),
                chain.certificate()
                        .userId()
                        .orElseThrow(() -> new ProblemException(
                                ProblemCode.WRONG_KEY_USAGE, chain.certificate() + " is not a user's certificate")));
    }

    /** Hex of a fixed length, for the ledger's keys. */
    public String hash() {
        return HexFormat.of()
                .formatHex(Transcript.of("party")
                        .add(organisation)
                        .add(userId.toString())
                        .hash());
    }

    @Override
    public String toString() {
        return userId + "@" + organisation;
    }
}
