package io.pqtrust.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.PrivateKeyFile;
import io.pqtrust.tls.TlsIdentity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import org.bouncycastle.asn1.DERBitString;
import org.bouncycastle.asn1.DERSet;
import org.bouncycastle.asn1.pkcs.Attribute;
import org.bouncycastle.asn1.pkcs.CertificationRequest;
import org.bouncycastle.asn1.pkcs.CertificationRequestInfo;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.Extensions;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cms.CMSSignedData;

/** A key and the names that it asks for, speaking EST as the RFCs spell it. */
record EstDevice(String subject, String host, PrivateKey key) {
    static final String BASE = "/.well-known/est/";

    static EstDevice named(String name) {
        return new EstDevice("CN=" + name, name + ".example", PrivateKey.generate(Catalogue.ML_DSA_65));
    }

    EstDevice rekeyed() {
        return new EstDevice(subject, host, PrivateKey.generate(Catalogue.ML_DSA_65));
    }

    static Rest basic(Rest service, String password) {
        return service.with(
                "Authorization", "Basic " + Base64.getEncoder().encodeToString(("device:" + password).getBytes(UTF_8)));
    }

    Rest.Answer post(Rest service, String operation) throws IOException {
        var names = new GeneralNames(new GeneralName(GeneralName.dNSName, host));
        var wanted = new Attribute(
                PKCSObjectIdentifiers.pkcs_9_at_extensionRequest,
                new DERSet(new Extensions(Extension.create(Extension.subjectAlternativeName, false, names))));
        var body = new CertificationRequestInfo(
                new X500Name(subject), key.publicKey().info(), new DERSet(wanted));
        var request = new CertificationRequest(
                body, key.signatureIdentifier(), new DERBitString(key.sign(body.getEncoded())));
        return service.postCsr(BASE + operation, Base64.getMimeEncoder().encode(request.getEncoded()));
    }

    /** Asks, and expects one certificate for this key. */
    Certificate get(Rest service, String operation) throws Exception {
        Rest.Answer answer = post(service, operation);
        List<Certificate> certificates = certificates(answer);
        assertThat(answer.header("Content-Type")).contains("smime-type=certs-only");
        assertThat(certificates)
                .singleElement()
                .extracting(Certificate::publicKey)
                .isEqualTo(key.publicKey());
        return certificates.getFirst();
    }

    static List<Certificate> certificates(Rest.Answer answer) throws Exception {
        assertThat(answer.status()).as(answer.body()).isEqualTo(200);
        assertThat(answer.header("Content-Type")).startsWith("application/pkcs7-mime");
        var message = new CMSSignedData(Base64.getMimeDecoder().decode(answer.body()));
        assertThat(message.isCertificateManagementMessage()).isTrue();
        List<Certificate> certificates = new ArrayList<>();
        for (X509CertificateHolder each : message.getCertificates().getMatches(null)) {
            certificates.add(Certificate.decode(each.getEncoded()));
        }
        return certificates;
    }

    /** Saves its key, and its certificate with the issuer's. */
    TlsIdentity save(Path dir, Certificate own, Certificate issuer) throws IOException {
        Path file = Files.writeString(
                dir.resolve(own.serial() + ".pem"), own.pem() + issuer.pem() + PrivateKeyFile.unencrypted(key));
        return new TlsIdentity(file, file, Optional::empty);
    }
}
