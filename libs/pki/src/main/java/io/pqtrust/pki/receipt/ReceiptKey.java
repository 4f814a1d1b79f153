package io.pqtrust.pki.receipt;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.pki.trust.Trust;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificateDraft;
import io.pqtrust.pki.x509.CertificatePath;
import io.pqtrust.pki.x509.CertificatePolicy;
import io.pqtrust.pki.x509.IssuerLimits;
import io.pqtrust.pki.x509.KeyPurpose;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.Usage;
import java.util.List;
import java.util.stream.Stream;

/** The certificate of a key that signs digest batches and receipts for one CA, and nothing else. */
public final class ReceiptKey {
    /** What a CA makes its own of. It meets every minimum level that a trust list can set. */
    public static final Algorithm ALGORITHM = Catalogue.ML_DSA_87;

    private static final List<Algorithm> ACCEPTED = Stream.of("ML-DSA-44", "ML-DSA-65", "ML-DSA-87")
            .map(Catalogue::named)
            .toList();

    private ReceiptKey() {}

    /** It is named after the first of these issuers, so it holds no personal data, and it lasts as long as that does. */
    public static CertificateDraft draft(List<Certificate> issuers, PublicKey key) {
        Certificate issuer = issuers.get(0);
        Name name = IssuerLimits.nameForOwnKey(commonNameUnder(issuer), issuers);
        return CertificateDraft.signing(name, key, issuer.notBefore(), issuer.notAfter())
                .forPurposes(List.of(KeyPurpose.RECEIPTS))
                .underPolicies(CertificatePolicy.passedOnBy(issuer));
    }

    /** Refuses any but a receipt key of the first of these issuers, which the caller has verified up to a trusted root. */
    public static void require(Certificate key, List<Certificate> issuers, Trust trust) {
        if (!hasNoOtherRole(key)) {
            throw new ProblemException(
                    ProblemCode.WRONG_KEY_USAGE,
                    key + " is not a receipt key's: it must have that extended key usage and no other role");
        }
        key.requireUsage(Usage.DIGITAL_SIGNATURE);
        if (!ACCEPTED.contains(key.publicKey().algorithm())) {
            throw new ProblemException(
                    ProblemCode.WRONG_KEY_USAGE,
                    "a receipt key is ML-DSA, and " + key + " is for "
                            + key.publicKey().algorithm());
        }
        trust.requireAllowed(key.publicKey().algorithm());
        Certificate issuer = issuers.get(0);
        if (issuer.userId().isPresent() || !key.isSignedBy(issuer.publicKey())) {
            throw new ProblemException(
                    ProblemCode.INVALID_CHAIN,
                    key + " is not a receipt key of the CA that answers for the record; it names " + key.issuer()
                            + " as its issuer");
        }
        CertificatePath.verify(Stream.concat(Stream.of(key), issuers.stream()).toList());
    }

    /** Whether it has the one role, and a name that claims no more than its issuer's does. */
    static boolean isAsDrafted(Certificate key, Certificate issuer) {
        return hasNoOtherRole(key)
                && Stream.of(issuer.subject(), Name.EMPTY)
                        .map(base -> base.withCommonName(commonNameUnder(issuer)))
                        .anyMatch(key.subject()::equals);
    }

    private static boolean hasNoOtherRole(Certificate key) {
        return key.purposes().equals(List.of(KeyPurpose.RECEIPTS))
                && !key.isCa()
                && key.userId().isEmpty();
    }

    private static String commonNameUnder(Certificate issuer) {
        return "Receipt key of " + issuer.serialText();
    }
}
