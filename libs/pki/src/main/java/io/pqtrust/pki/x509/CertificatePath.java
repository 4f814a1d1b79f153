package io.pqtrust.pki.x509;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import java.util.List;

/** The parts of RFC 5280's path validation that do not depend on the time or on revocation. */
public final class CertificatePath {
    /** The most certificates in a path, its root included. */
    public static final int MAX_LENGTH = 8;

    private CertificatePath() {}

    /** Checks each certificate against the next. The last is the root, which the caller must trust by other means. */
    public static void verify(List<Certificate> leafFirst) {
        for (int depth = 0; depth < leafFirst.size(); depth++) {
            Certificate certificate = leafFirst.get(depth);
            if (!certificate.unknownCriticalExtensions().isEmpty()) {
                throw invalid(certificate + " has the critical extensions " + certificate.unknownCriticalExtensions()
                        + ", which are not supported");
            }
            if (depth > 0) {
                verifyIssuer(certificate, leafFirst.subList(0, depth));
            }
        }
    }

    private static void verifyIssuer(Certificate issuer, List<Certificate> below) {
        Certificate child = below.get(below.size() - 1);
        if (!child.issuer().equals(issuer.subject()) && !child.issuer().matches(issuer.subject())) {
            throw invalid(child + " was issued by " + child.issuer() + ", not by " + issuer.subject());
        }
        if (!issuer.isCa()) {
            throw invalid(issuer + " is not a CA, so it cannot issue " + child);
        }
        issuer.requireUsage(Usage.CERTIFICATE_SIGNING);
        long authorities = below.stream()
                .skip(1)
                .filter(ca -> !ca.subject().equals(ca.issuer()))
                .count();
        if (authorities > issuer.pathLength()) {
            throw invalid(
                    issuer + " allows " + issuer.pathLength() + " CAs below it, and this chain has " + authorities);
        }
        if (!child.isSignedBy(issuer.publicKey())) {
            throw new ProblemException(
                    ProblemCode.BAD_SIGNATURE, "the signature on " + child + " does not verify under its issuer's key");
        }
    }

    private static ProblemException invalid(String detail) {
        return new ProblemException(ProblemCode.INVALID_CHAIN, detail);
    }
}
