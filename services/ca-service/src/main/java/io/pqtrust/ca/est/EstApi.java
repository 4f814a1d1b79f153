package io.pqtrust.ca.est;

import io.grpc.ServiceDescriptor;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.ca.v1.EnrollmentCode;
import io.pqtrust.api.ca.v1.EstCertificates;
import io.pqtrust.api.ca.v1.EstServiceGrpc;
import io.pqtrust.api.ca.v1.GetCaCertsRequest;
import io.pqtrust.api.ca.v1.IssueCertificateRequest;
import io.pqtrust.api.ca.v1.SimpleEnrollRequest;
import io.pqtrust.api.ca.v1.SimpleReenrollRequest;
import io.pqtrust.api.v1.Access;
import io.pqtrust.ca.code.CodeBearers;
import io.pqtrust.ca.issuance.Issuance;
import io.pqtrust.ca.issuer.Issuer;
import io.pqtrust.ca.issuer.Issuers;
import io.pqtrust.ca.profile.Profiles;
import io.pqtrust.ca.store.CaRegistry;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.kit.audit.Act;
import io.pqtrust.kit.auth.Caller;
import io.pqtrust.kit.serving.Api;
import io.pqtrust.kit.serving.Operation;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.x509.AltName;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificateRequest;
import java.util.List;
import java.util.Set;
import org.springframework.stereotype.Component;

@Component
final class EstApi implements Api {
    private final Issuers issuers;
    private final Profiles profiles;
    private final Issuance issuance;
    private final CodeBearers codes;
    private final CertificateHolders holders;
    private final CaRegistry registry;

    EstApi(
            Issuers issuers,
            Profiles profiles,
            Issuance issuance,
            CodeBearers codes,
            CertificateHolders holders,
            CaRegistry registry) {
        this.issuers = issuers;
        this.profiles = profiles;
        this.issuance = issuance;
        this.codes = codes;
        this.holders = holders;
        this.registry = registry;
    }

    @Override
    public ServiceDescriptor service() {
        return EstServiceGrpc.getServiceDescriptor();
    }

    @Override
    public List<Operation<?, ?>> operations() {
        return List.of(
                Operation.of(EstServiceGrpc.getGetCaCertsMethod(), (request, caller) -> caCerts(request)),
                Operation.of(
                        EstServiceGrpc.getSimpleEnrollMethod(), (request, caller) -> answer(enroll(request, caller))),
                Operation.of(
                        EstServiceGrpc.getSimpleReenrollMethod(),
                        (request, caller) -> answer(reenroll(request, caller))));
    }

    private EstCertificates caCerts(GetCaCertsRequest request) {
        Issuer issuer = issuers.named(Issuer.orDefault(label(request.getLabel()).issuer()));
        return CertsOnly.of(registry.path(issuer.registration()));
    }

    private StoredCertificate enroll(SimpleEnrollRequest request, Caller caller) {
        Label label = label(request.getLabel());
        if (caller.access() == Access.ACCESS_CODE) {
            EnrollmentCode code = codes.codeOf(caller);
            label.requireAgrees("the code", code.getIssuer(), code.getProfile());
            return codes.redeem(
                    caller, PkiFile.of(request.getCsr().toByteArray()).request());
        }
        return issuance.issue(
                IssueCertificateRequest.newBuilder()
                        .setCsr(request.getCsr())
                        .setIssuer(label.issuer())
                        .setProfile(label.profileOrDefault())
                        .build(),
                caller);
    }

    private StoredCertificate reenroll(SimpleReenrollRequest request, Caller caller) {
        Act.by(caller.id());
        StoredCertificate old = holders.certificateOf(caller);
        label(request.getLabel())
                .requireAgrees(
                        "the client certificate", old.issuer(), old.filing().profile());
        CertificateRequest csr = PkiFile.of(request.getCsr().toByteArray()).request();
        requireSameNames(old, csr);

        return issuance.renew(old, Issuance.provenKey(csr));
    }

    /** A device sends the names of its first request again, so those that were left out or added then may differ. */
    private void requireSameNames(StoredCertificate old, CertificateRequest csr) {
        Certificate certificate = old.certificate();
        List<AltName> asked =
                csr.altNames(profiles.named(old.filing().profile()).altNameKinds());
        if (!csr.subject().matches(certificate.subject())
                || !(asked.isEmpty() || Set.copyOf(asked).equals(Set.copyOf(certificate.altNames())))) {
            throw new ProblemException(
                    ProblemCode.POLICY_VIOLATION,
                    "the request is for %s %s, and the client certificate for %s %s; enrol anew to change names"
                            .formatted(csr.subject(), asked, certificate.subject(), certificate.altNames()));
        }
    }

    private Label label(String text) {
        return Label.parse(text, issuers, profiles);
    }

    private static EstCertificates answer(StoredCertificate issued) {
        Act.note("serial", issued.serial());
        Act.note("subject", issued.certificate().subject());
        return CertsOnly.of(List.of(issued.certificate()));
    }
}
