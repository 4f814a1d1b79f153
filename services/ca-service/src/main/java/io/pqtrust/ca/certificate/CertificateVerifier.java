package io.pqtrust.ca.certificate;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.ca.v1.VerifyCertificateRequest;
import io.pqtrust.api.record.v1.State;
import io.pqtrust.api.v1.Verification;
import io.pqtrust.ca.store.CaRegistry;
import io.pqtrust.ca.store.CertificateStore;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.database.RevisionCache;
import io.pqtrust.kit.database.Revisions;
import io.pqtrust.kit.trust.TrustLists;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.trust.Consortium;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.Serial;
import java.time.Clock;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Says whether a certificate is good now. Its signatures are checked once, and its status and its dates every time. */
@Component
final class CertificateVerifier {
    private static final Verification VALID =
            Verification.newBuilder().setValid(true).build();

    /** What is left to check of a chain that was found good. It holds none of the chain's many kilobytes. */
    private record VerifiedChain(
            long trustList,
            Algorithm algorithm,
            String sha256,
            List<CertificateRef> dependencies,
            Instant from,
            Instant until) {
        static VerifiedChain of(Chain chain, long trustList) {
            List<Certificate> all =
                    chain.dependencies().stream().map(Registration::certificate).toList();
            return new VerifiedChain(
                    trustList,
                    chain.certificate().publicKey().algorithm(),
                    Sha256.hex(chain.certificate().der()),
                    chain.dependencies().stream().map(Registration::ref).toList(),
                    Collections.max(all.stream().map(Certificate::notBefore).toList()),
                    Collections.min(all.stream().map(Certificate::notAfter).toList()));
        }
    }

    private final CertificateStore store;
    private final CaRegistry registry;
    private final TrustLists trustLists;
    private final Clock clock;
    private final RevisionCache<Serial, VerifiedChain> proofs;

    CertificateVerifier(
            CertificateStore store, CaRegistry registry, TrustLists trustLists, Revisions revisions, Clock clock) {
        this.trustLists = trustLists;
        this.store = store;
        this.registry = registry;
        this.clock = clock;
        proofs = revisions.cache(Revisions.RULES);
    }

    Verification verify(VerifyCertificateRequest request, CallContext call) {
        Serial serial = Serial.parse(request.getSerial());
        Map<Serial, VerifiedChain> proven = proofs.values(call);
        long trustList = trustLists.newest(call).map(Consortium::sequence).orElse(0L);
        Optional<VerifiedChain> known = Optional.ofNullable(proven.get(serial))
                .filter(proof -> proof.trustList() == trustList)
                .filter(proof -> stands(proof, request, call));
        if (known.isPresent()) {
            call.algorithm(known.get().algorithm());
            return VALID;
        }
        StoredCertificate stored = store.get(serial, call);
        call.algorithm(stored.certificate().publicKey().algorithm());
        return Problems.verification(() -> {
            if (!isCopy(request, Sha256.hex(stored.certificate().der()))) {
                throw new ProblemException(
                        ProblemCode.BAD_SIGNATURE,
                        "this copy differs from the " + stored.certificate() + " that the CA issued");
            }
            proven.put(serial, VerifiedChain.of(registry.requireGood(stored.registration(), call), trustList));
        });
    }

    private boolean stands(VerifiedChain proof, VerifyCertificateRequest request, CallContext call) {
        Instant now = clock.instant();
        return isCopy(request, proof.sha256())
                && !now.isBefore(proof.from())
                && !now.isAfter(proof.until())
                && proof.dependencies().stream()
                        .flatMap(ref -> registry.status(ref, call).stream())
                        .allMatch(status -> status.getState() == State.STATE_ACTIVE);
    }

    private static boolean isCopy(VerifyCertificateRequest request, String sha256) {
        return request.getSha256().isEmpty() || request.getSha256().equalsIgnoreCase(sha256);
    }
}
