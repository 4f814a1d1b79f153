package io.pqtrust.ca.certificate;

import io.grpc.ServiceDescriptor;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.ca.v1.Certificate;
import io.pqtrust.api.ca.v1.CertificateServiceGrpc;
import io.pqtrust.api.ca.v1.GetCertificateStatusRequest;
import io.pqtrust.api.ca.v1.GetCertificateStatusResponse;
import io.pqtrust.api.ca.v1.IssueCertificateRequest;
import io.pqtrust.api.ca.v1.ListCertificatesRequest;
import io.pqtrust.api.ca.v1.ListCertificatesResponse;
import io.pqtrust.api.ca.v1.ReleaseCertificateRequest;
import io.pqtrust.api.ca.v1.RenewCertificateRequest;
import io.pqtrust.api.ca.v1.RevocationEffects;
import io.pqtrust.api.ca.v1.RevokeCertificateRequest;
import io.pqtrust.api.ca.v1.SurrenderCertificateRequest;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.api.v1.Access;
import io.pqtrust.ca.issuance.Issuance;
import io.pqtrust.ca.issuer.ConsortiumId;
import io.pqtrust.ca.issuer.Issuers;
import io.pqtrust.ca.profile.ProfileRules;
import io.pqtrust.ca.revocation.Revocations;
import io.pqtrust.ca.store.CertificateSearch;
import io.pqtrust.ca.store.CertificateStore;
import io.pqtrust.ca.store.CertificateViews;
import io.pqtrust.ca.store.FormerUsers;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.kit.auth.Caller;
import io.pqtrust.kit.auth.Scope;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.serving.Api;
import io.pqtrust.kit.serving.Page;
import io.pqtrust.kit.serving.Rpc;
import io.pqtrust.pki.x509.Serial;
import java.util.List;
import org.springframework.stereotype.Component;

@Component
final class CertificateApi implements Api {
    private final Issuance issuance;
    private final Revocations revocations;
    private final Issuers issuers;
    private final HolderRequests holders;
    private final FormerUsers formerUsers;
    private final CertificateStore store;
    private final CertificateSearch search;
    private final CertificateVerifier verifier;
    private final CertificateViews views;
    private final ConsortiumId consortium;
    private final KexAddress kex;

    CertificateApi(
            Issuance issuance,
            Revocations revocations,
            Issuers issuers,
            HolderRequests holders,
            FormerUsers formerUsers,
            CertificateStore store,
            CertificateSearch search,
            CertificateVerifier verifier,
            CertificateViews views,
            ConsortiumId consortium,
            KexAddress kex) {
        this.issuance = issuance;
        this.revocations = revocations;
        this.issuers = issuers;
        this.holders = holders;
        this.formerUsers = formerUsers;
        this.store = store;
        this.search = search;
        this.verifier = verifier;
        this.views = views;
        this.consortium = consortium;
        this.kex = kex;
    }

    @Override
    public ServiceDescriptor service() {
        return CertificateServiceGrpc.getServiceDescriptor();
    }

    @Override
    public List<Rpc<?, ?>> rpcs() {
        return List.of(
                Rpc.inserting(CertificateServiceGrpc.getIssueCertificateMethod(), this::issue),
                Rpc.of(
                        CertificateServiceGrpc.getGetCertificateMethod(),
                        (request, call) -> views.describe(visible(request.getSerial(), call.caller()))),
                Rpc.of(CertificateServiceGrpc.getListCertificatesMethod(), this::list),
                Rpc.of(
                        CertificateServiceGrpc.getVerifyCertificateMethod(),
                        (request, call) -> verifier.verify(request)),
                Rpc.of(CertificateServiceGrpc.getRevokeCertificateMethod(), this::revoke),
                Rpc.of(CertificateServiceGrpc.getReleaseCertificateMethod(), this::release),
                Rpc.of(CertificateServiceGrpc.getGetCertificateStatusMethod(), this::status),
                Rpc.of(CertificateServiceGrpc.getRenewCertificateMethod(), (request, call) -> renew(request)),
                Rpc.of(CertificateServiceGrpc.getSurrenderCertificateMethod(), this::surrender));
    }

