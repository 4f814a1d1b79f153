package io.pqtrust.ca.issuer;

import io.grpc.ServiceDescriptor;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.ca.v1.GetIssuerCertificateRequest;
import io.pqtrust.api.ca.v1.GetIssuerCertificateResponse;
import io.pqtrust.api.ca.v1.IssuerDetails;
import io.pqtrust.api.ca.v1.IssuerServiceGrpc;
import io.pqtrust.api.ca.v1.ListIssuersRequest;
import io.pqtrust.api.ca.v1.ListIssuersResponse;
import io.pqtrust.api.ca.v1.SetIssuerPolicyRequest;
import io.pqtrust.ca.store.CertificateStore;
import io.pqtrust.ca.store.CertificateViews;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.kit.auth.Caller;
import io.pqtrust.kit.serving.Api;
import io.pqtrust.kit.serving.Operation;
import io.pqtrust.kit.serving.Page;
import java.util.List;
import java.util.function.Function;
import org.springframework.stereotype.Component;

@Component
final class IssuerApi implements Api {
    private final Issuers issuers;
    private final IssuerCreation creation;
    private final IssuerPolicies policies;
    private final CertificateStore store;
    private final CertificateViews views;

    IssuerApi(
            Issuers issuers,
            IssuerCreation creation,
            IssuerPolicies policies,
            CertificateStore store,
            CertificateViews views) {
        this.issuers = issuers;
        this.creation = creation;
        this.policies = policies;
        this.store = store;
        this.views = views;
    }

    @Override
    public ServiceDescriptor service() {
        return IssuerServiceGrpc.getServiceDescriptor();
    }

    @Override
    public List<Operation<?, ?>> operations() {
        return List.of(
                Operation.of(
                        IssuerServiceGrpc.getCreateIssuerMethod(),
                        (request, caller) -> describe(creation.create(request), views::describe)),
                Operation.of(
                        IssuerServiceGrpc.getGetIssuerMethod(),
                        (request, caller) -> describe(issuers.named(request.getName()), views::describe)),
                Operation.of(IssuerServiceGrpc.getListIssuersMethod(), this::list),
                Operation.of(IssuerServiceGrpc.getSetIssuerPolicyMethod(), this::setPolicy),
                Operation.of(IssuerServiceGrpc.getGetIssuerCertificateMethod(), this::certificate));
    }

    private ListIssuersResponse list(ListIssuersRequest request, Caller caller) {
        Page page = Page.of(request.getLimit(), request.getCursor());
        List<Issuers.Listed> fetched = issuers.oldestFirst(page);
        var response = ListIssuersResponse.newBuilder();
        page.items(fetched)
                .forEach(listed -> response.addIssuers(describe(issuers.named(listed.name()), views::summarise)));
        page.nextCursor(fetched, Issuers.Listed::number).ifPresent(response::setNextCursor);
        return response.build();
    }

    private IssuerDetails setPolicy(SetIssuerPolicyRequest request, Caller caller) {
        if (!request.hasPolicy()) {
            throw new ProblemException(ProblemCode.INVALID_REQUEST, "the policy is missing");
        }
        Issuer issuer = issuers.named(request.getName());
        policies.set(issuer, request.getPolicy());
        return describe(issuer, views::describe);
    }

    private GetIssuerCertificateResponse certificate(GetIssuerCertificateRequest request, Caller caller) {
        return GetIssuerCertificateResponse.newBuilder()
                .setPem(issuers.named(request.getName()).certificate().pem())
                .build();
    }

    private IssuerDetails describe(Issuer issuer, Function<StoredCertificate, io.pqtrust.api.ca.v1.Certificate> view) {
        return IssuerDetails.newBuilder()
                .setName(issuer.name())
                .setCertificate(view.apply(store.get(issuer.certificate().serial())))
                .setPolicy(policies.of(issuer))
                .build();
    }
}
