package io.pqtrust.client.ca;

import com.google.protobuf.ByteString;
import io.pqtrust.api.Arguments;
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
import io.pqtrust.client.NotAnchoredException;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.Service;
import io.pqtrust.client.internal.AnchorWaiter;
import io.pqtrust.client.internal.Pages;
import io.pqtrust.client.internal.Settings;
import io.pqtrust.client.internal.transport.Connection;
import io.pqtrust.client.internal.transport.Endpoint;
import io.pqtrust.client.internal.trust.PinnedTrust;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.chain.OfflineVerifier;
import io.pqtrust.pki.x509.CertificateRequest;
import io.pqtrust.pki.x509.OcspQuery;
import io.pqtrust.pki.x509.Serial;
import java.util.List;
import java.util.stream.Stream;

/** An operator's calls to ca-service. Verifying and status need no token. */
public final class Certificates {
    private final Connection ca;
    private final Settings settings;
    private final AnchorWaiter anchoring;

    /** Only the SDK calls this. */
    public Certificates(Connection ca, Settings settings) {
        this.ca = ca;
        this.settings = settings;
        this.anchoring = new AnchorWaiter(settings.timeouts());
    }

    /** Issues a certificate under the default profile and issuer. It is stored, but not yet anchored. */
    public Certificate issue(CertificateRequest request) {
        Arguments.required(request, "request");
        return issue(IssueCertificateRequest.newBuilder()
                .setCsr(ByteString.copyFrom(request.der()))
                .build());
    }

    /** Issues a certificate with a chosen profile or issuer. */
    public Certificate issue(IssueCertificateRequest request) {
        Arguments.required(request, "request");
        return ca.callAsOperator(CertificateServiceGrpc.getIssueCertificateMethod(), request);
    }

    public Certificate get(Serial serial) {
        Arguments.required(serial, "serial");
        return get(serial, 0);
    }

    private Certificate get(Serial serial, int waitMillis) {
        return ca.callAsOperator(
                CertificateServiceGrpc.getGetCertificateMethod(),
                GetCertificateRequest.newBuilder()
                        .setWaitMillis(waitMillis)
                        .setSerial(serial.toString())
                        .build());
    }

    /** Every certificate, newest first. Pages are fetched as the iteration reaches them. */
    public Iterable<Certificate> list() {
        return search(ListCertificatesRequest.getDefaultInstance());
    }

    /**
     * The certificates that match the request's filters, newest first. Pages are fetched as the iteration reaches them.
     */
    public Iterable<Certificate> search(ListCertificatesRequest filter) {
        Arguments.required(filter, "filter");
        return Pages.of(
                cursor -> list(filter.toBuilder().setCursor(cursor).build()),
                ListCertificatesResponse::getCertificatesList,
                ListCertificatesResponse::getNextCursor);
    }

    /** One page of certificates. */
    public ListCertificatesResponse list(ListCertificatesRequest page) {
        Arguments.required(page, "page");
        return ca.callAsOperator(CertificateServiceGrpc.getListCertificatesMethod(), page);
    }

    /** Asks the CA whether the certificate with this serial may be relied on now. */
    public Verification verify(Serial serial) {
        Arguments.required(serial, "serial");
        return verify(VerifyCertificateRequest.newBuilder().setSerial(serial.toString()));
    }

    /** Asks the CA whether it issued this very certificate, and whether it may be relied on now. */
    public Verification verify(io.pqtrust.pki.x509.Certificate certificate) {
        Arguments.required(certificate, "certificate");
        return verify(VerifyCertificateRequest.newBuilder()
                .setSerial(certificate.serial().toString())
                .setSha256(Sha256.hex(certificate.der())));
    }

    private Verification verify(VerifyCertificateRequest.Builder request) {
        return ca.callAsAnyone(CertificateServiceGrpc.getVerifyCertificateMethod(), request.build());
    }

    /** Revokes a certificate and all that depend on it. Revoking twice changes nothing. */
    public Certificate revoke(Serial serial, RevocationReason reason) {
        Arguments.required(serial, "serial");
        Arguments.required(reason, "reason");
        return ca.callAsOperator(
                CertificateServiceGrpc.getRevokeCertificateMethod(),
                RevokeCertificateRequest.newBuilder()
                        .setSerial(serial.toString())
                        .setReason(known(reason))
                        .build());
    }

    static RevocationReason known(RevocationReason reason) {
        if (reason == RevocationReason.UNRECOGNIZED) {
            throw Arguments.invalid("UNRECOGNIZED stands for a later release's reason, and cannot be sent");
        }
        return reason;
    }

    /** Ends a hold. Releasing twice changes nothing. */
    public Certificate release(Serial serial) {
        Arguments.required(serial, "serial");
        return ca.callAsOperator(
                CertificateServiceGrpc.getReleaseCertificateMethod(),
                ReleaseCertificateRequest.newBuilder()
                        .setSerial(serial.toString())
                        .build());
    }

