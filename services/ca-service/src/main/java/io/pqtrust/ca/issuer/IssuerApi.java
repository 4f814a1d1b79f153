package io.pqtrust.ca.issuer;

import io.grpc.ServiceDescriptor;
import io.pqtrust.api.ca.v1.CreateIssuerRequest;
import io.pqtrust.api.ca.v1.GetIssuerCertificateResponse;
import io.pqtrust.api.ca.v1.GetIssuerRequest;
import io.pqtrust.api.ca.v1.ImportIssuerChainRequest;
import io.pqtrust.api.ca.v1.IssuerDetails;
import io.pqtrust.api.ca.v1.IssuerServiceGrpc;
import io.pqtrust.api.ca.v1.ListIssuersRequest;
import io.pqtrust.api.ca.v1.ListIssuersResponse;
import io.pqtrust.api.ca.v1.RetireIssuerRequest;
import io.pqtrust.api.ca.v1.RollOverIssuerRequest;
import io.pqtrust.api.ca.v1.SetIssuerPolicyRequest;
import io.pqtrust.kit.auth.Caller;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.serving.Api;
import io.pqtrust.kit.serving.Page;
import io.pqtrust.kit.serving.Rpc;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.x509.NamePatterns;
import io.pqtrust.pki.x509.Pem;
import java.util.List;
import org.springframework.stereotype.Component;

@Component
final class IssuerApi implements Api {
    private final Issuers issuers;
    private final IssuerCreation creation;
    private final ChainImport imports;
    private final Rollover rollover;
    private final IssuerPolicies policies;
    private final IssuerViews views;

    IssuerApi(
            Issuers issuers,
            IssuerCreation creation,
            ChainImport imports,
            Rollover rollover,
            IssuerPolicies policies,
            IssuerViews views) {
        this.issuers = issuers;
        this.creation = creation;
        this.imports = imports;
        this.rollover = rollover;
        this.policies = policies;
        this.views = views;
    }

    @Override
    public ServiceDescriptor service() {
        return IssuerServiceGrpc.getServiceDescriptor();
    }

    @Override
    public List<Rpc<?, ?>> rpcs() {
        return List.of(
                Rpc.of(IssuerServiceGrpc.getCreateIssuerMethod(), this::create),
                Rpc.of(IssuerServiceGrpc.getGetIssuerMethod(), this::get),
                Rpc.of(IssuerServiceGrpc.getListIssuersMethod(), this::list),
                Rpc.of(IssuerServiceGrpc.getSetIssuerPolicyMethod(), this::setPolicy),
                Rpc.of(IssuerServiceGrpc.getImportIssuerChainMethod(), this::importChain),
                Rpc.of(IssuerServiceGrpc.getRollOverIssuerMethod(), this::rollOver),
                Rpc.of(IssuerServiceGrpc.getRetireIssuerMethod(), this::retire),
                Rpc.of(
                        IssuerServiceGrpc.getGetIssuerCertificateMethod(),
                        (request, call) -> pem(
                                List.of(issuers.named(request.getName(), call).certificate()))),
                Rpc.of(
                        IssuerServiceGrpc.getGetCrossCertificatesMethod(),
                        (request, call) -> pem(rollover.crossCertificates(request.getName(), call))));
    }

    private IssuerDetails create(CreateIssuerRequest request, CallContext call) {
        call.caller().scope().requireEverything("make an issuer");
        creation.create(request, call);
        return views.describe(request.getName(), call);
    }

    private IssuerDetails get(GetIssuerRequest request, CallContext call) {
        call.caller().scope().require(request.getName());
        return views.describe(request.getName(), call);
    }

    private ListIssuersResponse list(ListIssuersRequest request, CallContext call) {
        Page page = Page.of(request.getLimit(), request.getCursor());
        List<Issuers.Listed> fetched = issuers.oldestFirst(page);
        var response = ListIssuersResponse.newBuilder();
        page.items(fetched).stream()
                .map(Issuers.Listed::name)
                .filter(call.caller().scope()::covers)
                .forEach(name -> response.addIssuers(views.summarise(name, call)));
        page.nextCursor(fetched, Issuers.Listed::number).ifPresent(response::setNextCursor);
        return response.build();
    }

    private IssuerDetails setPolicy(SetIssuerPolicyRequest request, CallContext call) {
        return change(
                request.getName(), call.caller(), () -> policies.set(request.getName(), request.getPolicy()), call);
    }

    private IssuerDetails importChain(ImportIssuerChainRequest request, CallContext call) {
        call.caller().scope().requireEverything("give an issuer a key");
        return change(
                request.getName(),
                call.caller(),
                () -> imports.install(
                        request.getName(), PkiFile.of(request.getChain().toByteArray()), call),
                call);
    }

    private IssuerDetails rollOver(RollOverIssuerRequest request, CallContext call) {
        call.caller().scope().requireEverything("give an issuer a key");
        return change(request.getName(), call.caller(), () -> rollover.rollOver(request, call), call);
    }

    private IssuerDetails retire(RetireIssuerRequest request, CallContext call) {
        return change(request.getName(), call.caller(), () -> issuers.retire(request.getName()), call);
    }

    private IssuerDetails change(String name, Caller caller, Runnable change, CallContext call) {
        caller.scope().require(name);
        if (!caller.scope().names().equals(NamePatterns.ANY)
                || !caller.scope().profiles().isEmpty()) {
            caller.scope().requireEverything("change an issuer, which certifies other names and profiles too");
        }
        issuers.row(name, call);
        change.run();
        return views.describe(name, call);
    }

    private static GetIssuerCertificateResponse pem(List<io.pqtrust.pki.x509.Certificate> certificates) {
        return GetIssuerCertificateResponse.newBuilder()
                .setPem(Pem.encode(certificates))
                .build();
    }
}
