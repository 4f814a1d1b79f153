package io.pqtrust.pki.x509;

import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.crypto.Signer;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.OptionalInt;
import java.util.UUID;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.DERBitString;
import org.bouncycastle.asn1.DEROctetString;
import org.bouncycastle.asn1.DERSequence;
import org.bouncycastle.asn1.nist.NISTObjectIdentifiers;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.AuthorityKeyIdentifier;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.Extensions;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.asn1.x509.SubjectKeyIdentifier;
import org.bouncycastle.asn1.x509.TBSCertificate;
import org.bouncycastle.asn1.x509.V3TBSCertificateGenerator;

/** A certificate that is not signed yet. Its serial and its key identifiers are filled in by signing. */
public final class CertificateDraft {
    private static final int KEY_IDENTIFIER_BYTES = 20;

    private final Name subject;
    private final PublicKey key;
    private final Instant notBefore;
    private final Instant notAfter;
    private final Map<ASN1ObjectIdentifier, Extension> extensions = new LinkedHashMap<>();

    private CertificateDraft(Name subject, PublicKey key, Instant notBefore, Instant notAfter) {
        this.subject = subject;
        this.key = key;
        this.notBefore = notBefore;
        this.notAfter = notAfter;
    }

    /** A CA, which also signs status records and heartbeats. */
    public static CertificateDraft authority(
            Name subject, PublicKey key, OptionalInt pathLength, Instant notBefore, Instant notAfter) {
        key.algorithm().require(Algorithm.Kind.SIGNATURE);
        return new CertificateDraft(subject, key, notBefore, notAfter)
                .with(
                        Extension.basicConstraints,
                        true,
                        pathLength.isPresent()
                                ? new BasicConstraints(pathLength.getAsInt())
                                : new BasicConstraints(true))
                .allowing(Usage.DIGITAL_SIGNATURE, Usage.CERTIFICATE_SIGNING, Usage.CRL_SIGNING);
    }

    /** A user's identity. */
    public static CertificateDraft identity(
            Name subject, PublicKey key, UUID userId, Instant notBefore, Instant notAfter) {
        key.algorithm().require(Algorithm.Kind.SIGNATURE);
        return new CertificateDraft(subject, key, notBefore, notAfter)
                .allowing(Usage.DIGITAL_SIGNATURE)
                .heldBy(userId);
    }

    /** A user's KEM key, bound to an identity certificate that it never outlives. */
    public static CertificateDraft kem(Certificate identity, PublicKey key, Instant notBefore, Instant notAfter) {
        key.algorithm().require(Algorithm.Kind.KEM);
        var related = new DERSequence(new ASN1Encodable[] {
            new AlgorithmIdentifier(NISTObjectIdentifiers.id_sha256), new DEROctetString(identity.hash())
        });
        return new CertificateDraft(identity.subject(), key, notBefore, earlier(notAfter, identity.notAfter()))
                .allowing(Usage.KEY_ENCIPHERMENT)
                .heldBy(identity.userId().orElseThrow())
                .with(Certificate.RELATED_CERTIFICATE, false, related);
    }

    /** Sets the key usages. */
    public CertificateDraft allowing(Usage... usages) {
        return with(
                Extension.keyUsage,
                true,
                new KeyUsage(Arrays.stream(usages)
                        .distinct()
                        .mapToInt(usage -> usage.bit)
                        .sum()));
    }

    /** Sets an extension, replacing any of the same type. */
    public CertificateDraft with(ASN1ObjectIdentifier type, boolean critical, ASN1Encodable value) {
        extensions.put(type, new Extension(type, critical, Der.of(value.toASN1Primitive())));
        return this;
    }

    /** Signs as the issuer. The validity is cut short where it would outlive the issuer's. */
    public Certificate sign(Certificate issuer, Signer issuerKey) {
        SubjectKeyIdentifier stated = SubjectKeyIdentifier.fromExtensions(issuer.extensions());
        byte[] issuerId = stated == null ? keyIdentifier(issuer.publicKey()) : stated.getKeyIdentifier();
        with(Extension.authorityKeyIdentifier, false, new AuthorityKeyIdentifier(issuerId));
        return sign(issuer.subject(), earlier(notAfter, issuer.notAfter()), issuerKey);
    }

    public Certificate selfSign(Signer ownKey) {
        return sign(subject, notAfter, ownKey);
    }

    private Certificate sign(Name issuer, Instant end, Signer signer) {
        with(Extension.subjectKeyIdentifier, false, new SubjectKeyIdentifier(keyIdentifier(key)));
        AlternativeSignatures.announcements(key, signer).forEach((type, value) -> with(type, false, value));
        var tbs = new V3TBSCertificateGenerator();
        tbs.setSerialNumber(new ASN1Integer(Serial.random().value()));
        tbs.setSignature(signer.primary().signatureIdentifier());
        tbs.setIssuer(issuer.asn1());
        tbs.setSubject(subject.asn1());
        tbs.setStartDate(Times.of(notBefore));
        tbs.setEndDate(Times.of(end));
        tbs.setSubjectPublicKeyInfo(key.primary().info());
        // A draft may be signed twice, and the first alternative signature must not outlive its certificate.
        extensions.remove(Extension.altSignatureValue);
        signer.alternative()
                .ifPresent(alternative -> with(
                        Extension.altSignatureValue,
                        false,
                        new DERBitString(alternative.sign(AlternativeSignatures.covered(complete(tbs))))));
        return Certificate.sign(complete(tbs), subject, issuer, key, signer.primary());
    }

    private TBSCertificate complete(V3TBSCertificateGenerator tbs) {
        tbs.setExtensions(new Extensions(extensions.values().toArray(Extension[]::new)));
        return tbs.generateTBSCertificate();
    }

    private CertificateDraft heldBy(UUID userId) {
        return with(Extension.subjectAlternativeName, false, new GeneralNames(UserIds.name(userId)));
    }

    /** The first method of RFC 7093. */
    private static byte[] keyIdentifier(PublicKey key) {
        return Arrays.copyOf(Sha256.of(key.primary().info().getPublicKeyData().getBytes()), KEY_IDENTIFIER_BYTES);
    }

    private static Instant earlier(Instant one, Instant other) {
        return one.isBefore(other) ? one : other;
    }
}
