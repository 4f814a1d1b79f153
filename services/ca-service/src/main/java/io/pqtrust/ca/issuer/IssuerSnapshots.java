package io.pqtrust.ca.issuer;

import io.pqtrust.api.record.v1.Status;
import io.pqtrust.ca.store.CaRegistry;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.database.RevisionCache;
import io.pqtrust.kit.database.Revisions;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.x509.Serial;
import java.time.Clock;
import java.util.HashMap;
import java.util.Map;
import org.springframework.stereotype.Component;

/** Takes snapshots of the issuers' rules. While the rules are unchanged, that needs only what the replica has cached. */
@Component
public final class IssuerSnapshots {
    private final RevisionCache<Serial, Chain> verifiedChains;
    private final Issuers issuers;
    private final CaRegistry registry;
    private final IssuerPolicies policies;
    private final PublicAddress address;
    private final Clock clock;

    IssuerSnapshots(
            Issuers issuers,
            CaRegistry registry,
            IssuerPolicies policies,
            PublicAddress address,
            Clock clock,
            Revisions revisions) {
        this.issuers = issuers;
        this.registry = registry;
        this.policies = policies;
        this.address = address;
        this.clock = clock;
        verifiedChains = revisions.cache(Revisions.RULES);
    }

    /** For the current key of an issuer that is not retired. */
    public IssuerSnapshot active(String issuer, CallContext call) {
        return of(issuers.active(issuer, call), call);
    }

    /** For the key that states a certificate's status, if its issuer is not retired. */
    public IssuerSnapshot over(StoredCertificate certificate, CallContext call) {
        issuers.active(certificate.issuer(), call);
        return of(issuers.authorityOver(certificate, call), call);
    }

    public IssuerSnapshot of(IssuerKey key, CallContext call) {
        Chain chain = verifiedChains.get(key.serial(), _ -> registry.verify(key.registration(), call), call);
        Map<CertificateRef, Status> statuses = new HashMap<>();
        chain.dependencies()
                .forEach(link ->
                        registry.status(link.ref(), call).ifPresent(status -> statuses.put(link.ref(), status)));
        return new IssuerSnapshot(
                key, chain, Map.copyOf(statuses), policies.algorithmPolicy(key, call), address, clock.instant());
    }
}
