package io.pqtrust.pki.x509;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.Sha256;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.DEROctetString;
import org.bouncycastle.asn1.DERSequence;
import org.bouncycastle.asn1.nist.NISTObjectIdentifiers;
import org.bouncycastle.asn1.ocsp.BasicOCSPResponse;
import org.bouncycastle.asn1.ocsp.CertID;
import org.bouncycastle.asn1.ocsp.CertStatus;
import org.bouncycastle.asn1.ocsp.OCSPObjectIdentifiers;
import org.bouncycastle.asn1.ocsp.OCSPRequest;
import org.bouncycastle.asn1.ocsp.OCSPResponse;
import org.bouncycastle.asn1.ocsp.OCSPResponseStatus;
import org.bouncycastle.asn1.ocsp.Request;
import org.bouncycastle.asn1.ocsp.ResponseData;
import org.bouncycastle.asn1.ocsp.RevokedInfo;
import org.bouncycastle.asn1.ocsp.SingleResponse;
import org.bouncycastle.asn1.ocsp.TBSRequest;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.CRLReason;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.Extensions;

/** Asks an issuer about one certificate. Only an answer that the issuer signed for this very query is believed. */
public final class OcspQuery {
    private static final int GOOD = 0;
    private static final int REVOKED = 1;

    private final Certificate certificate;
    private final Certificate issuer;
    private final CertID id;
    private final Extension nonce = new Extension(
            OCSPObjectIdentifiers.id_pkix_ocsp_nonce, false, Der.of(new DEROctetString(Randomness.bytes(32))));

    public OcspQuery(Certificate certificate, Certificate issuer) {
        this.certificate = certificate;
        this.issuer = issuer;
        id = new CertID(
                new AlgorithmIdentifier(NISTObjectIdentifiers.id_sha256),
                new DEROctetString(Sha256.of(issuer.subject().der())),
                new DEROctetString(OcspRequest.keyHash("SHA-256", issuer)),
                new ASN1Integer(certificate.serialNumber()));
    }

    public byte[] der() {
        return Der.of(new OCSPRequest(
                new TBSRequest(null, new DERSequence(new Request(id, null)), new Extensions(nonce)), null));
    }

    /** Refuses unless the answer is authentic, and says that the certificate is good. */
    public void requireGood(byte[] answer) {
        CertStatus status = Der.decoding("OCSP response", answer, der -> status(OCSPResponse.getInstance(der)));
        if (status.getTagNo() == REVOKED) {
            RevokedInfo revoked = RevokedInfo.getInstance(status.getStatus());
            throw Der.reading(
                    "OCSP response",
                    () -> RevocationList.refusal(
                            certificate,
                            revoked.getRevocationTime().getDate().toInstant(),
                            revoked.getRevocationReason() == null
                                    ? CRLReason.unspecified
                                    : revoked.getRevocationReason().getValue().intValueExact()));
        }
        if (status.getTagNo() != GOOD) {
            throw new ProblemException(
                    ProblemCode.UNKNOWN_CERTIFICATE, issuer.subject() + " does not know " + certificate);
        }
    }

    private CertStatus status(OCSPResponse response) {
        if (response.getResponseStatus().getIntValue() != OCSPResponseStatus.SUCCESSFUL) {
            throw new ProblemException(
                    ProblemCode.UNKNOWN_ISSUER, "the responder does not answer for " + issuer.subject());
        }
        BasicOCSPResponse basic = BasicOCSPResponse.getInstance(
                response.getResponseBytes().getResponse().getOctets());
        ResponseData data = basic.getTbsResponseData();
        SingleResponse single = SingleResponse.getInstance(data.getResponses().getObjectAt(0));
        if (!Signatures.verify(issuer.publicKey().primary(), basic.getSignatureAlgorithm(), data, basic.getSignature())
                || !nonce.equals(Extensions.getExtension(data.getResponseExtensions(), nonce.getExtnId()))
                || !single.getCertID().equals(id)) {
            throw new ProblemException(
                    ProblemCode.BAD_SIGNATURE,
                    "the OCSP response was not signed by " + issuer.subject() + " for this query");
        }
        return single.getCertStatus();
    }
}
