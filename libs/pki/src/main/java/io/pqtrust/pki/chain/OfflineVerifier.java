package io.pqtrust.pki.chain;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.v1.Verification;
import io.pqtrust.crypto.CryptoException;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.trust.Trust;
import io.pqtrust.pki.x509.Bundle;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificatePath;
import io.pqtrust.pki.x509.CertifiedNames;
import io.pqtrust.pki.x509.RevocationCheck;
import io.pqtrust.pki.x509.RevocationList;
import io.pqtrust.pki.x509.Usage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Verifies a certificate from files alone: it finds a path to a trusted root, and checks that path at a given time. */
public final class OfflineVerifier {
    /** Certificates that share a name make the paths many, so the search is cut off. */
    private static final int MAX_STEPS = 64;

    private final Trust trust;
    private final List<Certificate> roots;
    private final List<RevocationList> revocations;
    private final Instant time;

    /**
     * What was found.
     *
     * @param path from the leaf to its root, if it is valid
     * @param unchecked the certificates below the root for which no CRL was given
     */
    public record Verdict(Verification verification, List<Certificate> path, List<Certificate> unchecked) {}

    public OfflineVerifier(Trust trust, List<RevocationList> revocations, Instant time) {
        this.trust = trust;
        this.roots = trust.roots().stream().map(Trust.Root::certificate).toList();
        this.revocations = List.copyOf(revocations);
        this.time = time;
    }

    /** The others may be in any order, and none of them is trusted. */
    public Verdict verify(Certificate leaf, List<Certificate> others) {
        var search = new Search(
                Stream.concat(roots.stream(), others.stream()).distinct().toList());
        List<Certificate> path = new ArrayList<>();
        Verification verification = Problems.verification(
                () -> path.addAll(search.from(List.of(leaf), OfflineVerifier.this::requireListForLeaf)));
        List<Certificate> unchecked = path.stream()
                .limit(Math.max(0, path.size() - 1))
                .filter(certificate -> listsFor(certificate).isEmpty())
                .toList();
        return new Verdict(verification, List.copyOf(path), unchecked);
    }

    private final class Search {
        private final List<Certificate> certificates;
        private final Bundle candidates;

        /** The signers of CRLs whose own paths are being sought. None may vouch for another in a circle. */
        private final Set<Certificate> pendingSigners = new HashSet<>();

        private int steps;

        Search(List<Certificate> certificates) {
            this.certificates = certificates;
            this.candidates = Bundle.of(certificates);
        }

        /**
         * The first valid path with this prefix. If there is none, it throws the refusal of the likeliest candidate.
         */
        List<Certificate> from(List<Certificate> start, Consumer<List<Certificate>> condition) {
            Certificate top = start.get(start.size() - 1);
            if (endsAtRoot(start)) {
                check(start);
                condition.accept(start);
                checkRevocation(start);
                return start;
            }
            if (++steps > MAX_STEPS || start.size() == CertificatePath.MAX_LENGTH) {
                throw new ProblemException(
                        ProblemCode.INVALID_CHAIN,
                        "found no path of at most " + CertificatePath.MAX_LENGTH + " certificates to a trusted root");
            }
            if (!isRootsKey(top) && top.isSelfSigned()) {
                throw untrusted(top);
            }
            ProblemException first = null;
            for (Certificate issuer : candidates.issuersAbove(start)) {
                try {
                    return from(Stream.concat(start.stream(), Stream.of(issuer)).toList(), condition);
                } catch (ProblemException e) {
                    first = first == null ? e : first;
                } catch (CryptoException e) {
                    first = first == null ? Problems.of(e) : first;
                }
            }
            throw first != null ? first : untrusted(top);
        }

        private void checkRevocation(List<Certificate> path) {
            for (Certificate certificate : path) {
                boolean isAnchor = certificate.equals(path.get(path.size() - 1));
                List<RevocationList> lists = listsFor(certificate);
                if (lists.isEmpty() || (isAnchor && !certificate.isSelfIssued())) {
                    continue;
                }
                RevocationCheck check = RevocationCheck.of(certificate, lists, list -> signerOf(list, path), time);
                // A root may revoke itself, but needs no CRL to be good.
                if (!isAnchor || path.size() == 1) {
                    check.requireCovered();
                }
            }
        }

