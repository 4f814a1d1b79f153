package io.pqtrust.ca.recovery;

import io.pqtrust.api.Timestamps;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.api.record.v1.State;
import io.pqtrust.ca.issuer.IssuerKey;
import io.pqtrust.ca.revocation.Revocations;
import io.pqtrust.ca.store.BarredKeys;
import io.pqtrust.ca.store.CaRegistry;
import io.pqtrust.ca.store.CertificateStore;
import io.pqtrust.ca.store.KeyIndex;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.kit.audit.AuditLog;
import io.pqtrust.kit.auth.Scope;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.time.RetentionClock;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.x509.Serial;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * Bars the keys whose compromise the database knows only from a status: one that 0.1.0 signed, or that came back from the
 * ledger. The scope of whoever revoked them is unknown, so their other certificates are held and not revoked.
 */
@Component
final class CompromiseRepairs {
    private static final Logger LOG = LoggerFactory.getLogger(CompromiseRepairs.class);

    private final BarredKeys barred;
    private final KeyIndex index;
    private final CertificateStore store;
    private final CaRegistry registry;
    private final Revocations revocations;
    private final AuditLog log;
    private final RetentionClock retention;

    CompromiseRepairs(
            BarredKeys barred,
            KeyIndex index,
            CertificateStore store,
            CaRegistry registry,
            Revocations revocations,
            AuditLog log,
            RetentionClock retention) {
        this.barred = barred;
        this.index = index;
        this.store = store;
        this.registry = registry;
        this.revocations = revocations;
        this.log = log;
        this.retention = retention;
    }

    /**
     * Runs in a recovery's transaction. The revocation has ended what it could reach, so a certificate for the key that
     * was there and is still good shows that the bar was confined, and it is then set for the revoked holder alone.
     */
    void barRecovered(Set<Serial> recovered) {
        barred.lock(CallContext.internal());
        for (Serial serial : barred.missing()) {
            StoredCertificate revoked = store.get(serial, CallContext.internal());
            boolean wasConfined = recovered.contains(serial) && sparedAnother(revoked);
            for (StoredCertificate each : withKems(revoked)) {
                if (wasConfined) {
                    barred.bar(each, BarredKeys.Reach.holderOf(each, Scope.EVERYTHING), CallContext.internal());
                } else {
                    barred.barUnsettled(each);
                }
            }
        }
    }

    /** Bars a revoked certificate's key, and leaves the key's other certificates to {@link #settleOne}. */
    void bar(Serial revoked) {
        // A damaged row is the audit's to report, and must not keep the CA from starting.
        Problems.refusal(
                () -> withKems(store.get(revoked, CallContext.internal())).forEach(barred::barUnsettled));
    }

    /** Holds the other certificates of one barred key. Returns whether there was such a key. */
    boolean settleOne() {
        Optional<Serial> revoked = barred.takeUnsettled();
        revoked.ifPresent(_ -> barred.lock(CallContext.internal()));
        revoked.ifPresent(serial -> validForKeyOf(store.get(serial, CallContext.internal()))
                .forEach(other -> {
                    revocations.revoke(other, RevocationReason.REVOCATION_REASON_CERTIFICATE_HOLD);
                    String act = other.certificate()
                            + " is on hold, since its key was revoked as compromised with certificate " + serial;
                    log.addOwn("HoldCompromised", act);
                    LOG.warn("{}; revoke or release it", act);
                }));
        return revoked.isPresent();
    }

    private boolean sparedAnother(StoredCertificate revoked) {
        Instant revokedAt =
                Timestamps.toInstant(registry.status(revoked.registration().ref(), CallContext.internal())
                        .orElseThrow()
                        .getTime());
        return validForKeyOf(revoked).stream()
                .anyMatch(other -> !other.certificate()
                        .notBefore()
                        .plus(IssuerKey.BACKDATING)
                        .isAfter(revokedAt));
    }

    private List<StoredCertificate> validForKeyOf(StoredCertificate revoked) {
        return index.certificatesFor(revoked.certificate().publicKey(), CallContext.internal()).stream()
                .filter(other -> !other.isAuthority()
                        && !retention.hasPassed(other.certificate().notAfter())
                        && registry.worstStatus(other.registration(), CallContext.internal())
                                .filter(worst -> worst.status().getState() == State.STATE_REVOKED)
                                .isEmpty())
                .toList();
    }

    private List<StoredCertificate> withKems(StoredCertificate revoked) {
        return Stream.concat(Stream.of(revoked), store.boundTo(revoked).stream())
                .toList();
    }
}
