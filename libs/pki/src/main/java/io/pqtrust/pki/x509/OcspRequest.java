package io.pqtrust.pki.x509;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.nist.NISTObjectIdentifiers;
import org.bouncycastle.asn1.ocsp.CertID;
import org.bouncycastle.asn1.ocsp.OCSPObjectIdentifiers;
import org.bouncycastle.asn1.ocsp.OCSPRequest;
import org.bouncycastle.asn1.ocsp.Request;
import org.bouncycastle.asn1.ocsp.TBSRequest;
import org.bouncycastle.asn1.oiw.OIWObjectIdentifiers;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.Extensions;
import org.jspecify.annotations.Nullable;

/** An OCSP request (RFC 6960). A signature on it is not looked at. */
public final class OcspRequest {
    private static final int MAX_QUESTIONS = 16;
    private static final int MAX_NONCE_BYTES = 128;
    private static final Map<ASN1ObjectIdentifier, String> HASHES = Map.of(
            OIWObjectIdentifiers.idSHA1, "SHA-1",
            NISTObjectIdentifiers.id_sha224, "SHA-224",
            NISTObjectIdentifiers.id_sha256, "SHA-256",
            NISTObjectIdentifiers.id_sha384, "SHA-384",
            NISTObjectIdentifiers.id_sha512, "SHA-512");

    private final List<Question> questions;
    private final @Nullable Extension nonce;

    /** One certificate that is asked about. */
    public static final class Question {
        final CertID id;

        private Question(CertID id) {
            this.id = id;
        }

        /** Empty for a number that no certificate may have. */
        public Optional<Serial> serial() {
            return Serial.tryParse(id.getSerialNumber().getValue().toString(16));
        }

        public boolean names(Certificate issuer) {
            String hash = HASHES.get(id.getHashAlgorithm().getAlgorithm());
            return hash != null
                    && Arrays.equals(
                            id.getIssuerNameHash().getOctets(),
                            digest(hash, issuer.subject().der()))
                    && Arrays.equals(id.getIssuerKeyHash().getOctets(), keyHash(hash, issuer));
        }
    }

    private OcspRequest(byte[] der) {
        TBSRequest body = OCSPRequest.getInstance(der).getTbsRequest();
        questions = Arrays.stream(body.getRequestList().toArray())
                .map(request -> new Question(Request.getInstance(request).getReqCert()))
                .toList();
        nonce = Extensions.getExtension(body.getRequestExtensions(), OCSPObjectIdentifiers.id_pkix_ocsp_nonce);
        // RFC 9654 bounds the nonce, so that a caller cannot choose much of what is signed. Its header has 3 bytes.
        if (questions.isEmpty()
                || questions.size() > MAX_QUESTIONS
                || (nonce != null && nonce.getExtnValue().getOctetsLength() > MAX_NONCE_BYTES + 3)) {
            throw new ProblemException(
                    ProblemCode.MALFORMED_FILE,
                    "an OCSP request has 1 to " + MAX_QUESTIONS + " certificates, and a nonce of at most "
                            + MAX_NONCE_BYTES + " bytes");
        }
    }

    public static OcspRequest decode(byte[] der) {
        return Der.reading("OCSP request", () -> new OcspRequest(der));
    }

    /** There is at least one. */
    public List<Question> questions() {
        return questions;
    }

    @Nullable
    Extension nonce() {
        return nonce;
    }

    static byte[] keyHash(String hash, Certificate issuer) {
        return digest(
                hash, issuer.publicKey().primary().info().getPublicKeyData().getBytes());
    }

    private static byte[] digest(String hash, byte[] content) {
        try {
            return MessageDigest.getInstance(hash).digest(content);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("this Java runtime lacks " + hash, e);
        }
    }
}
