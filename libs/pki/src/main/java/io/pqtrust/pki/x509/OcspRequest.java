package io.pqtrust.pki.x509;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.BERTags;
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
    /** With room for a signer's post-quantum chain. */
    public static final int MAX_BYTES = 64 << 10;

    public static final int MAX_QUESTIONS = 16;
    public static final int MAX_NONCE_BYTES = 128;

    /** Two SHA-512 hashes and a serial. An answer repeats this and the nonce, and a caller must not choose much of what is signed. */
    private static final int MAX_ID_BYTES = 256;

    private static final String WHAT = "OCSP request";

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

        private Question(Request request) {
            id = request.getReqCert();
            requireUnderstood(request.getSingleRequestExtensions());
            if (Der.of(id).length > MAX_ID_BYTES) {
                throw Der.malformed(WHAT, "names a certificate in more than " + MAX_ID_BYTES + " bytes");
            }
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
                .map(request -> new Question(Request.getInstance(request)))
                .toList();
        nonce = Extensions.getExtension(body.getRequestExtensions(), OCSPObjectIdentifiers.id_pkix_ocsp_nonce);
        requireUnderstood(body.getRequestExtensions());
        if (questions.isEmpty() || questions.size() > MAX_QUESTIONS) {
            throw Der.malformed(WHAT, "must ask about 1 to " + MAX_QUESTIONS + " certificates");
        }
        if (nonce != null && (nonceBytes(nonce) < 1 || nonceBytes(nonce) > MAX_NONCE_BYTES)) {
            throw Der.malformed(WHAT, "must have a nonce of 1 to " + MAX_NONCE_BYTES + " bytes, or none");
        }
    }

    public static OcspRequest decode(byte[] der) {
        if (der.length > MAX_BYTES) {
            throw Der.malformed(WHAT, "has more than " + MAX_BYTES + " bytes");
        }
        return Der.decoding(WHAT, der, OcspRequest::new);
    }

    /** RFC 9654 puts the nonce in an octet string of its own. Older clients send it bare. */
    private static int nonceBytes(Extension nonce) {
        byte[] value = nonce.getExtnValue().getOctets();
        for (int header = 2; header <= 3 && header <= value.length; header++) {
            if (Arrays.equals(
                    value, Der.tagged(BERTags.OCTET_STRING, Arrays.copyOfRange(value, header, value.length)))) {
                return value.length - header;
            }
        }
        return value.length;
    }

    /** RFC 6960 lets a responder ignore only an extension that is not critical. */
    private static void requireUnderstood(@Nullable Extensions extensions) {
        if (extensions != null
                && !Arrays.stream(extensions.getCriticalExtensionOIDs())
                        .allMatch(OCSPObjectIdentifiers.id_pkix_ocsp_nonce::equals)) {
            throw Der.malformed(WHAT, "has a critical extension that is not supported");
        }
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
