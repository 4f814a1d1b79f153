package io.pqtrust.ca.revocation;

import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.ca.store.BarredKeys;
import io.pqtrust.ca.store.BarredKeys.Reach;
import io.pqtrust.ca.store.CertificateStore;
import io.pqtrust.ca.store.KeyIndex;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.kit.auth.Scope;
import io.pqtrust.kit.call.CallContext;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.springframework.stereotype.Component;

/** Follows a compromise from each revoked certificate to its key, and from the key to its other certificates. */
@Component
final class KeyCompromises {
    private final BarredKeys barred;
    private final KeyIndex index;
    private final CertificateStore store;
    private final RevocationReach renewals;

    KeyCompromises(BarredKeys barred, KeyIndex index, CertificateStore store, RevocationReach renewals) {
        this.barred = barred;
        this.index = index;
        this.store = store;
        this.renewals = renewals;
    }

    /** On any certificate but an issuer's, ca-compromise speaks of the issuer's key and not of its own. */
    static boolean isOfKey(StoredCertificate certificate, RevocationReason reason) {
        return reason == RevocationReason.REVOCATION_REASON_KEY_COMPROMISE
                || (reason == RevocationReason.REVOCATION_REASON_CA_COMPROMISE && certificate.isAuthority());
    }

    /** Call it before guarding a renewal chain. */
    void lock(CallContext call) {
        barred.lock(call);
    }

    /**
     * Bars the key of all that the changes revoke, and of their KEM certificates, and adds those keys' other certificates.
     * Returns the ones that it must leave: those outside the scope, and issuers', which end only when an admin names them.
     *
     * @param reached what goes with such another certificate
     */
    List<StoredCertificate> cascade(
            StoredCertificate named,
            StatusChanges changes,
            Scope scope,
            Function<StoredCertificate, List<StoredCertificate>> reached,
            CallContext call) {
        List<StoredCertificate> left = new ArrayList<>();
        Set<PublicKey> followed = new HashSet<>();
        Deque<StoredCertificate> pending = new ArrayDeque<>(changes.revoked());
        pending.remove(named);
        pending.addFirst(named);
        while (!pending.isEmpty()) {
            StoredCertificate revoked = pending.remove();
            pending.addAll(store.boundTo(revoked));
            PublicKey key = revoked.certificate().publicKey();
            if (!revoked.equals(named) && !followed.contains(key) && mayBeSomeoneElses(revoked, changes, call)) {
                barred.bar(revoked, Reach.holderOf(revoked, scope), call);
                continue;
            }
            barred.bar(revoked, Reach.of(scope), call);
            if (!followed.add(key)) {
                continue;
            }
            for (StoredCertificate other : index.certificatesFor(key, call)) {
                if (changes.ends(other)) {
                    continue;
                }
                if (other.isAuthority() || !other.isWithin(scope)) {
                    left.add(other);
                } else {
                    renewals.guard(other, call);
                    pending.addAll(changes.add(reached.apply(other)));
                }
            }
        }
        return left;
    }

    /** Bars an identity's key and its KEM keys, for its own holder alone. */
    void barForHolder(StoredCertificate identity, CallContext call) {
        Reach reach = Reach.holderOf(identity, Scope.EVERYTHING);
        barred.bar(identity, reach, call);
        store.boundTo(identity).forEach(kem -> barred.bar(kem, reach, call));
    }

    /** A thief could otherwise renew onto a bystander's request, and have the bystander revoked with the stolen key. */
    private boolean mayBeSomeoneElses(StoredCertificate renewal, StatusChanges changes, CallContext call) {
        return renewals.isUnproven(renewal, call)
                && !index.certificatesFor(renewal.certificate().publicKey(), call).stream()
                        .allMatch(changes::ends);
    }
}
