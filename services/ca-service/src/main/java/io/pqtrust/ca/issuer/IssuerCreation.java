package io.pqtrust.ca.issuer;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.ca.v1.CreateIssuerRequest;
import io.pqtrust.ca.store.CaRegistry;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.kit.trust.TrustLists;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.x509.CertificateDraft;
import io.pqtrust.pki.x509.Name;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import org.springframework.stereotype.Component;

/** Makes issuers. */
@Component
public final class IssuerCreation {
    static final String ROOT = "root";

    private static final Pattern NAME = Pattern.compile("[a-z0-9][a-z0-9-]{0,62}");
    private static final int ROOT_DAYS = 7305;
    private static final int INTERMEDIATE_DAYS = 3652;
    private static final int MAX_DAYS = 36_525;

    private final Issuers issuers;
    private final IssuerPolicies policies;
    private final CaRegistry registry;
    private final TrustLists trustLists;
    private final ConsortiumId consortium;
    private final Clock clock;

    IssuerCreation(
            Issuers issuers,
            IssuerPolicies policies,
            CaRegistry registry,
            TrustLists trustLists,
            ConsortiumId consortium,
            Clock clock) {
        this.issuers = issuers;
        this.policies = policies;
        this.registry = registry;
        this.trustLists = trustLists;
        this.consortium = consortium;
        this.clock = clock;
    }

    /** Runs in the caller's transaction, so a refusal leaves no issuer behind. */
    public Issuer create(CreateIssuerRequest request) {
        requireWellFormed(request);
        issuers.reserve(request.getName());
        Algorithm algorithm = algorithm(request);
        IssuerPolicies.rules(request.getPolicy(), "the new issuer's policy", "pqtrust issuer create")
                .requireAllowance(algorithm);
        trustLists.newest().ifPresent(list -> list.trust().requireAllowed(algorithm));
        Name subject =
                Name.parse(request.getSubject().isBlank() ? defaultSubject(request.getName()) : request.getSubject());
        Issuer issuer =
                request.getRoot() ? root(request, subject, algorithm) : intermediate(request, subject, algorithm);
        policies.set(issuer, request.getPolicy());
        return issuer;
    }

    String defaultSubject(String commonName) {
        return "O=" + consortium.value() + ",CN=" + commonName;
    }

    private Issuer root(CreateIssuerRequest request, Name subject, Algorithm algorithm) {
        PrivateKey key = PrivateKey.generate(algorithm);
        return issuers.add(
                request.getName(),
                request.getName(),
                Registration.root(
                        draft(request, subject, key, OptionalInt.empty()).selfSign(key)),
                key);
    }

    private Issuer intermediate(CreateIssuerRequest request, Name subject, Algorithm algorithm) {
        Issuer parent = issuers.named(request.getParent().isEmpty() ? ROOT : request.getParent());
        registry.requireMayCertify(parent.registration(), subject);
        if (parent.certificate().pathLength() == 0) {
            throw new ProblemException(
                    ProblemCode.POLICY_VIOLATION,
                    "the issuer " + parent.name() + " allows no CA below it; choose another parent");
        }
        Records.requireCertificateFits(algorithm, parent.key().publicKey().algorithm());
        PrivateKey key = PrivateKey.generate(algorithm);
        // Where it can, one more CA may follow, so that a user's identity can sign that user's KEM certificate.
        OptionalInt pathLength = OptionalInt.of(Math.min(1, parent.certificate().pathLength() - 1));
        return issuers.add(
                request.getName(), parent.name(), parent.sign(draft(request, subject, key, pathLength)), key);
    }

    private CertificateDraft draft(CreateIssuerRequest request, Name subject, PrivateKey key, OptionalInt pathLength) {
        int usualDays = request.getRoot() ? ROOT_DAYS : INTERMEDIATE_DAYS;
        Instant start = clock.instant().minus(Issuer.BACKDATING);
        return CertificateDraft.authority(
                subject,
                key.publicKey(),
                pathLength,
                start,
                start.plus(Duration.ofDays(request.getValidityDays() == 0 ? usualDays : request.getValidityDays())));
    }

    private static Algorithm algorithm(CreateIssuerRequest request) {
        if (request.getAlgorithm().isEmpty()) {
            return request.getRoot() ? Catalogue.ML_DSA_87 : Catalogue.ML_DSA_65;
        }
        return Catalogue.named(request.getAlgorithm()).require(Algorithm.Kind.SIGNATURE);
    }

    private static void requireWellFormed(CreateIssuerRequest request) {
        if (!NAME.matcher(request.getName()).matches()) {
            throw new ProblemException(
                    ProblemCode.INVALID_REQUEST,
                    "an issuer's name has 1 to 63 lower-case letters, digits and dashes, and does not start with a dash");
        }
        if (request.getRoot() && !request.getParent().isEmpty()) {
            throw new ProblemException(ProblemCode.INVALID_REQUEST, "a root has no parent; give one or the other");
        }
        if (Integer.compareUnsigned(request.getValidityDays(), MAX_DAYS) > 0) {
            throw new ProblemException(
                    ProblemCode.INVALID_REQUEST, "an issuer may be valid for at most " + MAX_DAYS + " days");
        }
    }
}
