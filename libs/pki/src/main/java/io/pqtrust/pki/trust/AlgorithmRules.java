package io.pqtrust.pki.trust;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.ca.v1.IssuerPolicy;
import io.pqtrust.api.record.v1.Policy;
import io.pqtrust.crypto.Algorithm;
import java.util.Set;

/**
 * Which keys a consortium or an issuer admits. Whatever is not standard and post-quantum needs its own allowance.
 *
 * @param owner whose rules these are, for a refusal
 * @param only if not empty, the only algorithms that are admitted
 */
public record AlgorithmRules(Policy policy, Set<Algorithm> only, String owner) {

    /** The part of an issuer's policy that a trust list has too. */
    public static Policy general(IssuerPolicy policy) {
        return Policy.newBuilder()
                .setMinimumLevel(policy.getMinimumLevel())
                .setAllowClassical(policy.getAllowClassical())
                .setAllowExperimental(policy.getAllowExperimental())
                .build();
    }

    public void requireAllowed(Algorithm algorithm) {
        requireAllowance(algorithm);
        if (!only.isEmpty() && !only.contains(algorithm)) {
            throw refusal(owner + " allows only "
                    + only.stream().map(Algorithm::name).sorted().toList() + ", not " + algorithm);
        }
        // No level describes a classical key, so its allowance is all that admits it.
        if (algorithm.status() != Algorithm.Status.CLASSICAL
                && Integer.compareUnsigned(algorithm.level(), policy.getMinimumLevel()) < 0) {
            throw refusal(algorithm + " is at NIST level " + algorithm.level() + ", and " + owner + " demands "
                    + policy.getMinimumLevel());
        }
    }

    /** Checks only that a classical or experimental algorithm has its allowance. */
    public void requireAllowance(Algorithm algorithm) {
        if (algorithm.status() == Algorithm.Status.CLASSICAL && !policy.getAllowClassical()) {
            throw refusal(algorithm + " is classical, so a quantum computer breaks it, and " + owner
                    + " does not allow classical algorithms");
        }
        if (algorithm.status() == Algorithm.Status.EXPERIMENTAL && !policy.getAllowExperimental()) {
            throw refusal(algorithm + " is experimental, and " + owner + " does not allow experimental algorithms");
        }
    }

    private static ProblemException refusal(String detail) {
        return new ProblemException(ProblemCode.POLICY_VIOLATION, detail);
    }
}