    /** A certificate's status and anchor, without its names. */
    public Certificate status(Serial serial) {
        Arguments.required(serial, "serial");
        return status(ca, serial).getCertificate();
    }

    /** Only the SDK calls this. */
    public static GetCertificateStatusResponse status(Connection ca, Serial serial) {
        return status(ca, serial, 0);
    }

    /** Only the SDK calls this. */
    public static GetCertificateStatusResponse status(Connection ca, Serial serial, int waitMillis) {
        return ca.callAsAnyone(
                CertificateServiceGrpc.getGetCertificateStatusMethod(),
                GetCertificateStatusRequest.newBuilder()
                        .setWaitMillis(waitMillis)
                        .setSerial(serial.toString())
                        .build());
    }

    /** As {@link #verifyByOcsp(List)}, where no further CA stands between the issuer and the pinned root. */
    public Verification verifyByOcsp(
            io.pqtrust.pki.x509.Certificate certificate, io.pqtrust.pki.x509.Certificate issuer) {
        Arguments.required(certificate, "certificate");
        Arguments.required(issuer, "issuer");
        return verifyByOcsp(List.of(certificate, issuer));
    }

    /**
     * Verifies a chain against the pinned trust, and asks by OCSP for its leaf's status. Only a current answer that the
     * issuer signed for this query is believed. With no pinned trust, the issuer is trusted because ca-service answers
     * with its key, which counts only over TLS or on loopback.
     *
     * @param chain the leaf and then its issuers
     */
    public Verification verifyByOcsp(List<io.pqtrust.pki.x509.Certificate> chain) {
        Arguments.required(chain, "chain");
        if (chain.size() < 2) {
            throw new RefusedException(ProblemCode.INVALID_REQUEST, "OCSP needs a certificate and its issuer's");
        }
        io.pqtrust.pki.x509.Certificate issuer = chain.get(1);
        if (settings.trust().file().isPresent() || isExposed()) {
            OfflineVerifier.Verdict path = new OfflineVerifier(
                            PinnedTrust.read(settings).trust(),
                            List.of(),
                            settings.clock().instant())
                    .verify(chain.get(0), chain);
            if (!path.verification().getValid()) {
                return path.verification();
            }
            // The path may lead through another certificate than the second that was given.
            issuer = path.path().get(Math.min(1, path.path().size() - 1));
        }
        var query = new OcspQuery(chain.get(0), issuer);
        ByteString answer = ca.callAsAnyone(
                        RevocationServiceGrpc.getPostOcspMethod(),
                        PostOcspRequest.newBuilder()
                                .setRequest(ByteString.copyFrom(query.der()))
                                .build())
                .getResponse();
        return Problems.verification(
                () -> query.requireGood(answer.toByteArray(), settings.clock().instant()));
    }

    private boolean isExposed() {
        Endpoint endpoint = settings.network().endpoints().get(Service.CA);
        return endpoint != null
                && !endpoint.isConfidential()
                && !settings.network().allowCleartext();
    }

    /** Like {@link #awaitAnchored}, with no token and so without the names. */
    public Certificate awaitAnchoredStatus(Serial serial) {
        Arguments.required(serial, "serial");
        return anchoring.awaitEverywhere(
                "certificate",
                serial,
                wait -> status(ca, serial, wait).getCertificate(),
                found -> List.of(found.getAnchor()));
    }

    /**
     * Waits until the certificate is on every channel.
     *
     * @throws RefusedException if a channel rejected it
     * @throws NotAnchoredException if the time runs out
     */
    public Certificate awaitAnchored(Serial serial) {
        Arguments.required(serial, "serial");
        ca.operatorToken();
        return anchoring.awaitEverywhere(
                "certificate", serial, wait -> get(serial, wait), found -> List.of(found.getAnchor()));
    }

    /**
     * Waits until every channel has the revocation of a revoked certificate, and those of its renewals. Fails like
     * {@link #awaitAnchored}.
     */
    public Certificate awaitRevocationAnchored(Serial serial) {
        Arguments.required(serial, "serial");
        Certificate anchored = awaitRevocation(serial);
        return ca.hasOperatorToken() ? get(serial) : anchored;
    }

    /** The same, without names and with no use of a token. Only the SDK calls this. */
    public Certificate awaitRevocation(Serial serial) {
        Arguments.required(serial, "serial");
        return anchoring
                .awaitEverywhere("the revocation of", serial, wait -> status(ca, serial, wait), answer -> {
                    if (!answer.getCertificate().hasRevocation()) {
                        throw new RefusedException(
                                ProblemCode.INVALID_REQUEST, "certificate " + serial + " is not revoked");
                    }
                    return Stream.concat(
                                    Stream.of(answer.getCertificate()
                                            .getRevocation()
                                            .getAnchor()),
                                    answer.getRelatedRevocationsList().stream())
                            .toList();
                })
                .getCertificate();
    }
}
