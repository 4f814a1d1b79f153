package io.pqtrust.kex.directory;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.record.v1.Evidence;
import io.pqtrust.api.record.v1.Status;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.database.Wakeups;
import io.pqtrust.kit.trust.TrustLists;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.chain.RecordRules;
import io.pqtrust.pki.chain.Registry;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.trust.Consortium;
import java.time.Clock;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;

/**
 * Validates certificates. It accepts one only with a verified chain, and only while its revocation data for every CA in
 * that chain is fresh. A call is answered from memory, for as long as the database's revisions show no change.
 */
@Component
public final class Directory {
    /** What calls wait on for a new certificate, status or heartbeat. */
    private static final String CHANGED = "directory";

    private static final long CACHE_BYTES = 4 * 1024 * 1024;

    /** The refusals that a user who has just enrolled meets until the ledger's records are here. */
    private static final Set<ProblemCode> NOT_YET = Set.of(ProblemCode.UNKNOWN_CERTIFICATE, ProblemCode.STALE_STATUS);

    private record ChainKey(CertificateRef leaf, long trustList) {}

    private final CertificateStore certificates;
    private final StatusStore statuses;
    private final Freshness freshness;
    private final TrustLists trustLists;
    private final Wakeups wakeups;
    private final Clock clock;

    private final Cache<ChainKey, Chain> chains = Caffeine.newBuilder()
            .maximumWeight(CACHE_BYTES)
            .<ChainKey, Chain>weigher((_, chain) -> chain.certificate().der().length
                    + chain.identity()
                            .map(identity -> identity.certificate().der().length)
                            .orElse(0))
            .executor(Runnable::run)
            .build();

    Directory(
            CertificateStore certificates,
            StatusStore statuses,
            Freshness freshness,
            TrustLists trustLists,
            Wakeups wakeups,
            Clock clock) {
        this.certificates = certificates;
        this.statuses = statuses;
        this.freshness = freshness;
        this.trustLists = trustLists;
        this.wakeups = wakeups;
        this.clock = clock;
    }

    /** What a user's calls wait on for an envelope. A new status of the user wakes them too, so a revocation ends them. */
    public static String wakeupKey(UUID userId) {
        return "user " + userId;
    }

    /** Once the transaction commits, wakes the calls that wait for the directory, and those of these certificates' users. */
    public void announce(List<CertificateRef> withNewStatus) {
        wakeups.wake(List.of(CHANGED));
        wakeups.wake(certificates.userIdsOf(withNewStatus).stream()
                .map(Directory::wakeupKey)
                .toList());
    }

    public Consortium consortium(CallContext call) {
        return trustLists
                .onLedger(call)
                .orElseThrow(() -> new ProblemException(
                        ProblemCode.UNAVAILABLE, "the trust list has not arrived from the ledger yet"));
    }

    /** The rules over all known records, including statuses that are not on the ledger yet. */
    public RecordRules current(CallContext call) {
        return new RecordRules(consortium(call), new Current(call));
    }

    /** The ledger's records only, by which a committed record is validated as the contracts did. */
    public AnchoredRegistry anchored(CallContext call) {
        return new AnchoredRegistry(consortium(call), certificates, statuses);
    }

    /** A certificate's chain under the trust list, whatever its status. */
    public Chain chain(CertificateRef ref, CallContext call) {
        return chain(ref, current(call));
    }

    /** The identity that a user's certificate is, or is bound to, whatever its status. */
    public Chain identity(CertificateRef ref, CallContext call) {
        Chain chain = chain(ref, call);
        return chain.identity().orElse(chain).requireIdentity();
    }

    /** The identity as which the caller is logged in. */
    public Chain caller(CallContext call) {
        return identity(CertificateRef.parse(call.caller().id()), call);
    }

    /** Returns the certificate's chain, if it is valid now and the revocation data is fresh. */
    public Chain validate(CertificateRef ref, CallContext call) {
        Chain chain = good(ref, current(call));
        chain.supervised().forEach(pair -> freshness.require(pair.authority(), call));
        return chain;
    }

    /** The newest of an identity's KEM certificates that is good. */
    public Optional<Chain> currentKem(Chain identity, CallContext call) {
        RecordRules rules = current(call);
        return certificates.boundTo(identity.leaf().ref(), call).stream()
                .filter(ref -> Problems.refusal(() -> good(ref, rules)).isEmpty())
                .findFirst()
                .map(ref -> chain(ref, rules));
    }

    /** Runs a lookup again whenever the directory changes, until its answer is complete or the wait is over. */
    public <T> T await(Duration wait, Supplier<T> lookup, Predicate<T> complete, CallContext call) {
        if (wait.isZero()) {
            return lookup.get();
        }
        return wakeups.await(CHANGED, wait, call, () -> {
                    try {
                        return Optional.of(lookup.get()).filter(complete);
                    } catch (ProblemException e) {
                        if (!NOT_YET.contains(e.problemCode())) {
                            throw e;
                        }
                        return Optional.<T>empty();
                    }
                })
                .orElseGet(lookup);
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
        Map<CertificateRef, Freshness.SignedHeartbeat> heartbeats = new LinkedHashMap<>();
        for (Chain.Supervised pair : unrevoked) {
            var heartbeat =
                    heartbeats.computeIfAbsent(pair.authority().ref(), _ -> freshness.require(pair.authority(), call));
            evidence.addProofsBuilder()
                    .setCertificate(pair.subject().ref().toId())
                    .setGap(freshness.prove(pair, heartbeat.content()));
        }
        heartbeats.values().forEach(heartbeat -> evidence.addHeartbeats(heartbeat.signed()));
        return evidence.build();
    }

    Chain good(CertificateRef ref, RecordRules rules) {
        return chain(ref, rules).requireGood(rules.registry(), clock.instant());
    }

    private Chain chain(CertificateRef ref, RecordRules rules) {
        var key = new ChainKey(ref, rules.consortium().sequence());
        Chain chain = chains.getIfPresent(key);
        if (chain == null) {
            chain = Chain.verify(ref, rules.registry(), rules.consortium().trust());
            chains.put(key, chain);
        }
        return chain;
    }

    private final class Current implements Registry {
        private final CallContext call;

        Current(CallContext call) {
            this.call = call;
        }

        @Override
        public Optional<Registration> certificate(CertificateRef ref) {
            return certificates.find(ref);
        }

        @Override
        public Optional<Status> status(CertificateRef ref) {
            return statuses.inForce(ref, call);
        }
    }
}
