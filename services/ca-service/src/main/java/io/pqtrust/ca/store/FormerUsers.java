package io.pqtrust.ca.store;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.api.record.v1.State;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.kit.auth.Scope;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.x509.Serial;
import java.time.Clock;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.UUID;
import org.springframework.stereotype.Component;

/** Finds users who have no identity left that is good, or that could become so by a release. */
@Component
public final class FormerUsers {
    /** A user, with every identity certificate that carries the id, oldest first. */
    public record FormerUser(UUID id, List<StoredCertificate> identities) {
        public StoredCertificate newest() {
            return identities.getLast();
        }
    }

    private final CertificateStore store;
    private final RenewalChains renewalChains;
    private final CaRegistry registry;
    private final Clock clock;

    FormerUsers(CertificateStore store, RenewalChains renewalChains, CaRegistry registry, Clock clock) {
        this.store = store;
        this.renewalChains = renewalChains;
        this.registry = registry;
        this.clock = clock;
    }

    /**
     * The holder of a certificate, who must be in scope, and whose every identity must be revoked or expired. The caller
     * commits only if nobody renews or continues that user meanwhile.
     */
    public FormerUser guard(Serial serial, Scope scope, CallContext call) {
        StoredCertificate named =
                renewalChains.signerOf(store.get(serial, call), call).requireWithin(scope);
        if (!named.certificate().isIdentity()) {
            throw new ProblemException(
                    ProblemCode.WRONG_KEY_USAGE, named.certificate() + " is not a user's, and has no user id");
        }
        UUID id = named.certificate().userId().orElseThrow();
        // The first chain stands for the user. A renewal guards the newest, which is known only once the first is
        // guarded.
        store.guardChain(store.identities(id).getFirst(), call);
        store.guardChain(store.identities(id).getLast(), call);
        var user = new FormerUser(id, store.identities(id));
        user.newest().requireWithin(scope);
        user.identities().reversed().forEach(identity -> requireEnded(identity, call));
        return user;
    }

    /**
     * The identities that have continued this one's user since, which an operator's revocation ends as it ends renewals.
     * A reason that concerns only the old key spares them.
     */
    public List<StoredCertificate> continuationsEndedWith(
            StoredCertificate revoked, RevocationReason reason, CallContext call) {
        if (!revoked.certificate().isIdentity()
                || store.isKnownAlone(revoked, call)
                || reason == RevocationReason.REVOCATION_REASON_KEY_COMPROMISE
                || reason == RevocationReason.REVOCATION_REASON_CA_COMPROMISE
                || reason == RevocationReason.REVOCATION_REASON_SUPERSEDED) {
            return List.of();
        }
        return store.identities(revoked.certificate().userId().orElseThrow()).stream()
                .dropWhile(identity -> !identity.serial().equals(revoked.serial()))
                .filter(later ->
                        !later.metadata().chainStart().equals(revoked.metadata().chainStart()))
                .filter(later -> later.renewedBy().isEmpty())
                .toList();
    }

    public boolean isRevoked(StoredCertificate identity, CallContext call) {
        return registry.worstStatus(identity.registration(), call)
                .filter(worst -> worst.status().getState() == State.STATE_REVOKED)
                .isPresent();
    }

    /** Refuses to continue a user with the key of one of that user's revoked identities. */
    public void requireNewKey(UUID user, PublicKey key, CallContext call) {
        for (StoredCertificate earlier : store.identities(user)) {
            if (earlier.certificate().publicKey().equals(key) && isRevoked(earlier, call)) {
                throw new ProblemException(
                        ProblemCode.POLICY_VIOLATION,
                        "this is the key of the revoked " + earlier.certificate() + "; make a new key");
            }
        }
    }

    private void requireEnded(StoredCertificate identity, CallContext call) {
        boolean expired = clock.instant()
                .truncatedTo(ChronoUnit.SECONDS)
                .isAfter(identity.certificate().notAfter());
        if (expired || isRevoked(identity, call)) {
            return;
        }
        boolean held = registry.worstStatus(identity.registration(), call).isPresent();
        throw new ProblemException(
                ProblemCode.POLICY_VIOLATION,
                "the user's " + identity.certificate() + (held ? " is only on hold" : " is still valid")
                        + "; every identity of the user must be revoked or expired, so revoke that first");
    }
}
