package io.pqtrust.ca.issuer;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.ca.v1.IssuerPolicy;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.database.RevisionCache;
import io.pqtrust.kit.database.Revisions;
import io.pqtrust.kit.trust.TrustLists;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.trust.AlgorithmRules;
import io.pqtrust.pki.trust.Consortium;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.springframework.stereotype.Component;

/** Which keys each issuer certifies. A change holds on all replicas at once. */
@Component
public final class IssuerPolicies {
    private static final int HIGHEST_LEVEL = 5;

    private final TrustLists trustLists;

    private final RevisionCache<String, AlgorithmRules> byIssuer;
    private final Issuers issuers;

    IssuerPolicies(TrustLists trustLists, Revisions revisions, Issuers issuers) {
        byIssuer = revisions.cache(Revisions.RULES);
        this.trustLists = trustLists;
        this.issuers = issuers;
    }

    /** Everything that decides, at one moment, whether an issuer may certify a key. */
    public record AlgorithmPolicy(Algorithm signer, AlgorithmRules own, Optional<Consortium> consortium) {
        /** Refuses, before anything is signed, what the issuer, the ledger or Kafka would not take. */
        public void require(Algorithm key) {
            Records.requireCertificateFits(key, signer);
            consortium.ifPresent(list -> List.of(key, signer).forEach(list.trust()::requireAllowed));
            own.requireAllowance(signer);
            own.requireAllowed(key);
        }
    }

    public AlgorithmPolicy algorithmPolicy(IssuerKey issuer, CallContext call) {
        return new AlgorithmPolicy(
                issuer.signer().publicKey().algorithm(),
                byIssuer.get(
                        issuer.name(), name -> rules(issuers.row(name, call).policy(), "the issuer " + name), call),
                trustLists.newest(call));
    }

    /** Refuses an algorithm for a key of the issuer's own. */
    void requireOwnAlgorithm(String issuer, Algorithm algorithm, boolean isNew, CallContext call) {
        rules(issuers.row(issuer, call).policy(), (isNew ? "the new issuer " : "the issuer ") + issuer)
                .requireAllowance(algorithm);
        trustLists.newest(call).ifPresent(list -> list.trust().requireAllowed(algorithm));
    }

    /** Stores each algorithm under its own name, whichever alias it was given by. */
    void set(String issuer, IssuerPolicy policy) {
        if (Integer.compareUnsigned(policy.getMinimumLevel(), HIGHEST_LEVEL) > 0) {
            throw new ProblemException(ProblemCode.INVALID_REQUEST, "the highest NIST level is " + HIGHEST_LEVEL);
        }
        AlgorithmRules rules = rules(policy, "the rest of the policy");
        rules.only().forEach(rules::requireAllowed);
        IssuerPolicy named = policy.toBuilder()
                .clearAlgorithms()
                .addAllAlgorithms(
                        rules.only().stream().map(Algorithm::name).sorted().toList())
                .build();
        issuers.setPolicy(issuer, named);
    }

    private static AlgorithmRules rules(IssuerPolicy policy, String owner) {
        return new AlgorithmRules(
                AlgorithmRules.general(policy),
                policy.getAlgorithmsList().stream().map(Catalogue::named).collect(Collectors.toSet()),
                owner);
    }
}
