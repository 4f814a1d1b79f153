package io.pqtrust.ca.issuer;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.ca.profile.ProfileRules;
import io.pqtrust.ca.signing.Signers;
import io.pqtrust.ca.store.BarredKeys;
import io.pqtrust.ca.store.CaRegistry;
import io.pqtrust.ca.store.CertificateStore;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificatePath;
import io.pqtrust.pki.x509.CertificateRequest;
import io.pqtrust.pki.x509.IssuerLimits;
import io.pqtrust.pki.x509.Usage;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Takes the certificate that an outside CA signed for a waiting key. */
@Component
final class ChainImport {
    private final Issuers issuers;
    private final IssuerKeyFactory issuerKeys;
    private final Signers keys;
    private final CertificateStore store;
    private final CaRegistry registry;
    private final BarredKeys barred;

    ChainImport(
            Issuers issuers,
            IssuerKeyFactory issuerKeys,
            Signers keys,
            CertificateStore store,
            CaRegistry registry,
            BarredKeys barred) {
        this.barred = barred;
        this.issuers = issuers;
        this.issuerKeys = issuerKeys;
        this.keys = keys;
        this.store = store;
        this.registry = registry;
    }

    void install(String name, PkiFile file, CallContext call) {
        issuers.lock();
        Issuers.Row row = issuers.row(name, call).requireInService();
        List<Certificate> chain = file.chain();
        Certificate own = chain.getFirst();
        if (row.current()
                .filter(current ->
                        issuers.withSerial(current, call).certificate().equals(own))
                .isPresent()) {
            return;
        }
        Issuers.PendingKey waiting = row.waiting()
                .orElseThrow(() -> new ProblemException(
                        ProblemCode.POLICY_VIOLATION,
                        "the issuer " + name
                                + " has no key that waits for a certificate; roll it over to an outside CA first"));
        requireUsable(chain, waiting.request());
        issuerKeys.requireUnused(own.subject(), call);
        barred.requireUnbarred(
                own.publicKey(), new BarredKeys.Use(name, ProfileRules.AUTHORITY, own.subject(), own.altNames()), call);

        Registration link = Registration.root(chain.getLast());
        for (Certificate below : chain.reversed().subList(1, chain.size())) {
            keepAncestor(link, call);
            link = link.child(below);
            if (store.registration(link.ref(), call)
                    .filter(known -> !known.certificate().equals(below))
                    .isPresent()) {
                throw new ProblemException(
                        ProblemCode.ALREADY_EXISTS,
                        below.issuer() + " has given the serial " + below.serialText()
                                + " to two certificates; have that for " + below.subject() + " signed with another");
            }
        }
        registry.requireGood(link, call);
        IssuerKeyFactory.noteRoot(chain.getLast(), call);
        issuers.addKey(
                name,
                Optional.empty(),
                link,
                new Signers.GeneratedKey(keys.open(own.publicKey(), waiting.handle()), waiting.handle()),
                call);
    }

    private void requireUsable(List<Certificate> chain, CertificateRequest request) {
        Certificate own = chain.getFirst();
        if (!own.publicKey().equals(request.publicKey())) {
            throw new ProblemException(
                    ProblemCode.INVALID_CHAIN,
                    own + ", for " + own.subject() + ", does not hold the key of the issuer's request");
        }
        requireRootsSignatureAccepted(chain.getLast());
        if (chain.size() == CertificatePath.MAX_LENGTH && !chain.getLast().isSelfSigned()) {
            throw new ProblemException(
                    ProblemCode.INVALID_CHAIN,
                    "a chain may have " + CertificatePath.MAX_LENGTH + " certificates, and this one has more");
        }
        if (chain.size() < 2 || !chain.getLast().isSelfSigned()) {
            throw new ProblemException(
                    ProblemCode.INVALID_CHAIN,
                    "the file lacks the certificate of " + chain.getLast().issuer()
                            + "; give the whole chain, up to its root");
        }
        if (!own.isCa() || own.userId().isPresent()) {
            throw new ProblemException(
                    ProblemCode.INVALID_CHAIN, own + " is not a CA's; have it signed with basicConstraints CA:TRUE");
        }
        own.requireUsage(Usage.CERTIFICATE_SIGNING);
        own.requireUsage(Usage.CRL_SIGNING);
        CertificatePath.verify(chain);
        IssuerLimits.requireRoomForLeaf(chain);
    }

    /** A root whose signature is of a refused kind would otherwise look like a CA whose issuer is missing. */
    private static void requireRootsSignatureAccepted(Certificate top) {
        if (!top.isSelfIssued()) {
            return;
        }
        Problems.refusal(() -> top.isSignedBy(top.publicKey())).ifPresent(refusal -> {
            throw new ProblemException(
                    refusal.problemCode(),
                    "the root " + top.subject() + " signed itself in a way that is not accepted: " + refusal.detail()
                            + ". Have it sign itself again with the same key and name; what it has issued stays valid",
                    refusal);
        });
    }

    private void keepAncestor(Registration ancestor, CallContext call) {
        // The store may remember an ancestor from an import that was then refused, so its knowing one proves no row.
        if (store.find(ancestor.ref(), call).isEmpty()) {
            store.saveAndAnnounceOutside(ancestor, call);
        }
        if (!store.registration(ancestor.ref(), call).orElseThrow().equals(ancestor)) {
            throw new ProblemException(
                    ProblemCode.ALREADY_EXISTS,
                    "another " + ancestor.certificate() + " of "
                            + ancestor.certificate().issuer() + " was imported earlier; give that one in the chain");
        }
    }
}
