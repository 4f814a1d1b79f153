package io.pqtrust.ca.est;

import io.pqtrust.api.ca.v1.EstCertificates;
import io.pqtrust.pki.x509.Certificate;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import org.bouncycastle.asn1.ASN1Encoding;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cms.CMSAbsentContent;
import org.bouncycastle.cms.CMSException;
import org.bouncycastle.cms.CMSSignedDataGenerator;

/** Writes certificates as EST sends them. */
final class CertsOnly {
    /** OpenSSL's base64 reader, which many EST clients use, wants lines. */
    private static final Base64.Encoder LINES = Base64.getMimeEncoder(64, new byte[] {'\n'});

    private CertsOnly() {}

    static EstCertificates of(List<Certificate> certificates) {
        try {
            var message = new CMSSignedDataGenerator();
            for (Certificate certificate : certificates) {
                message.addCertificate(new X509CertificateHolder(certificate.der()));
            }
            byte[] der = message.generate(new CMSAbsentContent()).getEncoded(ASN1Encoding.DER);
            return EstCertificates.newBuilder()
                    .setCertificates(LINES.encodeToString(der) + "\n")
                    .build();
        } catch (IOException | CMSException e) {
            throw new IllegalStateException("cannot encode certificates as CMS", e);
        }
    }
}
