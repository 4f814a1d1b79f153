package io.pqtrust.ca.enrollment;

import io.grpc.ServiceDescriptor;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.ca.v1.AnswerEnrollmentRequest;
import io.pqtrust.api.ca.v1.CreateEnrollmentRequest;
import io.pqtrust.api.ca.v1.Enrollment;
import io.pqtrust.api.ca.v1.EnrollmentServiceGrpc;
import io.pqtrust.ca.issuance.KemIssuance;
import io.pqtrust.ca.store.CertificateViews;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.serving.Api;
import io.pqtrust.kit.serving.Rpc;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.x509.CertificateRequest;
import io.pqtrust.pki.x509.Serial;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;

@Component
final class EnrollmentApi implements Api {
    private final KemIssuance issuance;
    private final KemChallenges challenges;
    private final CertificateViews views;

    EnrollmentApi(KemIssuance issuance, KemChallenges challenges, CertificateViews views) {
        this.issuance = issuance;
        this.challenges = challenges;
        this.views = views;
    }

    @Override
    public ServiceDescriptor service() {
        return EnrollmentServiceGrpc.getServiceDescriptor();
    }

    @Override
    public List<Rpc<?, ?>> rpcs() {
        return List.of(
                Rpc.inserting(EnrollmentServiceGrpc.getCreateEnrollmentMethod(), this::create),
                views.storedWithoutChain(
                        Rpc.inserting(EnrollmentServiceGrpc.getAnswerEnrollmentMethod(), this::answer)));
    }

    private Enrollment create(CreateEnrollmentRequest request, CallContext call) {
        CertificateRequest csr = PkiFile.of(request.getCsr().toByteArray()).request();
        StoredCertificate identity = issuance.requireStatedPossession(csr, call);
        issuance.requireIssuable(identity, csr.publicKey(), call);
        csr.requireNamesOnly(identity.certificate());
        if (!identity.certificate().isDelegated()) {
            return challenges.pose(csr, Optional.empty(), call);
        }
        // A user who chose the serial could choose that of someone else's certificate.
        Serial serial = Serial.boundTo(identity.certificate().publicKey());
        return challenges.pose(csr, Optional.of(serial), call).toBuilder()
                .setNotAfter(Timestamps.of(issuance.latestEnd(identity, call)))
                .build();
    }

    private io.pqtrust.api.ca.v1.Certificate answer(AnswerEnrollmentRequest request, CallContext call) {
        KemChallenges.Answered answered = challenges.redeem(request.getId(), request.getAnswer(), call);
        StoredCertificate identity = issuance.requireStatedPossession(answered.request(), call);
        if (answered.serial().isPresent() == request.getCertificate().isEmpty()) {
            throw new ProblemException(
                    ProblemCode.INVALID_REQUEST,
                    answered.serial().isPresent()
                            ? "a delegated identity signs its own KEM certificate; send that with the answer"
                            : "only a delegated identity signs its own KEM certificate");
        }
        PublicKey key = answered.request().publicKey();
        return views.describeNew(
                answered.serial()
                        .map(serial -> register(
                                identity,
                                PkiFile.of(request.getCertificate().toByteArray())
                                        .chain()
                                        .getFirst(),
                                key,
                                serial,
                                call))
                        .orElseGet(() -> issuance.issue(identity, key, call)),
                call);
    }

    private StoredCertificate register(
            StoredCertificate identity,
            io.pqtrust.pki.x509.Certificate child,
            PublicKey key,
            Serial serial,
            CallContext call) {
        if (!child.serial().equals(serial)) {
            throw new ProblemException(
                    ProblemCode.POLICY_VIOLATION, "the certificate must have the challenge's serial, " + serial);
        }
        if (!child.publicKey().equals(key)) {
            throw new ProblemException(
                    ProblemCode.POLICY_VIOLATION,
                    child + " holds an " + child.publicKey().algorithm()
                            + " key that is not the KEM key which answered the challenge");
        }
        return issuance.register(identity, child, call);
    }
}
