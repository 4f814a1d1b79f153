package io.pqtrust.ca.certificate;

import io.grpc.ServiceDescriptor;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.ca.v1.Certificate;
import io.pqtrust.api.ca.v1.CertificateServiceGrpc;
import io.pqtrust.api.ca.v1.GetCertificateRequest;
import io.pqtrust.api.ca.v1.IssueCertificateRequest;
import io.pqtrust.api.ca.v1.ListCertificatesRequest;
import io.pqtrust.api.ca.v1.ListCertificatesResponse;
import io.pqtrust.api.ca.v1.RevokeCertificateRequest;
import io.pqtrust.api.ca.v1.VerifyCertificateRequest;
import io.pqtrust.api.v1.Verification;
import io.pqtrust.ca.issuance.Issuance;
import io.pqtrust.ca.revocation.Revocations;
import io.pqtrust.ca.store.CaRegistry;
import io.pqtrust.ca.store.CertificateStore;
import io.pqtrust.ca.store.CertificateViews;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.kit.auth.Caller;
import io.pqtrust.kit.serving.Api;
import io.pqtrust.kit.serving.Operation;
import io.pqtrust.kit.serving.Page;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.x509.PkiFile;
import io.pqtrust.pki.x509.Serial;
import java.util.List;
import org.springframework.stereotype.Component;

@Component
final class CertificateApi implements Api {
    private final Issuance issuance;
    private final Revocations revocations;
    private final CertificateStore store;
    private final CaRegistry registry;
    private final CertificateViews views;

    CertificateApi(
            Issuance issuance,
            Revocations revocations,
            CertificateStore store,
            CaRegistry registry,
            CertificateViews views) {
        this.issuance = issuance;
        this.revocations = revocations;
        this.store = store;
        this.registry = registry;
        this.views = views;
    }

    @Override
    public ServiceDescriptor service() {
        return CertificateServiceGrpc.getServiceDescriptor();
    }

    @Override
    public List<Operation<?, ?>> operations() {
        return List.of(
                Operation.of(CertificateServiceGrpc.getIssueCertificateMethod(), this::issue),
                Operation.of(CertificateServiceGrpc.getGetCertificateMethod(), this::get),
                Operation.of(CertificateServiceGrpc.getListCertificatesMethod(), this::list),
                Operation.of(CertificateServiceGrpc.getVerifyCertificateMethod(), this::verify),
                Operation.of(CertificateServiceGrpc.getRevokeCertificateMethod(), this::revoke));
    }

    private Certificate issue(IssueCertificateRequest request, Caller caller) {
        return views.describe(issuance.issue(
                PkiFile.of(request.getCsr().toByteArray()).request(), request.getProfile(), request.getIssuer()));
    }

    private Certificate get(GetCertificateRequest request, Caller caller) {
        return views.describe(store.get(Serial.parse(request.getSerial())));
    }

    private ListCertificatesResponse list(ListCertificatesRequest request, Caller caller) {
        Page page = Page.of(request.getLimit(), request.getCursor());
        List<CertificateStore.Listed> fetched = store.newestFirst(page);
        var response = ListCertificatesResponse.newBuilder();
        page.items(fetched).forEach(listed -> response.addCertificates(views.summarise(store.get(listed.serial()))));
        page.nextCursor(fetched, CertificateStore.Listed::number).ifPresent(response::setNextCursor);
        return response.build();
    }

    private Verification verify(VerifyCertificateRequest request, Caller caller) {
        StoredCertificate stored = store.get(Serial.parse(request.getSerial()));
        return Problems.verification(() -> {
            if (!request.getSha256().isEmpty()
                    && !request.getSha256()
                            .equalsIgnoreCase(Sha256.hex(stored.certificate().der()))) {
                throw new ProblemException(
                        ProblemCode.BAD_SIGNATURE,
                        "this copy differs from the " + stored.certificate() + " that the CA issued");
            }
            registry.requireGood(stored.registration());
        });
    }

    private Certificate revoke(RevokeCertificateRequest request, Caller caller) {
        StoredCertificate stored = store.get(Serial.parse(request.getSerial()));
        revocations.revoke(stored, request.getReason());
        return views.describe(stored);
    }
}
