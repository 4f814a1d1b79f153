package io.pqtrust.lab.pki;

import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.lab.algorithms.Implementation;
import io.pqtrust.lab.algorithms.Keys;
import io.pqtrust.lab.measure.WrongResultException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Date;
import org.bouncycastle.asn1.ASN1Encoding;
import org.bouncycastle.asn1.ASN1Object;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.pkcs.CertificationRequest;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.AuthorityKeyIdentifier;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Certificate;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.asn1.x509.SubjectKeyIdentifier;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.operator.ContentSigner;
import org.bouncycastle.pkcs.PKCS10CertificationRequestBuilder;

/**
 * Certificates for the algorithms that pqtrust refuses to issue, with the same extensions. Their OID is in the arc for
 * examples, so that nothing would accept one. A public key is compared with the one in memory, not loaded again.
 */
final class LabAuthority implements Authority<Keys> {
    private static final AlgorithmIdentifier EXAMPLE = new AlgorithmIdentifier(new ASN1ObjectIdentifier("2.999.1"));
    private static final int KEY_ID_BYTES = 20;

    private final Instant notBefore = Instant.now();
    private final Implementation implementation;
    private final Keys key;
    private final byte[] keyId;

    LabAuthority(Implementation implementation) {
        this.implementation = implementation;
        this.key = implementation.generate();
        this.keyId = identify(key.publicKey());
    }

    @Override
    public Keys generate() {
        return implementation.generate();
    }

    @Override
    public byte[] request(Keys keys) {
        return der(new PKCS10CertificationRequestBuilder(X500Name.getInstance(SUBJECT.der()), info(keys))
                .build(signer(keys))
                .toASN1Structure());
    }

    @Override
    public void requireProven(byte[] request, Keys keys) {
        proven(request, keys);
    }

    @Override
    public byte[] issue(byte[] request, Keys keys) {
        var asked = proven(request, keys).getCertificationRequestInfo();
        SubjectPublicKeyInfo info = asked.getSubjectPublicKeyInfo();
        try {
            return der(new X509v3CertificateBuilder(
                            X500Name.getInstance(ISSUER.der()),
                            new BigInteger(1, Randomness.bytes(16)),
                            Date.from(notBefore),
                            Date.from(notBefore.plus(Duration.ofDays(365))),
                            asked.getSubject(),
                            info)
                    .addExtension(Extension.basicConstraints, true, new BasicConstraints(false))
                    .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.digitalSignature))
                    .addExtension(
                            Extension.subjectKeyIdentifier,
                            false,
                            new SubjectKeyIdentifier(
                                    identify(info.getPublicKeyData().getOctets())))
                    .addExtension(Extension.authorityKeyIdentifier, false, new AuthorityKeyIdentifier(keyId))
                    .build(signer(key))
                    .toASN1Structure());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public boolean verifies(byte[] certificate) {
        Certificate parsed = Certificate.getInstance(certificate);
        return key.verifies(
                der(parsed.getTBSCertificate()), parsed.getSignature().getOctets());
    }

    @Override
    public boolean certifies(byte[] certificate, Keys keys) {
        return Certificate.getInstance(certificate).getSubjectPublicKeyInfo().equals(info(keys));
    }

    private static CertificationRequest proven(byte[] request, Keys keys) {
        CertificationRequest parsed = CertificationRequest.getInstance(request);
        var asked = parsed.getCertificationRequestInfo();
        WrongResultException.unless(
                asked.getSubjectPublicKeyInfo().equals(info(keys))
                        && keys.verifies(der(asked), parsed.getSignature().getOctets()),
                "a request does not verify");
        return parsed;
    }

    private static SubjectPublicKeyInfo info(Keys keys) {
        return new SubjectPublicKeyInfo(EXAMPLE, keys.publicKey());
    }

    private static byte[] identify(byte[] publicKey) {
        return Arrays.copyOf(Sha256.of(publicKey), KEY_ID_BYTES);
    }

    private static byte[] der(ASN1Object value) {
        try {
            return value.getEncoded(ASN1Encoding.DER);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static ContentSigner signer(Keys keys) {
        var content = new ByteArrayOutputStream();
        return new ContentSigner() {
            @Override
            public AlgorithmIdentifier getAlgorithmIdentifier() {
                return EXAMPLE;
            }

            @Override
            public OutputStream getOutputStream() {
                return content;
            }

            @Override
            public byte[] getSignature() {
                return keys.sign(content.toByteArray());
            }
        };
    }
}
