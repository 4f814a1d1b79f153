package io.pqtrust.ca.issuer;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.ca.v1.RollOverIssuerRequest;
import io.pqtrust.ca.profile.ProfileRules;
import io.pqtrust.ca.store.CaRegistry;
import io.pqtrust.ca.store.CertificateStore;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificateDraft;
import io.pqtrust.pki.x509.CertificateRequest;
import io.pqtrust.pki.x509.Name;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.springframework.stereotype.Component;

/** Replaces an issuer's key. The old key keeps its certificate, its CRL and its heartbeats until it expires. */
@Component
final class Rollover {
    private final Issuers issuers;
    private final IssuerKeyFactory keys;
    private final IssuerSnapshots snapshots;
    private final CertificateStore store;
    private final CaRegistry registry;
    private final Clock clock;

    Rollover(
            Issuers issuers,
            IssuerKeyFactory keys,
            IssuerSnapshots snapshots,
            CertificateStore store,
            CaRegistry registry,
            Clock clock) {
        this.issuers = issuers;
        this.keys = keys;
        this.snapshots = snapshots;
        this.store = store;
        this.registry = registry;
        this.clock = clock;
    }

    void rollOver(RollOverIssuerRequest request, CallContext call) {
        if (request.getExternal() && !request.getParent().isEmpty()) {
            throw new ProblemException(
                    ProblemCode.INVALID_REQUEST, "a key that an outside CA signs has no parent here");
        }
        issuers.lock();
        IssuerKey old = issuers.active(request.getName(), call);
        var wanted = new IssuerKeyFactory.KeySpec(
                old.name(),
                request.getSubject().isBlank() ? nextSubject(old) : Name.parse(request.getSubject()),
                request.getAlgorithm().isEmpty()
                        ? old.signer().publicKey().algorithm()
                        : Catalogue.named(request.getAlgorithm()),
                request.getValidity());
        IssuerKey signer = issuers.authorityOver(store.get(old.serial(), call), call);
        boolean asBefore = request.getParent().isEmpty() && !request.getExternal();
        boolean external = request.getExternal()
                || (asBefore && !old.registration().isRoot() && signer.serial().equals(old.serial()));
        Optional<Issuers.PendingKey> waiting =
                issuers.row(old.name(), call).waiting().filter(key -> !request.getReplaceWaiting());
        if (waiting.isPresent()) {
            requireSame(waiting.get().request(), wanted, external);
        } else if (asBefore && old.registration().isRoot()) {
            certifyEachOther(old, keys.root(wanted, call), call);
        } else if (external) {
            keys.requestFromOutside(wanted, call);
        } else {
            IssuerKey parent = issuers.active(asBefore ? signer.name() : request.getParent(), call);
            requireStillAnchors(old, parent, call);
            keys.under(parent, wanted, call);
        }
    }

    /** The certificates by which a root's keys vouch for each other, as far as they are good now. */
    List<Certificate> crossCertificates(String name, CallContext call) {
        return issuers.row(name, call).keys().stream()
                .flatMap(key -> store.renewalChain(store.get(key, call)).stream())
                .filter(stored ->
                        stored.metadata().profile().equals(ProfileRules.CROSS) && isGood(stored.registration(), call))
                .map(StoredCertificate::certificate)
                .toList();
    }

    /** The outside CA may have signed for the waiting key already, perhaps at a ceremony that is hard to repeat. */
    private static void requireSame(CertificateRequest waiting, IssuerKeyFactory.KeySpec wanted, boolean external) {
        if (!external
                || !waiting.subject().equals(wanted.subject())
                || !waiting.publicKey().algorithm().equals(wanted.algorithm())) {
            throw new ProblemException(
                    ProblemCode.ALREADY_EXISTS,
                    "a key of the issuer " + wanted.issuer()
                            + " waits for its certificate; import that, or ask to replace the waiting key");
        }
    }

    /** A root that is revoked or has expired neither signs nor gets a cross-certificate. */
    private void certifyEachOther(IssuerKey old, IssuerKey fresh, CallContext call) {
        if (isGood(old.registration(), call)) {
            crossCertify(old, fresh, call);
            crossCertify(fresh, old, call);
        }
    }

    /** It is stored in the renewal chain of the key that it certifies, so that it is revoked with that key. */
    private void crossCertify(IssuerKey signer, IssuerKey subject, CallContext call) {
        Certificate root = subject.certificate();
        var draft = CertificateDraft.authority(
                root.subject(),
                root.publicKey(),
                OptionalInt.empty(),
                clock.instant().minus(IssuerKey.BACKDATING),
                root.notAfter());
        store.saveAndAnnounce(
                snapshots.of(signer, call).prepareOffLedger(draft).sign(),
                signer.metadata(ProfileRules.CROSS, subject.serial(), root.subject(), true),
                call);
    }

    /** Otherwise every new certificate would wait, unanchored, until the members had signed a trust list. */
    private void requireStillAnchors(IssuerKey old, IssuerKey parent, CallContext call) {
        if (registry.isListed(old.registration(), call) && !registry.isListed(parent.registration(), call)) {
            throw new ProblemException(
                    ProblemCode.UNTRUSTED,
                    "the trust list does not name the root of "
                            + parent.certificate().subject()
                            + " yet; add that root to the trust list first");
        }
    }

    private boolean isGood(Registration registration, CallContext call) {
        return Problems.refusal(() -> registry.requireGood(registration, call)).isEmpty();
    }

    private static Name nextSubject(IssuerKey old) {
        Name subject = old.certificate().subject();
        String stem = subject.commonName().orElse(old.name()).replaceFirst(" G[0-9]+$", "");
        return subject.withCommonName(stem + " G" + (old.generation() + 1));
    }
}
