package io.pqtrust.ca.revocation;

import io.pqtrust.ca.profile.ProfileRules;
import io.pqtrust.ca.store.CertificateStore;
import io.pqtrust.ca.store.RenewalChains;
import io.pqtrust.ca.store.StatusStore;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.time.RetentionClock;
import java.util.List;
import org.springframework.stereotype.Component;

/** Which of a certificate's renewals a revocation reaches. Otherwise a thief could outlast it by renewing first. */
@Component
final class RevocationReach {
    private final CertificateStore store;
    private final RenewalChains renewalChains;
    private final StatusStore statuses;
    private final RetentionClock retention;

    RevocationReach(
            CertificateStore store, RenewalChains renewalChains, StatusStore statuses, RetentionClock retention) {
        this.store = store;
        this.renewalChains = renewalChains;
        this.statuses = statuses;
        this.retention = retention;
    }

    /** Lets the caller commit only if the certificate's renewal chain stays as it is. */
    void guard(StoredCertificate certificate, CallContext call) {
        store.guardChain(renewalChains.signerOf(certificate, call), call);
    }

    /**
     * The certificate with its renewals. A root's renewal chain holds the cross-certificates for its key, which go with the root
     * but not the root with them.
     */
    List<StoredCertificate> all(StoredCertificate certificate, CallContext call) {
        return certificate.metadata().profile().equals(ProfileRules.CROSS)
                ? List.of(certificate)
                : renewalChains.of(certificate, call);
    }

    /** The same without the renewals that have expired. */
    List<StoredCertificate> current(StoredCertificate certificate, CallContext call) {
        return all(certificate, call).stream()
                .filter(member -> member.serial().equals(certificate.serial()) || isCurrent(member))
                .toList();
    }

    /** Those for the same key, expired or not. */
    List<StoredCertificate> sameKey(StoredCertificate certificate, CallContext call) {
        return renewalChains.of(certificate, call).stream()
                .filter(member -> hasKeyOf(member, certificate))
                .toList();
    }

    /** Those that came after the last for this key. If there are any, the key has been replaced. */
    List<StoredCertificate> successors(StoredCertificate certificate, CallContext call) {
        return renewalChains.of(certificate, call).reversed().stream()
                .takeWhile(member -> !hasKeyOf(member, certificate))
                .toList()
                .reversed();
    }

    /** What {@link #all} gives, without the successors, which the certificate's own key may not revoke. */
    List<StoredCertificate> upToSuccessors(StoredCertificate certificate, CallContext call) {
        List<StoredCertificate> successors = successors(certificate, call);
        return all(certificate, call).stream()
                .filter(member -> !successors.contains(member))
                .toList();
    }

    /**
     * The successors that go on hold when this key reports its theft, since the CA cannot tell whether the thief made
     * them. There are none once the key's certificates have expired or an operator has released one, or a discarded key
     * could lock its user out for ever.
     */
    List<StoredCertificate> disputedBy(StoredCertificate certificate, CallContext call) {
        List<StoredCertificate> successors = successors(certificate, call);
        boolean mayDispute = sameKey(certificate, call).stream().anyMatch(this::isCurrent)
                && successors.stream()
                        .noneMatch(member ->
                                statuses.wasReleased(member.registration().ref()));
        return mayDispute ? successors.stream().filter(this::isCurrent).toList() : List.of();
    }

    /** Whether the key came by a renewal and has signed none, so that the chain's holder may only have replayed its request. */
    boolean isUnproven(StoredCertificate certificate, CallContext call) {
        return !certificate.serial().equals(certificate.metadata().chainStart())
                && sameKey(certificate, call).stream()
                        .allMatch(member -> member.renewedBy().isEmpty());
    }

    /** A revocation is made once, so it must not pass over what only looks expired to a clock that has jumped. */
    boolean isCurrent(StoredCertificate certificate) {
        return !retention.hasPassed(certificate.certificate().notAfter());
    }

    private static boolean hasKeyOf(StoredCertificate one, StoredCertificate other) {
        return one.certificate().publicKey().equals(other.certificate().publicKey());
    }
}
