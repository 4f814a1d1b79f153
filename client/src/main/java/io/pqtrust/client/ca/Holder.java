package io.pqtrust.client.ca;

import com.google.protobuf.ByteString;
import io.pqtrust.api.Arguments;
import io.pqtrust.api.ca.v1.Certificate;
import io.pqtrust.api.ca.v1.CertificateServiceGrpc;
import io.pqtrust.api.ca.v1.RenewCertificateRequest;
import io.pqtrust.api.ca.v1.SurrenderCertificateRequest;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.client.PqTrust;
import io.pqtrust.client.internal.transport.Connection;
import io.pqtrust.crypto.Signer;
import io.pqtrust.pki.record.HolderProof;
import io.pqtrust.pki.x509.CertificateRequest;

/** What the holder of a signing key asks of the CA without a token. A wallet's user has {@link PqTrust#renew} too. */
public final class Holder {
    private final Connection ca;
    private final Signer key;

    /** Only the SDK calls this. */
    public Holder(Connection ca, Signer key) {
        this.ca = ca;
        this.key = key;
    }

    /** Renews this key's certificate for the request's key, which may be the same. Repeating it gives the same one. */
    public Certificate renew(io.pqtrust.pki.x509.Certificate renewed, CertificateRequest request) {
        Arguments.required(renewed, "renewed");
        Arguments.required(request, "request");
        return ca.callAsAnyone(
                CertificateServiceGrpc.getRenewCertificateMethod(),
                RenewCertificateRequest.newBuilder()
                        .setSerial(renewed.serial().toString())
                        .setCsr(ByteString.copyFrom(request.der()))
                        .setSignature(ByteString.copyFrom(
                                key.sign(HolderProof.renewal(consortium(renewed), renewed, request))))
                        .build());
    }

    /** Revokes this key's certificate, or a KEM certificate of that identity. */
    public Certificate revoke(io.pqtrust.pki.x509.Certificate revoked, RevocationReason reason) {
        Arguments.required(revoked, "revoked");
        Arguments.required(reason, "reason");
        return ca.callAsAnyone(
                CertificateServiceGrpc.getSurrenderCertificateMethod(),
                SurrenderCertificateRequest.newBuilder()
                        .setSerial(revoked.serial().toString())
                        .setReason(Certificates.known(reason))
                        .setSignature(ByteString.copyFrom(
                                key.sign(HolderProof.surrender(consortium(revoked), revoked, reason))))
                        .build());
    }

    private String consortium(io.pqtrust.pki.x509.Certificate certificate) {
        return Certificates.status(ca, certificate.serial()).getConsortium();
    }
}
