package io.pqtrust.pki.chain;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.record.v1.Evidence;
import io.pqtrust.api.record.v1.Heartbeat;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.api.record.v1.SignedTrustList;
import io.pqtrust.api.record.v1.Status;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.status.Heartbeats;
import io.pqtrust.pki.status.StatusTree;
import io.pqtrust.pki.status.Statuses;
import io.pqtrust.pki.trust.Consortium;
import io.pqtrust.pki.trust.Trust;
import io.pqtrust.pki.x509.Serial;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Checks a user for a client, which trusts its pinned roots and nothing that a service says. It checks each
 * signature and proof once, and the time at every call. Threads may share it.
 */
public final class EvidenceVerifier {
    private final Evidence evidence;
    private final Trust trust;
    private final Map<CertificateRef, Registration> certificates = new HashMap<>();
    private final Map<CertificateRef, Chain> chains = new ConcurrentHashMap<>();
    private final Map<CertificateRef, Heartbeat> heartbeats = new ConcurrentHashMap<>();
    private final Set<Chain.Supervised> proven = ConcurrentHashMap.newKeySet();

    private final Registry registry = new Registry() {
        @Override
        public Optional<Registration> certificate(CertificateRef ref) {
            return Optional.ofNullable(certificates.get(ref));
        }

        // A service could leave a revocation out, so its absence is shown by the gap proofs instead.
        @Override
        public Optional<Status> status(CertificateRef ref) {
            return Optional.empty();
        }
    };

    private EvidenceVerifier(Evidence evidence, Trust trust) {
        this.evidence = evidence;
        this.trust = trust;
        evidence.getCertificatesList().stream()
                .map(Registration::of)
                .forEach(link -> certificates.put(link.ref(), link));
    }

    /** Trusts bare roots. The consortium's id is then whichever their heartbeats are signed for. */
    public static EvidenceVerifier of(Evidence evidence, Trust roots) {
        return new EvidenceVerifier(evidence, roots);
    }

    /** Trusts a pinned list, and each later one that its governance keys approved. */
    public static EvidenceVerifier of(Evidence evidence, Consortium pinned) {
        if (!evidence.getConsortium().equals(pinned.id())) {
            throw new ProblemException(
                    ProblemCode.UNTRUSTED,
                    "the service belongs to the consortium " + evidence.getConsortium() + ", and the trust list to "
                            + pinned.id());
        }
        Consortium current = pinned;
        for (SignedTrustList list : evidence.getTrustListsList()) {
            if (Consortium.restored(list).sequence() > current.sequence()) {
                current = current.succeededBy(list);
            }
        }
        return new EvidenceVerifier(evidence, current.trust());
    }

    /** Returns the chain of the certificate with this serial, if it is good now by heartbeats no older than the bound. */
    public Chain verify(Serial serial, Instant now, Duration maxAge) {
        List<Registration> found = certificates.values().stream()
                .filter(link -> link.ref().serial().equals(serial))
                .toList();
        if (found.size() != 1) {
            throw new ProblemException(
                    ProblemCode.UNTRUSTED,
                    "the service's evidence holds " + found.size() + " certificates with serial " + serial);
        }
        Chain chain = chain(found.get(0).ref()).requireGood(registry, now);
        requireProofs(chain.supervised(), now, maxAge);
        return chain;
    }

    /**
     * Returns the chain of an identity that signed something earlier. It must have been valid then, and may have expired
     * or been superseded since, or its holder may have left. After any other revocation the signature may be a thief's,
     * whatever its date.
     */
    public Chain verifyPastSigner(CertificateRef signer, Instant signed, Instant now, Duration maxAge) {
        Chain chain = chain(signer).requireIdentity();
        chain.requireGood(registry, Supersession.judgedAt(chain, signed, now));
        if (evidence.hasSupersession()) {
            Status status = verifiedStatus(evidence.getSupersession(), chain);
            if (!Supersession.excuses(status, signer, signed)) {
                throw new ProblemException(
                        ProblemCode.UNTRUSTED,
                        "the service did not show that " + chain.certificate()
                                + " was only superseded or given up on leaving, and after it signed");
            }
        }
        if (evidence.hasDeparture()) {
            requireDepartureOf(chain, evidence.getDeparture());
        }
        requireProofs(
                evidence.hasSupersession() ? Supersession.stillSupervised(chain) : chain.supervised(), now, maxAge);
        return chain;
    }

    private void requireDepartureOf(Chain signer, Signed departure) {
        Chain last = verifyChain(CertificateRef.of(Statuses.read(departure).getCertificate()));
        if (!Supersession.isDeparture(verifiedStatus(departure, last))
                || !Person.of(last).equals(Person.of(signer))) {
            throw new ProblemException(
                    ProblemCode.UNTRUSTED,
                    "the service did not show that the holder of " + signer.certificate() + " has left");
        }
    }

    private Status verifiedStatus(Signed status, Chain subject) {
        Purpose.STATUS.verify(
                evidence.getConsortium(),
                status,
                registry.certificate(subject.leaf().issuer()).orElseThrow().certificate());
        return Statuses.read(status);
    }

    /** Returns an identity's chain, whatever its status is or was. */
    public Chain verifyChain(CertificateRef identity) {
        return chain(identity).requireIdentity();
    }

    private Chain chain(CertificateRef leaf) {
        return chains.computeIfAbsent(leaf, first -> Chain.verify(leaf, registry, trust));
    }

    private void requireProofs(List<Chain.Supervised> supervised, Instant now, Duration maxAge) {

        for (Chain.Supervised pair : supervised) {
            Heartbeat heartbeat =
                    heartbeats.computeIfAbsent(pair.authority().ref(), first -> heartbeat(pair.authority()));
            Heartbeats.requireFresh(heartbeat, pair.authority().certificate(), now, maxAge);
            if (!proven.contains(pair)
                    && evidence.getProofsList().stream()
                            .noneMatch(proof -> StatusTree.provesGood(
                                    heartbeat.getStatusRoot(), pair.subject().ref(), proof.getGap()))) {
                throw new ProblemException(
                        ProblemCode.UNTRUSTED,
                        "the service gave no proof that " + pair.subject().certificate() + " is not revoked");
            }
            proven.add(pair);
        }
    }

    private Heartbeat heartbeat(Registration authority) {
        Signed signed = evidence.getHeartbeatsList().stream()
                .filter(candidate -> CertificateRef.of(
                                Heartbeats.read(candidate).getSigner())
                        .equals(authority.ref()))
                .findFirst()
                .orElseThrow(() -> new ProblemException(
                        ProblemCode.UNTRUSTED,
                        "the service gave no heartbeat from "
                                + authority.certificate().subject()));
        Purpose.HEARTBEAT.verify(evidence.getConsortium(), signed, authority.certificate());
        return Heartbeats.read(signed);
    }
}
