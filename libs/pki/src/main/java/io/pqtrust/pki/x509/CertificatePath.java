package io.pqtrust.pki.x509;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.CryptoException;
import io.pqtrust.pki.Problems;
import java.util.List;
import java.util.Set;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;

/** The parts of RFC 5280's path validation that do not depend on the time or on revocation. */
public final class CertificatePath {
    /** The most certificates in a path, its root included. */
    public static final int MAX_LENGTH = 8;

    /** Beside the policy extensions and those that {@link Certificate} reads itself. */
    private static final Set<ASN1ObjectIdentifier> UNDERSTOOD =
            Set.of(Extension.nameConstraints, Extension.cRLDistributionPoints);

    private CertificatePath() {}

    /** Checks each certificate against the next. The last is the root, which the caller must trust by other means. */
    public static void verify(List<Certificate> leafFirst) {
        verify(leafFirst, false);
    }

    /**
     * Validates the path without regard to what the leaf is for. It tolerates a leaf's critical extended key usages,
     * and a root with no basic constraints. The ledger tolerates neither.
     */
    public static void verifyForAnyPurpose(List<Certificate> leafFirst) {
        verify(leafFirst, true);
    }

    private static void verify(List<Certificate> leafFirst, boolean anyPurpose) {
        if (leafFirst.size() > MAX_LENGTH) {
            throw invalid("a chain may have " + MAX_LENGTH + " certificates, and this one has " + leafFirst.size());
        }
        for (int depth = 0; depth < leafFirst.size(); depth++) {
            Certificate certificate = leafFirst.get(depth);
            // A CA's purposes confine those of its leaves, and the ledger asks for none.
            boolean purposeIsMoot = anyPurpose || (certificate.isCa() && !certificate.isDelegated());
            List<ASN1ObjectIdentifier> unknown = certificate.unknownCriticalExtensions().stream()
                    .filter(type -> !UNDERSTOOD.contains(type) && !PolicyCheck.EXTENSIONS.contains(type))
                    .filter(type -> !(purposeIsMoot && type.equals(Extension.extendedKeyUsage)))
                    .toList();
            if (!unknown.isEmpty()) {
                throw invalid(certificate + " has the critical extensions " + unknown + ", which are not supported");
            }
            if (depth > 0) {
                boolean presumedCa = anyPurpose
                        && depth == leafFirst.size() - 1
                        && certificate.isSelfIssued()
                        && BasicConstraints.fromExtensions(certificate.extensions()) == null;
                verifyIssuer(certificate, leafFirst.subList(0, depth), presumedCa);
                NameConstraintCheck.enforce(certificate, leafFirst.subList(0, depth));
                Delegation.enforce(certificate, leafFirst.subList(0, depth));
            }
        }
        if (!leafFirst.isEmpty()) {
            Certificate leaf = leafFirst.get(0);
            PolicyCheck.enforce(leaf, leaf.subject(), leaf.extensions(), leafFirst.subList(1, leafFirst.size()));
        }
    }

    private static void verifyIssuer(Certificate issuer, List<Certificate> below, boolean presumedCa) {
        Certificate child = below.get(below.size() - 1);
        if (!child.issuer().isSameAs(issuer.subject())) {
            throw invalid(child + " was issued by " + child.issuer() + ", not by " + issuer.subject());
        }
        if (!issuer.isCa() && !presumedCa) {
            throw invalid(issuer + " is not a CA, so it cannot issue " + child);
        }
        issuer.requireUsage(Usage.CERTIFICATE_SIGNING);
        long authorities =
                below.stream().skip(1).filter(ca -> !ca.isSelfIssued()).count();
        if (authorities > issuer.pathLength()) {
            throw invalid(
                    issuer + " allows " + issuer.pathLength() + " CAs below it, and this chain has " + authorities);
        }
        if (!isSigned(child, issuer)) {
            throw new ProblemException(
                    ProblemCode.BAD_SIGNATURE, "the signature on " + child + " does not verify under its issuer's key");
        }
    }

    private static boolean isSigned(Certificate child, Certificate issuer) {
        try {
            return child.isSignedBy(issuer.publicKey());
        } catch (CryptoException e) {
            throw new ProblemException(
                    Problems.of(e).problemCode(),
                    "the signature on " + child + ", for " + child.subject() + ", is not accepted: " + e.getMessage(),
                    e);
        }
    }

    private static ProblemException invalid(String detail) {
        return new ProblemException(ProblemCode.INVALID_CHAIN, detail);
    }
}