    private Certificate issue(IssueCertificateRequest request, CallContext call) {
        Issuance.Issued issued = issuance.issue(request, ProfileRules.DEFAULT, call.caller());
        return views.describeNew(issued.stored()).toBuilder()
                .addAllWarnings(issued.warnings())
                .build();
    }

    private Certificate renew(RenewCertificateRequest request) {
        StoredCertificate next = holders.renew(request);
        return views.describeRenewal(store.get(Serial.parse(request.getSerial())), next);
    }

    /** A token's names are matched here and not in SQL, so its pages may be short. */
    private ListCertificatesResponse list(ListCertificatesRequest request, CallContext call) {
        Page page = Page.of(request.getLimit(), request.getCursor());
        List<CertificateSearch.Listed> fetched =
                search.newestFirst(request, call.caller().scope().issuers(), page);
        var response = ListCertificatesResponse.newBuilder();
        page.items(fetched).stream()
                .map(listed -> store.get(listed.serial()))
                .filter(stored -> stored.isWithin(call.caller().scope()))
                .forEach(stored -> response.addCertificates(views.summarise(stored)));
        page.nextCursor(fetched, CertificateSearch.Listed::number).ifPresent(response::setNextCursor);
        return response.build();
    }

    private GetCertificateStatusResponse status(GetCertificateStatusRequest request, CallContext call) {
        StoredCertificate stored = store.get(Serial.parse(request.getSerial()));
        Certificate view = views.withoutNames(stored);
        return GetCertificateStatusResponse.newBuilder()
                .setCertificate(view)
                .addAllRelatedRevocations(view.hasRevocation() ? views.relatedRevocations(stored) : List.of())
                .setConsortium(consortium.value())
                .setKexUrl(kex.url())
                .setKexAudience(kex.audience())
                .build();
    }

    private Certificate revoke(RevokeCertificateRequest request, CallContext call) {
        StoredCertificate stored = changeable(request.getSerial(), call.caller());
        Scope scope = call.caller().scope();
        RevocationEffects.Builder effects = revocations.revoke(stored, request.getReason(), scope).toBuilder();
        for (StoredCertificate later : formerUsers.continuationsEndedWith(stored, request.getReason())) {
            if (!formerUsers.isRevoked(later)) {
                effects.addAlsoChanged(later.serial().toString());
            }
            RevocationEffects more = revocations.revoke(later.requireWithin(scope), request.getReason(), scope);
            effects.addAllAlsoChanged(more.getAlsoChangedList())
                    .setCancelledCodes(effects.getCancelledCodes() + more.getCancelledCodes());
        }
        return withEffects(views.describe(stored), effects.build());
    }

    private Certificate surrender(SurrenderCertificateRequest request, CallContext call) {
        RevocationEffects effects = holders.surrender(request);
        return withEffects(views.withoutNames(store.get(Serial.parse(request.getSerial()))), effects);
    }

    private static Certificate withEffects(Certificate view, RevocationEffects effects) {
        return effects.equals(RevocationEffects.getDefaultInstance())
                ? view
                : view.toBuilder().setEffects(effects).build();
    }

    private Certificate release(ReleaseCertificateRequest request, CallContext call) {
        StoredCertificate stored = changeable(request.getSerial(), call.caller());
        revocations.release(stored);
        formerUsers.continuationsEndedWith(stored, RevocationReason.REVOCATION_REASON_CERTIFICATE_HOLD).stream()
                .filter(later -> !formerUsers.isRevoked(later))
                .forEach(later ->
                        revocations.release(later.requireWithin(call.caller().scope())));
        return views.describe(stored);
    }

    private StoredCertificate visible(String serial, Caller caller) {
        return store.get(Serial.parse(serial)).requireWithin(caller.scope());
    }

    private StoredCertificate changeable(String serial, Caller caller) {
        StoredCertificate stored =
                store.get(issuers.resolve(Serial.parse(serial))).requireWithin(caller.scope());
        if (stored.isAuthority()) {
            if (caller.access() != Access.ACCESS_ADMIN) {
                throw new ProblemException(
                        ProblemCode.FORBIDDEN,
                        stored.certificate() + " is an issuer's, whose status only an admin may change");
            }
            caller.scope().requireEverything("change an issuer's status");
        }
        return stored;
    }
}
