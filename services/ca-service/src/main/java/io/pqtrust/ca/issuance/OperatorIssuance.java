package io.pqtrust.ca.issuance;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.v1.Access;
import io.pqtrust.ca.issuer.IssuerSnapshot;
import io.pqtrust.ca.issuer.IssuerSnapshots;
import io.pqtrust.ca.issuer.Issuers;
import io.pqtrust.ca.profile.ProfileRules;
import io.pqtrust.ca.profile.Profiles;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.ca.store.ValidityLimit;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.kit.auth.Caller;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.x509.AltName;
import io.pqtrust.pki.x509.CertificateRequest;
import io.pqtrust.pki.x509.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Issues on the authority of an operator's token. */
@Component
public final class OperatorIssuance {
    /**
     * A PKCS#10 request, and what the operator adds to it. Any of these may be empty.
     *
     * @param altNames replace those of the request
     */
    public record Order(
            CertificateRequest csr, String issuer, String profile, List<String> altNames, String validity) {}

    /** A new certificate, and what its requester should know about how it differs from the request. */
    public record Issued(StoredCertificate stored, List<String> warnings) {}

    private final Issuance issuance;
    private final IssuerSnapshots snapshots;
    private final Issuers issuers;
    private final Profiles profiles;

    OperatorIssuance(Issuance issuance, IssuerSnapshots snapshots, Issuers issuers, Profiles profiles) {
        this.issuance = issuance;
        this.snapshots = snapshots;
        this.issuers = issuers;
        this.profiles = profiles;
    }

    /** The default profile applies if the order names none. */
    public Issued issue(Order order, String defaultProfile, CallContext call) {
        CertificateRequest csr = order.csr();
        ProfileRules profile = profiles.named(order.profile().isEmpty() ? defaultProfile : order.profile(), call);
        List<AltName> altNames = order.altNames().isEmpty()
                ? csr.allAltNames(Optional.empty())
                : order.altNames().stream().map(AltName::requested).toList();
        PublicKey key = SigningKeyRequest.provenKey(csr, call);
        List<String> warnings = new ArrayList<>();
        if (order.profile().isEmpty()) {
            ServerNames.requireNoServer(csr, profile).ifPresent(warnings::add);
        }
        var template = new CertificateTemplate(
                profile, order.issuer(), csr.subject(), altNames, profile.validity(order.validity()));
        authorize(template, call.caller(), call);
        if (!order.validity().isEmpty()) {
            IssuerSnapshot issuer = snapshots.active(template.issuer(), call);
            ValidityLimit.of(issuer.path()).requireAllows(issuer.notBefore().plus(template.validity()));
        }
        if (!order.altNames().isEmpty()) {
            RequestedNames.replaced(csr, template).ifPresent(warnings::add);
        }
        return new Issued(issuance.issue(SigningKeyRequest.of(template, key), call), warnings);
    }

    /** The template for names that an operator has typed. It is not yet authorised. */
    public CertificateTemplate template(
            String profile, String issuer, String subject, List<String> altNames, CallContext call) {
        return CertificateTemplate.of(
                profiles.named(profile, call), issuer, subject.isBlank() ? Name.EMPTY : Name.parse(subject), altNames);
    }

    /** Returns the template, if the operator may ask for it. */
    public CertificateTemplate authorize(CertificateTemplate template, Caller caller, CallContext call) {
        template.requireWithin(caller.scope());
        // A root's leaf escapes every intermediate's constraints, and no intermediate's revocation ends it.
        if (caller.access() == Access.ACCESS_REGISTRAR
                && !caller.scope().issuers().contains(template.issuer())
                && issuers.active(template.issuer(), call).certificate().isSelfIssued()) {
            throw new ProblemException(
                    ProblemCode.FORBIDDEN,
                    "the issuer " + template.issuer()
                            + " is a root, which signs for a registrar only if its token names that issuer; use an intermediate");
        }
        return template;
    }
}
