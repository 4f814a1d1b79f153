package io.pqtrust.ca.est;

import com.google.protobuf.ByteString;
import io.grpc.ServiceDescriptor;
import io.pqtrust.api.ca.v1.EnrollmentCode;
import io.pqtrust.api.ca.v1.EstCertificates;
import io.pqtrust.api.ca.v1.EstServiceGrpc;
import io.pqtrust.api.ca.v1.GetCaCertsRequest;
import io.pqtrust.api.ca.v1.SimpleEnrollRequest;
import io.pqtrust.api.ca.v1.SimpleReenrollRequest;
import io.pqtrust.api.v1.Access;
import io.pqtrust.ca.code.CodeAuthenticator;
import io.pqtrust.ca.issuance.OperatorIssuance;
import io.pqtrust.ca.issuance.Renewal;
import io.pqtrust.ca.issuer.IssuerKey;
import io.pqtrust.ca.issuer.Issuers;
import io.pqtrust.ca.profile.Profiles;
import io.pqtrust.ca.store.CaRegistry;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.ca.store.ValidityLimit;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.serving.Api;
import io.pqtrust.kit.serving.Rpc;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.x509.CertificateRequest;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

@Component
final class EstApi implements Api {
    private static final Logger LOG = LoggerFactory.getLogger(EstApi.class);

    private final Issuers issuers;
    private final Profiles profiles;
    private final CodeAuthenticator codes;
    private final CertificateHolders holders;
    private final CaRegistry registry;
    private final OperatorIssuance operators;
    private final Renewal renewal;

    EstApi(
            Issuers issuers,
            Profiles profiles,
            CodeAuthenticator codes,
            CertificateHolders holders,
            CaRegistry registry,
            OperatorIssuance operators,
            Renewal renewal) {
        this.issuers = issuers;
        this.profiles = profiles;
        this.codes = codes;
        this.holders = holders;
        this.registry = registry;
        this.operators = operators;
        this.renewal = renewal;
    }

    @Override
    public ServiceDescriptor service() {
        return EstServiceGrpc.getServiceDescriptor();
    }

    @Override
    public List<Rpc<?, ?>> rpcs() {
        return List.of(
                Rpc.of(EstServiceGrpc.getGetCaCertsMethod(), (request, call) -> caCerts(request, call)),
                Rpc.inserting(
                        EstServiceGrpc.getSimpleEnrollMethod(),
                        (request, call) -> answer(enroll(request, call), Optional.empty(), call)),
                Rpc.inserting(EstServiceGrpc.getSimpleReenrollMethod(), (request, call) -> reenroll(request, call)));
    }

    private EstCertificates caCerts(GetCaCertsRequest request, CallContext call) {
        IssuerKey issuer = issuers.named(
                IssuerKey.orDefault(label(request.getLabel(), call).issuer()), call);
        return CertsOnly.of(registry.path(issuer.registration(), call));
    }

    private StoredCertificate enroll(SimpleEnrollRequest request, CallContext call) {
        Label label = label(request.getLabel(), call);
        if (call.caller().access() == Access.ACCESS_CODE) {
            EnrollmentCode code = codes.codeOf(call.caller());
            label.requireAgrees("the code", code.getIssuer(), code.getProfile());
            return codes.redeem(csr(request.getCsr()), call);
        }
        var order = new OperatorIssuance.Order(csr(request.getCsr()), label.issuer(), label.profile(), List.of(), "");
        return operators.issue(order, Label.DEFAULT_PROFILE, call).stored();
    }

    private EstCertificates reenroll(SimpleReenrollRequest request, CallContext call) {
        call.authenticatedAs(call.caller().id());
        StoredCertificate old = holders.certificateOf(call.caller(), call);
        label(request.getLabel(), call)
                .requireAgrees(
                        "the client certificate", old.issuer(), old.metadata().profile());
        StoredCertificate next = renewal.renew(old, csr(request.getCsr()), call);
        return answer(next, ValidityLimit.profileWarning(old, next), call);
    }

    private static CertificateRequest csr(ByteString body) {
        return PkiFile.of(body.toByteArray()).request();
    }

    private Label label(String text, CallContext call) {
        return Label.parse(text, issuers, profiles, call);
    }

    /** Few EST clients show a warning, so the operator gets it too. */
    private EstCertificates answer(StoredCertificate issued, Optional<String> profileWarning, CallContext call) {
        EstCertificates.Builder answer = CertsOnly.of(List.of(issued.certificate())).toBuilder();
        ValidityLimit.over(registry.path(issued.registration(), call))
                .flatMap(limit -> limit.warning(issued.certificate().notAfter()))
                .or(() -> profileWarning)
                .ifPresent(warning -> {
                    answer.addWarnings(warning);
                    call.audit("warning", warning);
                    LOG.warn("EST issued {}: {}", issued.serial(), warning);
                });
        call.audit("serial", issued.serial());
        call.audit("subject", issued.certificate().subject());
        return answer.build();
    }
}
