package io.pqtrust.pki.x509;

import static java.util.Objects.requireNonNull;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.crypto.Signer;
import java.net.URI;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.UUID;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.DERBitString;
import org.bouncycastle.asn1.DEROctetString;
import org.bouncycastle.asn1.DERSequence;
import org.bouncycastle.asn1.nist.NISTObjectIdentifiers;
import org.bouncycastle.asn1.x509.AccessDescription;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.AuthorityInformationAccess;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.CRLDistPoint;
import org.bouncycastle.asn1.x509.CertificatePolicies;
import org.bouncycastle.asn1.x509.DistributionPoint;
import org.bouncycastle.asn1.x509.DistributionPointName;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.Extensions;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.asn1.x509.PolicyInformation;
import org.bouncycastle.asn1.x509.SubjectKeyIdentifier;
import org.bouncycastle.asn1.x509.TBSCertificate;
import org.bouncycastle.asn1.x509.V3TBSCertificateGenerator;
import org.jspecify.annotations.Nullable;

/** A certificate that is not signed yet. Its serial and its key identifiers are filled in by signing. */
public final class CertificateDraft {

    private final Name subject;
    private final PublicKey key;
    private final Instant notBefore;
    private final Instant notAfter;
    private final Map<ASN1ObjectIdentifier, Extension> extensions = new LinkedHashMap<>();

    private final Set<GeneralName> altNames = new LinkedHashSet<>();
    private @Nullable Serial serial;

    private CertificateDraft(Name subject, PublicKey key, Instant notBefore, Instant notAfter) {
        this.subject = subject;
        this.key = key;
        this.notBefore = notBefore;
        this.notAfter = notAfter;
        // RFC 5280 allows an address in the subject only beside the same alternative name.
        naming(subject.mailboxes());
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
        return signing(subject, key, notBefore, notAfter).heldBy(userId);
    }

    /** A signing key that is no user's. */
    public static CertificateDraft signing(Name subject, PublicKey key, Instant notBefore, Instant notAfter) {
        key.algorithm().require(Algorithm.Kind.SIGNATURE);
        return new CertificateDraft(subject, key, notBefore, notAfter).allowing(Usage.DIGITAL_SIGNATURE);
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
                .onDevice(identity.deviceId())
                .underPolicies(CertificatePolicy.passedOnBy(identity))
                .with(Certificate.RELATED_CERTIFICATE, false, related);
    }

    public Name subject() {
        return subject;
    }

