package io.pqtrust.loadtest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ca.v1.Certificate;
import io.pqtrust.api.ca.v1.CertificateStatus;
import io.pqtrust.api.ca.v1.IssueCertificateRequest;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.x509.CertificateRequest;
import io.pqtrust.pki.x509.Name;

/** A signed request for a new key, and what its certificate must say. */
record PreparedCsr(IssueCertificateRequest request, Name subject, ByteString keyHash, PublicKey issuer) {

    static PreparedCsr of(Name subject, Algorithm algorithm, String profile, Population.Signer issuer) {
        PrivateKey key = PrivateKey.generate(algorithm);
        var request = IssueCertificateRequest.newBuilder()
                .setCsr(ByteString.copyFrom(
                        CertificateRequest.create(subject, key).der()))
                .setProfile(profile)
                .setIssuer(issuer.name());
        return new PreparedCsr(
                request.build(), subject, ByteString.copyFrom(key.publicKey().hash()), issuer.key());
    }

    void requireMetBy(Certificate answer) {
        var leaf = PkiFile.of(answer.getPem().getBytes(UTF_8)).certificates().getFirst();
        WrongAnswerException.unless(
                answer.getStatus() == CertificateStatus.CERTIFICATE_STATUS_ACTIVE, "an active certificate");
        WrongAnswerException.unless(
                leaf.serial().toString().equals(answer.getSerial()), "the certificate's own serial");
        WrongAnswerException.unless(
                keyHash.equals(ByteString.copyFrom(leaf.publicKey().hash())), "the request's key");
        // A pseudonymous profile keeps the name out of the certificate, and gives it as the holder.
        WrongAnswerException.unless(
                answer.hasHolder()
                        ? answer.getHolder().equals(subject.toString())
                        : leaf.subject().matches(subject),
                "the request's subject");
        WrongAnswerException.unless(leaf.isSignedBy(issuer), "the issuer's signature");
    }
}
