package io.pqtrust.ca.issuance;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.ca.profile.ProfileRules;
import io.pqtrust.ca.profile.Profiles;
import io.pqtrust.ca.store.CaRegistry;
import io.pqtrust.ca.store.CertificateStore;
import io.pqtrust.ca.store.RenewalChains;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.ca.store.ValidityLimit;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificateRequest;
import java.time.Duration;
import java.util.Comparator;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BinaryOperator;
import org.springframework.stereotype.Component;

/** Issues the successor of a certificate, on the authority of its holder. */
@Component
public final class Renewal {
    private final Issuance issuance;
    private final CertificateStore store;
    private final CaRegistry registry;
    private final Profiles profiles;
    private final KeyChecks keys;
    private final RenewalChains renewalChains;

    Renewal(
            Issuance issuance,
            CertificateStore store,
            CaRegistry registry,
            Profiles profiles,
            KeyChecks keys,
            RenewalChains renewalChains) {
        this.issuance = issuance;
        this.store = store;
        this.registry = registry;
        this.profiles = profiles;
        this.keys = keys;
        this.renewalChains = renewalChains;
    }

    /** A certificate has one successor, so a stolen old key cannot fork the chain, and a repeated request gets the first answer. */
    public StoredCertificate renew(StoredCertificate named, CertificateRequest csr, CallContext call) {
        PublicKey key = SigningKeyRequest.provenKey(csr, call);
        RequestedNames.requireKept(csr, named);
        StoredCertificate renewed = store.guardChainAndReload(named, call);
        Optional<StoredCertificate> successor = renewed.renewedBy().map(serial -> store.get(serial, call));
        if (successor.isPresent()) {
            return successor
                    .filter(next -> next.certificate().publicKey().equals(key))
                    .orElseThrow(() -> new ProblemException(
                            ProblemCode.ALREADY_EXISTS,
                            renewed.certificate() + " was renewed already, as "
                                    + successor.get().serial()
                                    + "; if not by you, revoke this one for key-compromise"));
        }
        registry.requireGood(renewed.registration(), call);
        requireRenewable(renewed, call);
        keys.requireMayRenew(renewed, key, call);
        Certificate old = renewed.certificate();
        CertificateTemplate template = templateLike(renewed, call);
        StoredCertificate next = issuance.issue(
                new SigningKeyRequest(template, key, old.userId().orElseGet(UUID::randomUUID), Optional.of(renewed)),
                call);
        store.noteRenewal(renewed, next, call);
        return next;
    }

    /** The most that a certificate's holder may have certified again without a registrar. */
    public CertificateTemplate templateLike(StoredCertificate held, CallContext call) {
        ProfileRules profile = profile(held, call);
        return new CertificateTemplate(
                profile,
                held.issuer(),
                held.metadata().holder(),
                held.certificate().altNames(),
                validity(held, profile, call));
    }

    /**
     * A renewal is valid for no longer than the profile allows, or than any certificate of its chain or of its inviters'
     * chains was. One that the expiry of a CA or of its inviter shortened does not count.
     */
    private Duration validity(StoredCertificate renewed, ProfileRules profile, CallContext call) {
        return renewalChains
                .withInviters(renewed, call)
                .flatMap(each -> store.renewalChain(each).stream())
                .filter(member -> member.certificate()
                        .inviter()
                        .flatMap(inviter -> store.find(inviter, call))
                        .isEmpty())
                .filter(member -> ValidityLimit.over(registry.path(member.registration(), call))
                        .flatMap(limit -> limit.warning(member.certificate().notAfter()))
                        .isEmpty())
                .map(member -> Duration.between(
                        member.certificate().notBefore(), member.certificate().notAfter()))
                .reduce(profile.validity(), BinaryOperator.minBy(Comparator.naturalOrder()));
    }

    private void requireRenewable(StoredCertificate renewed, CallContext call) {
        if (renewed.isAuthority() || renewed.certificate().isBound()) {
            throw new ProblemException(
                    ProblemCode.POLICY_VIOLATION,
                    renewed.isAuthority()
                            ? "an issuer's certificate is replaced by a rollover, and is not renewed"
                            : "a KEM certificate is renewed by renewing its identity, and enrolling the key again");
        }
        ProfileRules profile = profile(renewed, call);
        if (profile.toProto().getForbidRenewal()) {
            throw new ProblemException(
                    ProblemCode.POLICY_VIOLATION,
                    "the profile " + profile.name() + " forbids renewal; ask a registrar for a new certificate");
        }
    }

    private ProfileRules profile(StoredCertificate held, CallContext call) {
        if (held.metadata().profile().equals(ProfileRules.RECOVERED)) {
            throw new ProblemException(
                    ProblemCode.POLICY_VIOLATION,
                    "the profile of " + held.certificate()
                            + " was lost when the CA was restored; ask a registrar for a new certificate");
        }
        return profiles.named(held.metadata().profile(), call);
    }
}