    public CertifiedNames names() {
        return new CertifiedNames(subject, key, extensions());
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

    /** Makes an identity a CA that can certify no name but its own. It keeps the usages that it has. */
    public CertificateDraft delegating() {
        KeyUsage usage = requireNonNull(KeyUsage.fromExtensions(extensions()));
        return with(Extension.basicConstraints, true, new BasicConstraints(0))
                .with(Extension.keyUsage, true, new KeyUsage((usage.getBytes()[0] & 0xff) | KeyUsage.keyCertSign))
                .with(Extension.nameConstraints, true, Delegation.confining(subject));
    }

    /** Names the user's device, unless it is the first, which has no id. */
    public CertificateDraft onDevice(Optional<UUID> id) {
        return id.map(device -> heldOn(new DeviceAttributes(device, Optional.empty())))
                .orElse(this);
    }

    /** Names the device and the identity that invited it, for that device's first certificate. */
    public CertificateDraft invited(UUID device, Serial inviter) {
        return heldOn(new DeviceAttributes(device, Optional.of(inviter)));
    }

    private CertificateDraft heldOn(DeviceAttributes device) {
        return with(Extension.subjectDirectoryAttributes, false, device.asn1());
    }

    /** Adds alternative names. */
    public CertificateDraft naming(List<AltName> names) {
        return add(names.stream().map(AltName::asn1).toList());
    }

    /** Sets the extended key usages, if there are any. */
    public CertificateDraft forPurposes(List<KeyPurpose> purposes) {

        return purposes.isEmpty()
                ? this
                : with(
                        Extension.extendedKeyUsage,
                        false,
                        new ExtendedKeyUsage(
                                purposes.stream().map(KeyPurpose::asn1).toArray(KeyPurposeId[]::new)));
    }

    /** Sets the certificate policies, if there are any. */
    public CertificateDraft underPolicies(List<CertificatePolicy> policies) {
        return policies.isEmpty()
                ? this
                : with(
                        Extension.certificatePolicies,
                        false,
                        new CertificatePolicies(
                                policies.stream().map(CertificatePolicy::asn1).toArray(PolicyInformation[]::new)));
    }

    /** Says where its status is published. */
    public CertificateDraft checkedAt(URI crl, URI ocsp) {
        var point = new DistributionPoint(new DistributionPointName(new GeneralNames(location(crl))), null, null);
        return with(Extension.cRLDistributionPoints, false, new CRLDistPoint(new DistributionPoint[] {point}))
                .with(
                        Extension.authorityInfoAccess,
                        false,
                        new AuthorityInformationAccess(AccessDescription.id_ad_ocsp, location(ocsp)));
    }

    /** Uses this serial in place of a random one. */
    public CertificateDraft numbered(Serial chosen) {
        // With its sign, a number of 160 bits would take 21 bytes.
        if (chosen.value().signum() == 0 || chosen.value().bitLength() >= Serial.MAX_BITS) {
            throw new ProblemException(
                    ProblemCode.INVALID_SERIAL, "RFC 5280 allows a new serial to be from 1 to 2^159 - 1");
        }
        serial = chosen;
        return this;
    }

    /** Refuses what RFC 5280 forbids, or what these issuers, nearest first, may not certify. A root has none. */
    public CertificateDraft conforming(List<Certificate> issuers) {
        new Conformance(subject, key, notBefore, notAfter, extensions()).requireUnder(issuers);
        return this;
    }

    /** Sets an extension, replacing any of the same type. */
    public CertificateDraft with(ASN1ObjectIdentifier type, boolean critical, ASN1Encodable value) {
        extensions.put(type, new Extension(type, critical, Der.of(value.toASN1Primitive())));
        return this;
    }

    /** Signs as the issuer. The validity is cut short where it would outlive the issuer's. */
    public Certificate sign(Certificate issuer, Signer issuerKey) {
        with(Extension.authorityKeyIdentifier, false, KeyIdentifiers.authority(issuer));
        return sign(issuer.subject(), earlier(notAfter, issuer.notAfter()), issuerKey);
    }

    public Certificate selfSign(Signer ownKey) {
        return sign(subject, notAfter, ownKey);
    }

    private Certificate sign(Name issuer, Instant end, Signer signer) {
        if (issuer.isEmpty() || (subject.isEmpty() && !names().hasOnlyAltNames())) {
            throw new ProblemException(
                    ProblemCode.INVALID_NAME, "a certificate needs a subject, and so does its issuer");
        }
        with(Extension.subjectKeyIdentifier, false, new SubjectKeyIdentifier(KeyIdentifiers.of(key)));
        AlternativeSignatures.announcements(key, signer).forEach((type, value) -> with(type, false, value));
        var tbs = new V3TBSCertificateGenerator();
        tbs.setSerialNumber(new ASN1Integer((serial == null ? Serial.boundTo(signer.publicKey()) : serial).value()));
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
        tbs.setExtensions(extensions());
        return tbs.generateTBSCertificate();
    }

    private Extensions extensions() {
        return new Extensions(extensions.values().toArray(Extension[]::new));
    }

    private CertificateDraft heldBy(UUID userId) {
        return add(List.of(UserIds.name(userId)));
    }

    private CertificateDraft add(List<GeneralName> names) {
        altNames.addAll(names);
        ExtensionValues.requireFewNames("certificate", altNames.size());
        // RFC 5280 makes the extension critical where it stands in for the subject.
        return altNames.isEmpty()
                ? this
                : with(
                        Extension.subjectAlternativeName,
                        subject.isEmpty(),
                        new GeneralNames(altNames.toArray(GeneralName[]::new)));
    }

    private static GeneralName location(URI address) {
        return new GeneralName(GeneralName.uniformResourceIdentifier, address.toASCIIString());
    }

    private static Instant earlier(Instant one, Instant other) {
        return one.isBefore(other) ? one : other;
    }
}
