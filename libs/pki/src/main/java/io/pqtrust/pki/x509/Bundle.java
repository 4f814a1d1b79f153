package io.pqtrust.pki.x509;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.CryptoException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Certificates in no particular order, sorted out by their names. */
public final class Bundle {
    private final List<Certificate> certificates;

    private Bundle(List<Certificate> certificates) {
        this.certificates = certificates;
    }

    public static Bundle of(List<Certificate> certificates) {
        return new Bundle(certificates.stream().distinct().toList());
    }

    /** The certificates that issued no other. Beside an end entity, a CA is at most a piece of a chain with a gap. */
    public List<Certificate> leaves() {
        List<Certificate> childless = certificates.stream()
                .filter(candidate -> certificates.stream().noneMatch(other -> seemsToIssue(candidate, other)))
                .toList();
        return preferring(
                preferring(childless, certificate -> !certificate.isCa()), certificate -> !certificate.isSelfIssued());
    }

    /**
     * The one leaf, in whichever order the chain was saved, so that a valid root is never verified in place of its
     * leaf.
     */
    public Certificate leaf() {
        List<Certificate> leaves = leaves();
        if (leaves.size() != 1) {
            throw new ProblemException(
                    ProblemCode.AMBIGUOUS, "the file holds more than one certificate's chain; give one at a time");
        }
        return leaves.get(0);
    }

    /** The leaf, then each issuer as far as they are here. */
    public List<Certificate> chain() {
        return chainOf(leaf());
    }

    /** Every certificate, the first leaf's chain before the rest. */
    public List<Certificate> leafFirst() {
        return Stream.concat(leaves().stream().limit(1).flatMap(leaf -> chainOf(leaf).stream()), certificates.stream())
                .distinct()
                .toList();
    }

    /** Those that bear the name of the path's last issuer and are not yet on it; if some signed, then only they. */
    public List<Certificate> issuersAbove(List<Certificate> path) {
        Certificate child = path.get(path.size() - 1);
        List<Certificate> named = certificates.stream()
                .filter(candidate -> !path.contains(candidate) && child.issuer().matches(candidate.subject()))
                .toList();
        return named.size() < 2 ? named : preferring(named, issuer -> signed(issuer, child));
    }

    private List<Certificate> chainOf(Certificate leaf) {
        List<Certificate> chain = new ArrayList<>(List.of(leaf));
        while (chain.size() < CertificatePath.MAX_LENGTH) {
            Certificate top = chain.get(chain.size() - 1);
            List<Certificate> issuers = issuersAbove(chain);
            if (issuers.isEmpty() || top.isSelfSigned()) {
                break;
            }
            chain.add(issuers.get(0));
        }
        return List.copyOf(chain);
    }

    /** A signature of a kind that cannot be checked must not keep a bundle from being sorted. */
    static boolean signed(Certificate issuer, Certificate child) {
        try {
            return child.isSignedBy(issuer.publicKey());
        } catch (CryptoException e) {
            return false;
        }
    }

    private static boolean seemsToIssue(Certificate issuer, Certificate child) {
        return child.issuer().matches(issuer.subject())
                && !child.equals(issuer)
                && (issuer.isCa() || !child.isSelfIssued());
    }

    private static List<Certificate> preferring(List<Certificate> all, Predicate<Certificate> better) {
        List<Certificate> preferred = all.stream().filter(better).toList();
        return preferred.isEmpty() ? all : preferred;
    }
}
