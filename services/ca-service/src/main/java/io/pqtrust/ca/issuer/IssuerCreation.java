package io.pqtrust.ca.issuer;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.ca.v1.CreateIssuerRequest;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.x509.Name;
import java.util.regex.Pattern;
import org.springframework.stereotype.Component;

/** Makes issuers. */
@Component
final class IssuerCreation {
    static final String ROOT = "root";

    private static final Pattern NAME = Pattern.compile("[a-z0-9][a-z0-9-]{0,62}");

    private final Issuers issuers;
    private final IssuerPolicies policies;
    private final IssuerKeyFactory keys;
    private final ConsortiumId consortium;

    IssuerCreation(Issuers issuers, IssuerPolicies policies, IssuerKeyFactory keys, ConsortiumId consortium) {
        this.issuers = issuers;
        this.policies = policies;
        this.keys = keys;
        this.consortium = consortium;
    }

    /** Runs in the caller's transaction, so a refusal leaves no issuer behind. */
    void create(CreateIssuerRequest request, CallContext call) {
        requireWellFormed(request);
        var wanted = new IssuerKeyFactory.KeySpec(
                request.getName(),
                Name.parse(request.getSubject().isBlank() ? defaultSubject(request.getName()) : request.getSubject()),
                algorithm(request),
                request.getValidity());
        issuers.add(request.getName());
        policies.set(request.getName(), request.getPolicy());
        if (request.getRoot()) {
            keys.root(wanted, call);
        } else if (request.getExternal()) {
            keys.requestFromOutside(wanted, call);
        } else {
            keys.under(issuers.active(request.getParent().isEmpty() ? ROOT : request.getParent(), call), wanted, call);
        }
    }

    String defaultSubject(String commonName) {
        return "O=" + consortium.value() + ",CN=" + commonName;
    }

    private static Algorithm algorithm(CreateIssuerRequest request) {
        if (request.getAlgorithm().isEmpty()) {
            return request.getRoot() ? Catalogue.ML_DSA_87 : Catalogue.ML_DSA_65;
        }
        return Catalogue.named(request.getAlgorithm());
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
        if (request.getExternal() && (request.getRoot() || !request.getParent().isEmpty())) {
            throw new ProblemException(
                    ProblemCode.INVALID_REQUEST,
                    "an issuer that an outside CA signs is no root, and has no parent here");
        }
    }
}
