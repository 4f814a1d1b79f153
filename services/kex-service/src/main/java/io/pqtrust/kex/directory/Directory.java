package io.pqtrust.kex.directory;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.record.v1.Evidence;
import io.pqtrust.api.record.v1.Heartbeat;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.api.record.v1.Status;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.trust.TrustLists;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.chain.RecordRules;
import io.pqtrust.pki.chain.Registry;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.status.Heartbeats;
import io.pqtrust.pki.trust.Consortium;
import java.time.Clock;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.stereotype.Component;

/**
 * Validates certificates. It accepts one only with a verified chain, and only while its revocation data for every CA in
 * that chain is fresh.
 */
@Component
public final class Directory {
    private final CertificateStore certificates;
    private final StatusStore statuses;
    private final Freshness freshness;
    private final TrustLists trustLists;
    private final Clock clock;

    Directory(
            CertificateStore certificates,
            StatusStore statuses,
            Freshness freshness,
            TrustLists trustLists,
            Clock clock) {
        this.certificates = certificates;
        this.statuses = statuses;
        this.freshness = freshness;
        this.trustLists = trustLists;
        this.clock = clock;
    }

    public Consortium consortium(CallContext call) {
        return trustLists
                .onLedger(call)
                .orElseThrow(() -> new ProblemException(
                        ProblemCode.UNAVAILABLE, "the trust list has not arrived from the ledger yet"));
    }

    /** The rules over all known records, including statuses that are not on the ledger yet. */
    public RecordRules current(CallContext call) {
        return new RecordRules(consortium(call), new View(false));
    }

    /** The rules over the ledger's records only, which validate a committed record as the contracts did. */
    public RecordRules anchored(CallContext call) {
        return new RecordRules(consortium(call), new View(true));
    }

    /** Returns the certificate's chain, if it is valid now and the revocation data is fresh. */
    public Chain validate(CertificateRef ref, CallContext call) {
        Chain chain = good(ref, current(call));
        chain.supervised().stream().map(Chain.Supervised::authority).distinct().forEach(freshness::require);
        return chain;
    }

    /** The newest of an identity's KEM certificates that is good. */
    public Optional<Chain> currentKem(Chain identity, CallContext call) {
        RecordRules rules = current(call);
        return certificates.boundTo(identity.leaf().ref()).stream()
                .filter(ref -> Problems.refusal(() -> good(ref, rules)).isEmpty())
                .findFirst()
                .map(ref -> good(ref, rules));
    }

    /** Everything that a client needs to check the chain for itself. */
    Evidence evidence(Chain chain, CallContext call) {
        return evidence(chain, chain.supervised(), call);
    }

    Evidence evidence(Chain chain, List<Chain.Supervised> unrevoked, CallContext call) {
        Consortium consortium = consortium(call);
        var evidence = Evidence.newBuilder()
                .setConsortium(consortium.id())
                .addAllTrustLists(trustLists.history(consortium).stream()
                        .skip(1)
                        .map(Consortium::signed)
                        .toList());
        chain.dependencies().forEach(link -> evidence.addCertificates(link.toProto()));
        Map<Registration, Signed> heartbeats = new LinkedHashMap<>();
        for (Chain.Supervised pair : unrevoked) {
            Heartbeat heartbeat = Heartbeats.read(heartbeats.computeIfAbsent(pair.authority(), freshness::require));
            evidence.addProofsBuilder()
                    .setCertificate(pair.subject().ref().toId())
                    .setGap(freshness.prove(pair, heartbeat));
        }
        return evidence.addAllHeartbeats(heartbeats.values()).build();
    }

    Chain good(CertificateRef ref, RecordRules rules) {
        return Chain.verify(ref, rules.registry(), rules.consortium().trust())
                .requireGood(rules.registry(), clock.instant());
    }

    private final class View implements Registry {
        private final boolean anchoredOnly;

        View(boolean anchoredOnly) {
            this.anchoredOnly = anchoredOnly;
        }

        @Override
        public Optional<Registration> certificate(CertificateRef ref) {
            return certificates.find(ref);
        }

        @Override
        public Optional<Status> status(CertificateRef ref) {
            return statuses.inForce(ref, anchoredOnly);
        }
    }
}
