package io.pqtrust.ca.est;

import io.grpc.ServiceDescriptor;
import io.pqtrust.api.ca.v1.EnrollmentCode;
import io.pqtrust.api.ca.v1.EstCertificates;
import io.pqtrust.api.ca.v1.EstServiceGrpc;
import io.pqtrust.api.ca.v1.GetCaCertsRequest;
import io.pqtrust.api.ca.v1.IssueCertificateRequest;
import io.pqtrust.api.ca.v1.SimpleEnrollRequest;
import io.pqtrust.api.ca.v1.SimpleReenrollRequest;
import io.pqtrust.api.v1.Access;
import io.pqtrust.ca.code.CodeAuthenticator;
import io.pqtrust.ca.issuance.Issuance;
import io.pqtrust.ca.issuer.IssuerKey;
import io.pqtrust.ca.issuer.Issuers;
import io.pqtrust.ca.profile.Profiles;
import io.pqtrust.ca.store.CaRegistry;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.ca.store.ValidityLimit;
import io.pqtrust.kit.audit.AuditEvent;
import io.pqtrust.kit.auth.Caller;
import io.pqtrust.kit.serving.Api;
import io.pqtrust.kit.serving.Rpc;
import io.pqtrust.pki.file.PkiFile;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

@Component
final class EstApi implements Api {
    private static final Logger LOG = LoggerFactory.getLogger(EstApi.class);

    private final Issuers issuers;
    private final Profiles profiles;
    private final Issuance issuance;
    private final CodeAuthenticator codes;
    private final CertificateHolders holders;
    private final CaRegistry registry;

    EstApi(
            Issuers issuers,
            Profiles profiles,
            Issuance issuance,
            CodeAuthenticator codes,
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
    public List<Rpc<?, ?>> rpcs() {
        return List.of(
                Rpc.of(EstServiceGrpc.getGetCaCertsMethod(), (request, call) -> caCerts(request)),
                Rpc.of(
                        EstServiceGrpc.getSimpleEnrollMethod(),
                        (request, call) -> answer(enroll(request, call.caller()))),
                Rpc.of(
                        EstServiceGrpc.getSimpleReenrollMethod(),
                        (request, call) -> answer(reenroll(request, call.caller()))));
    }

    private EstCertificates caCerts(GetCaCertsRequest request) {
        IssuerKey issuer =
                issuers.named(IssuerKey.orDefault(label(request.getLabel()).issuer()));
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
                                .setProfile(label.profile())
                                .build(),
                        Label.DEFAULT_PROFILE,
                        caller)
                .stored();
    }

    private StoredCertificate reenroll(SimpleReenrollRequest request, Caller caller) {
        AuditEvent.by(caller.id());
        StoredCertificate old = holders.certificateOf(caller);
        label(request.getLabel())
                .requireAgrees(
                        "the client certificate", old.issuer(), old.metadata().profile());
        return issuance.renew(old, PkiFile.of(request.getCsr().toByteArray()).request());
    }

    private Label label(String text) {
        return Label.parse(text, issuers, profiles);
    }

    /** EST's answer has no place for a warning, so the operator gets it. */
    private EstCertificates answer(StoredCertificate issued) {
        ValidityLimit.over(registry.path(issued.registration()))
                .flatMap(limit -> limit.warning(issued.certificate().notAfter()))
                .ifPresent(warning -> {
                    AuditEvent.note("warning", warning);
                    LOG.warn("EST issued {}: {}", issued.serial(), warning);
                });
        AuditEvent.note("serial", issued.serial());
        AuditEvent.note("subject", issued.certificate().subject());
        return CertsOnly.of(List.of(issued.certificate()));
    }
}