        /** A CA may sign its CRL with another key than its certificates, if that has a path to the same root. */
        private PublicKey signerOf(RevocationList list, List<Certificate> path) {
            List<Certificate> signers = Stream.concat(path.stream(), certificates.stream())
                    .distinct()
                    .filter(candidate -> list.isFrom(candidate.subject()) && list.isSignedBy(candidate.publicKey()))
                    .toList();
            ProblemException first = null;
            for (Certificate signer : signers) {
                Optional<ProblemException> refusal = Problems.refusal(() -> requireMaySignLists(signer, path));
                if (refusal.isEmpty()) {
                    return signer.publicKey();
                }
                first = first == null ? refusal.get() : first;
            }
            throw first == null
                    ? new ProblemException(
                            ProblemCode.BAD_SIGNATURE,
                            "the signature on the CRL of " + list.issuer() + " does not verify")
                    : new ProblemException(
                            first.problemCode(),
                            "the signer of the CRL of " + list.issuer() + " is not accepted: " + first.detail(),
                            first);
        }

        private void requireMaySignLists(Certificate signer, List<Certificate> path) {
            signer.requireUsage(Usage.CRL_SIGNING);
            if (path.contains(signer)) {
                return;
            }
            if (!pendingSigners.add(signer)) {
                throw new ProblemException(ProblemCode.INVALID_CHAIN, "the status of " + signer + " depends on itself");
            }
            try {
                from(List.of(signer), own -> {
                    if (!own.get(own.size() - 1).equals(path.get(path.size() - 1))) {
                        throw new ProblemException(ProblemCode.UNTRUSTED, signer + " is under another root");
                    }
                });
            } finally {
                pendingSigners.remove(signer);
            }
        }
    }

    /** A trusted CA whose own issuer is trusted too is followed upwards, so that the issuer's limits and CRL count. */
    private boolean endsAtRoot(List<Certificate> path) {
        Certificate top = path.get(path.size() - 1);
        return roots.contains(top)
                && (top.isSelfIssued()
                        || (path.size() > 1
                                && roots.stream().noneMatch(root -> top.issuer().matches(root.subject()))));
    }

    private boolean isRootsKey(Certificate certificate) {
        return roots.stream().anyMatch(root -> root.publicKey().equals(certificate.publicKey()));
    }

    private void check(List<Certificate> path) {
        Certificate leaf = path.get(0);
        Trust.Root root = trust.rootOf(path.get(path.size() - 1));
        if (path.size() == 1 && !leaf.isSignedBy(leaf.publicKey())) {
            throw new ProblemException(
                    ProblemCode.BAD_SIGNATURE, "the signature on " + leaf + " does not verify under its own key");
        }
        CertificatePath.verifyForAnyPurpose(path);
        path.forEach(certificate -> trust.requireAllowed(certificate.publicKey().algorithm()));
        path.subList(0, path.size() - 1).forEach(certificate -> root.requirePermitted(CertifiedNames.of(certificate)));
        path.forEach(certificate -> certificate.requireValidAt(time));
        path.forEach(trust::requireNotRevoked);
    }

    private void requireListForLeaf(List<Certificate> path) {
        // No CRL covers what a user signed, so the first that one can is the user's identity.
        Certificate covered = path.size() > 1 && path.get(1).isDelegated() ? path.get(1) : path.get(0);
        if (!revocations.isEmpty() && listsFor(covered).isEmpty()) {
            throw new ProblemException(
                    ProblemCode.STALE_STATUS,
                    "no CRL given is from " + covered.issuer() + ", which issued " + covered
                            + (RevocationCheck.namesIndirectCrl(covered)
                                    ? "; that names an indirect CRL, which is not supported"
                                    : ""));
        }
    }

    private List<RevocationList> listsFor(Certificate certificate) {
        return revocations.stream()
                .filter(list -> list.isFrom(certificate.issuer()))
                .toList();
    }

    private static ProblemException untrusted(Certificate top) {
        return new ProblemException(
                ProblemCode.UNTRUSTED,
                top.isSelfSigned()
                        ? "the root " + top.subject() + " (" + top + ") is not trusted"
                        : top + " was issued by " + top.issuer()
                                + ", which is not trusted; if that is an intermediate CA, add its certificate to the file");
    }
}
