package io.pqtrust.ca.enrollment;

import io.grpc.ServiceDescriptor;
import io.pqtrust.api.ca.v1.AnswerEnrollmentRequest;
import io.pqtrust.api.ca.v1.Certificate;
import io.pqtrust.api.ca.v1.CreateEnrollmentRequest;
import io.pqtrust.api.ca.v1.Enrollment;
import io.pqtrust.api.ca.v1.EnrollmentServiceGrpc;
import io.pqtrust.ca.issuance.Issuance;
import io.pqtrust.ca.store.CertificateViews;
import io.pqtrust.kit.auth.Caller;
import io.pqtrust.kit.serving.Api;
import io.pqtrust.kit.serving.Operation;
import io.pqtrust.pki.x509.CertificateRequest;
import io.pqtrust.pki.x509.PkiFile;
import java.util.List;
import org.springframework.stereotype.Component;

@Component
final class EnrollmentApi implements Api {
    private final Issuance issuance;
    private final KemChallenges challenges;
    private final CertificateViews views;

    EnrollmentApi(Issuance issuance, KemChallenges challenges, CertificateViews views) {
        this.issuance = issuance;
        this.challenges = challenges;
        this.views = views;
    }

    @Override
    public ServiceDescriptor service() {
        return EnrollmentServiceGrpc.getServiceDescriptor();
    }

    @Override
    public List<Operation<?, ?>> operations() {
        return List.of(
                Operation.of(EnrollmentServiceGrpc.getCreateEnrollmentMethod(), this::create),
                Operation.of(EnrollmentServiceGrpc.getAnswerEnrollmentMethod(), this::answer));
    }

    private Enrollment create(CreateEnrollmentRequest request, Caller caller) {
        CertificateRequest csr = PkiFile.of(request.getCsr().toByteArray()).request();
        issuance.requireStatedPossession(csr);
        return challenges.pose(csr);
    }

    private Certificate answer(AnswerEnrollmentRequest request, Caller caller) {
        return views.describe(issuance.issueKem(challenges.redeem(request.getId(), request.getAnswer())));
    }
}
