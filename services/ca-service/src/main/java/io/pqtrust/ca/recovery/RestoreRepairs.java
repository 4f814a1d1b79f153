package io.pqtrust.ca.recovery;

import io.pqtrust.api.ca.v1.Recovery;
import io.pqtrust.ca.code.CodeStore;
import io.pqtrust.ca.enrollment.KemChallenges;
import io.pqtrust.ca.revocation.Crls;
import io.pqtrust.ca.store.IssuerKeyStore;
import io.pqtrust.kit.token.OperatorTokens;
import org.springframework.stereotype.Component;

/** What a restored database needs, once the ledger's records are back in it, before it may sign again. */
@Component
final class RestoreRepairs {
    private final RestoreFindings findings;
    private final OperatorTokens tokens;
    private final StatusRepairs statuses;
    private final Crls crls;
    private final IssuerKeyStore keys;
    private final KemChallenges challenges;
    private final CodeStore codes;

    RestoreRepairs(
            RestoreFindings findings,
            OperatorTokens tokens,
            StatusRepairs statuses,
            Crls crls,
            IssuerKeyStore keys,
            KemChallenges challenges,
            CodeStore codes) {
        this.findings = findings;
        this.tokens = tokens;
        this.statuses = statuses;
        this.crls = crls;
        this.keys = keys;
        this.challenges = challenges;
        this.codes = codes;
    }

    /** Runs in the caller's transaction. */
    Recovery make() {
        // First, so that it waits for any code that is being made, and the codes are cancelled after that.
        int revokedTokens = tokens.revokeAllButFirst();
        long lostStatuses = statuses.make();
        crls.resumeAfterRestore();
        keys.requestHeartbeats();
        challenges.forgetAll();
        return findings.close(
                Recovery.newBuilder().setRevokedTokens(revokedTokens).setCancelledCodes(codes.cancelAll()),
                lostStatuses);
    }
}
