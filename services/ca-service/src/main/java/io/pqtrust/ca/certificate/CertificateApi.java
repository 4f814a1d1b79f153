package io.pqtrust.ca.certificate;

import io.grpc.ServiceDescriptor;
import io.pqtrust.api.ca.v1.Certificate;
import io.pqtrust.api.ca.v1.CertificateServiceGrpc;
import io.pqtrust.api.ca.v1.IssueCertificateRequest;
import io.pqtrust.api.ca.v1.ListCertificatesRequest;
import io.pqtrust.api.ca.v1.ListCertificatesResponse;
import io.pqtrust.ca.issuance.OperatorIssuance;
import io.pqtrust.ca.profile.ProfileRules;
import io.pqtrust.ca.store.CertificateSearch;
import io.pqtrust.ca.store.CertificateStore;
import io.pqtrust.ca.store.CertificateViews;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.serving.Api;
import io.pqtrust.kit.serving.Page;
import io.pqtrust.kit.serving.Rpc;
import io.pqtrust.pki.file.PkiFile;
import java.util.List;
import org.springframework.stereotype.Component;

@Component
final class CertificateApi implements Api {
    private final HolderRequests holders;
    private final CertificateStore store;
    private final CertificateSearch search;
    private final CertificateVerifier verifier;
    private final CertificateViews views;
    private final OperatorIssuance operators;
    private final StatusRequests statuses;

    CertificateApi(
            HolderRequests holders,
            CertificateStore store,
            CertificateSearch search,
            CertificateVerifier verifier,
            CertificateViews views,
            OperatorIssuance operators,
            StatusRequests statuses) {
        this.holders = holders;
        this.store = store;
        this.search = search;
        this.verifier = verifier;
        this.views = views;
        this.operators = operators;
        this.statuses = statuses;
    }

    @Override
    public ServiceDescriptor service() {
        return CertificateServiceGrpc.getServiceDescriptor();
    }

    @Override
    public List<Rpc<?, ?>> rpcs() {
        return List.of(
                views.storedWithoutChain(
                        Rpc.inserting(CertificateServiceGrpc.getIssueCertificateMethod(), this::issue)),
                Rpc.of(CertificateServiceGrpc.getGetCertificateMethod(), statuses::get),
                Rpc.of(CertificateServiceGrpc.getListCertificatesMethod(), this::list),
                Rpc.of(
                        CertificateServiceGrpc.getVerifyCertificateMethod(),
                        (request, call) -> verifier.verify(request, call)),
                views.storedWithoutChain(
                        Rpc.inserting(CertificateServiceGrpc.getRevokeCertificateMethod(), statuses::revoke)),
                views.storedWithoutChain(
                        Rpc.inserting(CertificateServiceGrpc.getReleaseCertificateMethod(), statuses::release)),
                Rpc.of(CertificateServiceGrpc.getGetCertificateStatusMethod(), statuses::status),
                views.storedWithoutChain(
                        Rpc.inserting(CertificateServiceGrpc.getRenewCertificateMethod(), holders::renew)),
                views.storedWithoutChain(
                        Rpc.inserting(CertificateServiceGrpc.getSurrenderCertificateMethod(), holders::surrender)));
    }

    /** A token's names are matched here and not in SQL, so its pages may be short. */
    private ListCertificatesResponse list(ListCertificatesRequest request, CallContext call) {
        Page page = Page.of(request.getLimit(), request.getCursor());
        List<CertificateSearch.Listed> fetched =
                search.newestFirst(request, call.caller().scope().issuers(), page, call);
        var response = ListCertificatesResponse.newBuilder();
        page.items(fetched).stream()
                .map(listed -> store.get(listed.serial(), call))
                .filter(stored -> stored.isWithin(call.caller().scope()))
                .forEach(stored -> response.addCertificates(views.summarise(stored, call)));
        page.nextCursor(fetched, CertificateSearch.Listed::number).ifPresent(response::setNextCursor);
        return response.build();
    }

    private Certificate issue(IssueCertificateRequest request, CallContext call) {
        var order = new OperatorIssuance.Order(
                PkiFile.of(request.getCsr().toByteArray()).request(),
                request.getIssuer(),
                request.getProfile(),
                request.getAltNamesList(),
                request.getValidity());
        OperatorIssuance.Issued issued = operators.issue(order, ProfileRules.DEFAULT, call);
        return views.describeNew(issued.stored(), call).toBuilder()
                .addAllWarnings(issued.warnings())
                .build();
    }
}
