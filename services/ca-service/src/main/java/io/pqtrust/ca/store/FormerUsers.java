package io.pqtrust.ca.store;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.kit.auth.Scope;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.x509.Serial;
import java.util.List;
import java.util.UUID;
import org.springframework.stereotype.Component;

/** Finds users who have no identity left, on any device, that is good or could become so by a release. */
@Component
public final class FormerUsers {
    /**
     * A user, with every identity certificate that carries the id, oldest first.
     *
     * @param named the identity by which the user was asked for
     */
    public record FormerUser(UUID id, StoredCertificate named, List<StoredCertificate> identities) {
        public StoredCertificate newest() {
            return identities.getLast();
        }
    }

    private final CertificateStore store;
    private final RenewalChains renewalChains;
    private final CaRegistry registry;
    private final UserDevices devices;

    FormerUsers(CertificateStore store, RenewalChains renewalChains, CaRegistry registry, UserDevices devices) {
        this.store = store;
        this.renewalChains = renewalChains;
        this.registry = registry;
        this.devices = devices;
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
        devices.guard(named, call);
        var user = new FormerUser(id, named, store.identities(id));
        user.newest().requireWithin(scope);
        user.identities().reversed().forEach(identity -> requireEnded(identity, call));
        return user;
    }

    /** Refuses to give a user the key of one of that user's earlier identities, unless that has merely expired. */
    public void requireNewKey(UUID user, PublicKey key, CallContext call) {
        for (StoredCertificate earlier : store.identities(user)) {
            if (!earlier.certificate().publicKey().equals(key)) {
                continue;
            }
            boolean revoked = devices.isRevoked(earlier, call);
            if (revoked || !devices.hasEnded(earlier, call)) {
                throw new ProblemException(
                        ProblemCode.POLICY_VIOLATION,
                        "this is the key of " + (revoked ? "the revoked " : "another device's ") + earlier.certificate()
                                + "; make a new key");
            }
        }
    }

    private void requireEnded(StoredCertificate identity, CallContext call) {
        if (devices.hasEnded(identity, call)) {
            return;
        }
        boolean held = registry.worstStatus(identity.registration(), call).isPresent();
        throw new ProblemException(
                ProblemCode.POLICY_VIOLATION,
                "the user's " + identity.certificate() + (held ? " is only on hold" : " is still valid")
                        + "; every identity of the user, on every device, must be revoked or expired, so revoke that first");
    }
}
