package io.pqtrust.ca.issuer;

import io.grpc.ServiceDescriptor;
import io.pqtrust.api.ca.v1.GetIssuerCertificateRequest;
import io.pqtrust.api.ca.v1.GetIssuerCertificateResponse;
import io.pqtrust.api.ca.v1.IssuerServiceGrpc;
import io.pqtrust.kit.auth.Caller;
import io.pqtrust.kit.serving.Api;
import io.pqtrust.kit.serving.Operation;
import java.util.List;
import org.springframework.stereotype.Component;

@Component
final class IssuerApi implements Api {
    private final Issuers issuers;

    IssuerApi(Issuers issuers) {
        this.issuers = issuers;
    }

    @Override
    public ServiceDescriptor service() {
        return IssuerServiceGrpc.getServiceDescriptor();
    }

    @Override
    public List<Operation<?, ?>> operations() {
        return List.of(Operation.of(IssuerServiceGrpc.getGetIssuerCertificateMethod(), this::certificate));
    }

    private GetIssuerCertificateResponse certificate(GetIssuerCertificateRequest request, Caller caller) {
        return GetIssuerCertificateResponse.newBuilder()
                .setPem(issuers.named(request.getName()).certificate().pem())
                .build();
    }
}
