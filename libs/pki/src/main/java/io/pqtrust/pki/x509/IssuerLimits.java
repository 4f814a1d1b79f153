package io.pqtrust.pki.x509;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.pki.Problems;
import java.util.List;
import java.util.stream.Stream;
import org.bouncycastle.asn1.x509.Extensions;

/** What a chain of CAs may certify: all that path validation asks, and what OpenSSL asks beyond it. */
public final class IssuerLimits {
    private static final String DRAFT = "the request";

    private IssuerLimits() {}

    /** Refuses a draft that verifiers would reject under these issuers, which come nearest first. */
    static void enforce(Name subject, Extensions extensions, List<Certificate> issuers) {
        for (Certificate issuer : issuers) {
            NameConstraintCheck.enforceOnDraft(issuer, DRAFT, subject, extensions);
            requirePurposes(extensions, issuer);
        }

        // A CA that could issue nothing is of no use, so it counts as a link already.
        requireRoom(issuers, ExtensionValues.isCa(extensions) ? 1 : 0, "choose an issuer nearer the root");
        try {
            PolicyCheck.enforce(DRAFT, subject, extensions, issuers);
        } catch (ProblemException e) {
            throw new ProblemException(
                    ProblemCode.POLICY_VIOLATION,
                    e.detail() + "; give its profile one of the issuer's certificate policies",
                    e);
        }
    }

    /** Refuses a CA's chain, its own certificate first, if that is too long for any certificate to follow. */
    public static void requireRoomForLeaf(List<Certificate> issuers) {
        requireRoom(issuers, 0, "have a CA nearer the root sign the request");
    }

    /**
     * A name with this CN for a key of the first issuer's own. It is the issuer's name if the chain's name constraints allow
     * that, and otherwise the first that they do allow of the CN under each permitted directory, and the CN alone.
     */
    public static Name nameForOwnKey(String commonName, List<Certificate> issuers) {
        Name usual = issuers.get(0).subject().withCommonName(commonName);
        Name alone = Name.EMPTY.withCommonName(commonName);
        Stream<Name> permitted = issuers.stream()
                .flatMap(NameConstraintCheck::permittedDirectories)
                .map(directory -> directory.followedBy(alone));
        return Stream.concat(Stream.concat(Stream.of(usual), permitted), Stream.of(alone))
                .filter(name -> Problems.refusal(
                                () -> issuers.forEach(issuer -> NameConstraintCheck.enforce(issuer, DRAFT, name, null)))
                        .isEmpty())
                .findFirst()
                .orElse(usual);
    }

    /** Whether every issuer that has extended key usages has this one. Like OpenSSL, it takes none for a wildcard. */
    public static boolean allow(KeyPurpose purpose, List<Certificate> issuers) {
        // Only a receipt's verifier reads that purpose, and every CA needs a receipt key.
        return purpose.equals(KeyPurpose.RECEIPTS)
                || issuers.stream()
                        .map(Certificate::purposes)
                        .allMatch(purposes -> purposes.isEmpty() || purposes.contains(purpose));
    }

    private static void requirePurposes(Extensions extensions, Certificate issuer) {
        List<KeyPurpose> refused = ExtensionValues.purposes(extensions).stream()
                .filter(purpose -> !allow(purpose, List.of(issuer)))
                .toList();
        if (!refused.isEmpty()) {
            throw violation("the extended key usage of %s confines it to %s, so verifiers would refuse %s below it; "
                            .formatted(issuer.subject(), issuer.purposes(), refused)
                    + "choose another issuer or profile");
        }
    }

    private static void requireRoom(List<Certificate> issuers, int newAuthorities, String wayOut) {
        if (issuers.size() + newAuthorities >= CertificatePath.MAX_LENGTH) {
            throw violation("a chain may have " + CertificatePath.MAX_LENGTH + " certificates; " + wayOut);
        }
        int below = newAuthorities;
        for (Certificate issuer : issuers) {
            if (issuer.pathLength() < below) {
                throw violation("the path length of " + issuer.subject() + " allows no further CA below it; " + wayOut);
            }
            below += issuer.isSelfIssued() ? 0 : 1;
        }
    }

    private static ProblemException violation(String detail) {
        return new ProblemException(ProblemCode.POLICY_VIOLATION, detail);
    }
}
