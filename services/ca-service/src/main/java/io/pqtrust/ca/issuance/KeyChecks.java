package io.pqtrust.ca.issuance;

import io.pqtrust.api.record.v1.State;
import io.pqtrust.ca.store.BarredKeys;
import io.pqtrust.ca.store.CaRegistry;
import io.pqtrust.ca.store.FormerUsers;
import io.pqtrust.ca.store.RenewalChains;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.chain.Downgrades;
import io.pqtrust.pki.chain.Supersession;
import io.pqtrust.pki.status.Statuses;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Refuses a key that is compromised, and a holder's new key that is weaker than the old or would escape a hold. */
@Component
final class KeyChecks {
    private final BarredKeys barred;
    private final RenewalChains renewalChains;
    private final CaRegistry registry;
    private final Clock clock;
    private final FormerUsers formerUsers;

    KeyChecks(
            BarredKeys barred, RenewalChains renewalChains, CaRegistry registry, Clock clock, FormerUsers formerUsers) {
        this.barred = barred;
        this.renewalChains = renewalChains;
        this.registry = registry;
        this.clock = clock;
        this.formerUsers = formerUsers;
    }

    /** The certificate commits only if its key is still not barred by then. */
    void requireCertifiable(IssuanceRequest request, CallContext call) {
        switch (request) {
            case SigningKeyRequest signing -> {
                CertificateTemplate template = signing.template();
                PublicKey key = signing.key();
                barred.requireUnbarred(
                        key,
                        new BarredKeys.Use(
                                template.issuer(), template.profile().name(), template.subject(), template.altNames()),
                        call);
                template.userId().ifPresent(user -> formerUsers.requireNewKey(user, key, call));
                template.inviter().ifPresent(inviter -> requireMayRenew(inviter, key, call));
            }
            case KemKeyRequest kem -> requireMayEnroll(kem.identity(), kem.key(), call);
        }
    }

    void requireMayRenew(StoredCertificate renewed, PublicKey key, CallContext call) {
        requireMayAsk(renewed, renewalChains.kems(renewed), call);
        Downgrades.refuse(renewed.certificate().publicKey().algorithm(), key.algorithm());
    }

    private void requireMayEnroll(StoredCertificate identity, PublicKey kem, CallContext call) {
        List<StoredCertificate> earlier = renewalChains.kems(identity);
        earlier.stream()
                .filter(old -> old.certificate().publicKey().equals(kem))
                .forEach(old -> registry.status(old.registration().ref(), call)
                        .filter(status -> !Supersession.isStatedBy(status))
                        .ifPresent(
                                status -> Statuses.requireActive(status, "this key's earlier " + old.certificate())));
        requireMayAsk(identity, earlier, call);
        Optional<StoredCertificate> last = earlier.isEmpty()
                ? renewalChains.inviterOf(identity, call).flatMap(inviter -> renewalChains.lastKem(inviter, call))
                : Optional.of(earlier.getLast());
        last.ifPresent(old -> Downgrades.refuse(old.certificate().publicKey().algorithm(), kem.algorithm()));
        barred.requireUnbarred(kem, BarredKeys.Use.of(identity), call);
    }

    /** A barred key cannot vouch for another, and a new KEM certificate would take the place of one that is held. */
    private void requireMayAsk(StoredCertificate signer, List<StoredCertificate> kems, CallContext call) {
        barred.requireUnbarred(signer.certificate().publicKey(), BarredKeys.Use.of(signer), call);
        kems.stream()
                .filter(kem -> kem.certificate().notAfter().isAfter(clock.instant()))
                .forEach(kem -> registry.status(kem.registration().ref(), call)
                        .filter(status -> status.getState() == State.STATE_HELD)
                        .ifPresent(status -> Statuses.requireActive(status, "this user's KEM " + kem.certificate())));
    }
}
