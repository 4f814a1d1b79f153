package io.pqtrust.client;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ca.v1.Certificate;
import io.pqtrust.api.ca.v1.CertificateServiceGrpc;
import io.pqtrust.api.ca.v1.GetCertificateRequest;
import io.pqtrust.api.ca.v1.GetCertificateStatusRequest;
import io.pqtrust.api.ca.v1.GetCertificateStatusResponse;
import io.pqtrust.api.ca.v1.IssueCertificateRequest;
import io.pqtrust.api.ca.v1.ListCertificatesRequest;
import io.pqtrust.api.ca.v1.ListCertificatesResponse;
import io.pqtrust.api.ca.v1.PostOcspRequest;
import io.pqtrust.api.ca.v1.ReleaseCertificateRequest;
import io.pqtrust.api.ca.v1.RevocationServiceGrpc;
import io.pqtrust.api.ca.v1.RevokeCertificateRequest;
import io.pqtrust.api.ca.v1.VerifyCertificateRequest;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.api.v1.Verification;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.x509.CertificateRequest;
import io.pqtrust.pki.x509.OcspQuery;
import io.pqtrust.pki.x509.Serial;

/** An operator's calls to ca-service. Verifying and status need no token. */
public final class Certificates {
    private final Connection ca;
    private final Anchoring anchoring;

    Certificates(Connection ca, Anchoring anchoring) {
        this.ca = ca;
        this.anchoring = anchoring;
    }

    /** Issues a certificate under the default profile and issuer. It is stored, but not yet anchored. */
    public Certificate issue(CertificateRequest request) {
        return issue(IssueCertificateRequest.newBuilder()
                .setCsr(ByteString.copyFrom(request.der()))
                .build());
    }

    /** Issues a certificate with a chosen profile or issuer. */
    public Certificate issue(IssueCertificateRequest request) {
        return ca.callAsOperator(CertificateServiceGrpc.getIssueCertificateMethod(), request);
    }

    public Certificate get(Serial serial) {
        return ca.callAsOperator(
                CertificateServiceGrpc.getGetCertificateMethod(),
                GetCertificateRequest.newBuilder().setSerial(serial.toString()).build());
    }

    /** Every certificate, newest first. Pages are fetched as the iteration reaches them. */
    public Iterable<Certificate> list() {
        return search(ListCertificatesRequest.getDefaultInstance());
    }

    /** The same, for those that match the request's filters. */
    public Iterable<Certificate> search(ListCertificatesRequest filter) {
        return Pages.of(
                cursor -> list(filter.toBuilder().setCursor(cursor).build()),
                ListCertificatesResponse::getCertificatesList,
                ListCertificatesResponse::getNextCursor);
    }

    /** One page of certificates. */
    public ListCertificatesResponse list(ListCertificatesRequest page) {
        return ca.callAsOperator(CertificateServiceGrpc.getListCertificatesMethod(), page);
    }

    /** Asks the CA whether the certificate with this serial may be relied on now. */
    public Verification verify(Serial serial) {
        return verify(VerifyCertificateRequest.newBuilder().setSerial(serial.toString()));
    }

    /** Asks the CA whether it issued this very certificate, and whether it may be relied on now. */
    public Verification verify(io.pqtrust.pki.x509.Certificate certificate) {
        return verify(VerifyCertificateRequest.newBuilder()
                .setSerial(certificate.serial().toString())
                .setSha256(Sha256.hex(certificate.der())));
    }

    private Verification verify(VerifyCertificateRequest.Builder request) {
        return ca.callAsAnyone(CertificateServiceGrpc.getVerifyCertificateMethod(), request.build());
    }

    /** Revokes a certificate and all that depend on it. Revoking twice changes nothing. */
    public Certificate revoke(Serial serial, RevocationReason reason) {
        return ca.callAsOperator(
                CertificateServiceGrpc.getRevokeCertificateMethod(),
                RevokeCertificateRequest.newBuilder()
                        .setSerial(serial.toString())
                        .setReason(reason)
                        .build());
    }

    /** Ends a hold. Releasing twice changes nothing. */
    public Certificate release(Serial serial) {
        return ca.callAsOperator(
                CertificateServiceGrpc.getReleaseCertificateMethod(),
                ReleaseCertificateRequest.newBuilder()
                        .setSerial(serial.toString())
                        .build());
    }

    /** A certificate's status and anchor, without its names. */
    public Certificate status(Serial serial) {
        return status(ca, serial).getCertificate();
    }

    static GetCertificateStatusResponse status(Connection ca, Serial serial) {
        return ca.callAsAnyone(
                CertificateServiceGrpc.getGetCertificateStatusMethod(),
                GetCertificateStatusRequest.newBuilder()
                        .setSerial(serial.toString())
                        .build());
    }

    /** Asks by OCSP, and believes only an answer that the issuer signed for this query. The chain is not checked. */
    public Verification verifyByOcsp(
            io.pqtrust.pki.x509.Certificate certificate, io.pqtrust.pki.x509.Certificate issuer) {
        var query = new OcspQuery(certificate, issuer);
        ByteString answer = ca.callAsAnyone(
                        RevocationServiceGrpc.getPostOcspMethod(),
                        PostOcspRequest.newBuilder()
                                .setRequest(ByteString.copyFrom(query.der()))
                                .build())
                .getResponse();
        return Problems.verification(() -> query.requireGood(answer.toByteArray()));
    }

    /** Like {@link #awaitAnchored}, with no token and so without the names. */
    public Certificate awaitAnchoredStatus(Serial serial) {
        return anchoring.await("certificate", serial, () -> status(serial), Certificate::getAnchor);
    }

    /**
     * Waits until the certificate is on the ledger.
     *
     * @throws RefusedException if the ledger rejected it
     * @throws NotAnchoredException if the time runs out
     */
    public Certificate awaitAnchored(Serial serial) {
        ca.operatorToken();
        return anchoring.await("certificate", serial, () -> get(serial), Certificate::getAnchor);
    }

    /** Waits until the revocation of a revoked certificate is on the ledger. Fails like {@link #awaitAnchored}. */
    public Certificate awaitRevocationAnchored(Serial serial) {
        boolean named = ca.hasOperatorToken();
        return anchoring.await("the revocation of", serial, () -> named ? get(serial) : status(serial), certificate -> {
            if (!certificate.hasRevocation()) {
                throw new RefusedException(ProblemCode.INVALID_REQUEST, "certificate " + serial + " is not revoked");
            }
            return certificate.getRevocation().getAnchor();
        });
    }
}
