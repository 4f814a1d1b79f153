package io.pqtrust.pki.x509;

import io.pqtrust.api.Arguments;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.crypto.Signer;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.ASN1OctetString;
import org.bouncycastle.asn1.ASN1Sequence;
import org.bouncycastle.asn1.DERBitString;
import org.bouncycastle.asn1.nist.NISTObjectIdentifiers;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.Extensions;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.asn1.x509.TBSCertificate;
import org.jspecify.annotations.Nullable;

/** An X.509 certificate for a key of a catalogued algorithm. All of it is read and checked at once. */
public final class Certificate {
    public static final int MAX_EXTENSIONS = 64;
    public static final int MAX_ALT_NAMES = 1000;

    /** The longest serial that is read from a file, and the longest number of a CRL. RFC 5280 allows each 20 bytes. */
    public static final int MAX_NUMBER_BYTES = 64;

    /** RFC 9763's extension, by which a KEM certificate names its identity certificate. */
    static final ASN1ObjectIdentifier RELATED_CERTIFICATE = new ASN1ObjectIdentifier("1.3.6.1.5.5.7.1.36");

    private static final Set<ASN1ObjectIdentifier> UNDERSTOOD =
            Set.of(Extension.basicConstraints, Extension.keyUsage, Extension.subjectAlternativeName);

    private final byte[] der;
    private final org.bouncycastle.asn1.x509.Certificate structure;
    private final BigInteger serialNumber;
    private final Name subject;
    private final Name issuer;
    private final PublicKey publicKey;
    private final Instant notBefore;
    private final Instant notAfter;
    private final @Nullable BasicConstraints constraints;
    private final @Nullable KeyUsage usage;
    private final @Nullable UUID userId;
    private final @Nullable DeviceAttributes device;
    private final @Nullable String identityHash;

    /** A CA's certificate is checked for every certificate below it, so the answer is kept. */
    private volatile @Nullable PublicKey knownSigner;

    /** Likewise, it is part of every chain that is handed out. */
    private volatile @Nullable String pem;

    private volatile byte @Nullable [] hash;
    private volatile @Nullable List<AltName> altNames;

    private Certificate(
            byte[] der,
            org.bouncycastle.asn1.x509.Certificate structure,
            Name subject,
            Name issuer,
            PublicKey publicKey) {
        this.der = der;
        this.structure = structure;
        this.subject = subject;
        this.issuer = issuer;
        this.publicKey = publicKey;
        ExtensionValues.checked("certificate", extensions());
        serialNumber = Serial.bounded("certificate's serial", structure.getSerialNumber());
        notBefore = Times.read(Der.of(structure.getStartDate()));
        notAfter = Times.read(Der.of(structure.getEndDate()));
        constraints = BasicConstraints.fromExtensions(extensions());
        usage = KeyUsage.fromExtensions(extensions());
        userId = UserIds.read(extensions());
        device = userId == null ? null : DeviceAttributes.read(extensions()).orElse(null);
        identityHash = readIdentityHash(extensions());
    }

    /** Reads exactly one DER certificate. {@code PkiFile} reads what people have in files. */
    public static Certificate decode(byte[] der) {
        Arguments.required(der, "der");
        Certificate certificate = decodeWithAnySerial(der);
        certificate.serial();
        return certificate;
    }

    /**
     * RFC 5280 forbids negative and overlong serials, yet asks verifiers to tolerate them. No ledger record may have
     * one.
     */
    public static Certificate decodeWithAnySerial(byte[] der) {
        Arguments.required(der, "der");
        return Der.decoding("certificate", der.clone(), Certificate::read);
    }

    /** Signs a body made from these names and this key, which were checked when they were read and need no parsing. */
    static Certificate sign(TBSCertificate body, Name subject, Name issuer, PublicKey key, Signer signer) {
        byte[] signed = Der.of(body);
        byte[] signature = signer.sign(signed);
        byte[] der = Signatures.frame(signed, body.getSignature(), signature);
        var structure =
                new org.bouncycastle.asn1.x509.Certificate(body, body.getSignature(), new DERBitString(signature));
        return Der.decoding("certificate", der, bounded -> new Certificate(bounded, structure, subject, issuer, key));
    }

    private static Certificate read(byte[] der) {
        var structure = org.bouncycastle.asn1.x509.Certificate.getInstance(der);
        if (!Arrays.equals(der, Der.of(structure))) {
            throw Der.malformed("certificate", "is not encoded as DER");
        }
        return new Certificate(
                der,
                structure,
                Name.of(structure.getSubject()),
                Name.of(structure.getIssuer()),
                AlternativeSignatures.key(
                        structure.getSubjectPublicKeyInfo(),
                        Extensions.getExtensionParsedValue(
                                structure.getTBSCertificate().getExtensions(), Extension.subjectAltPublicKeyInfo)));
    }

    public byte[] der() {
        return der.clone();
    }

    public String pem() {
        String text = pem;
        if (text == null) {
            text = Pem.encode("CERTIFICATE", der);
            pem = isCa() ? text : null;
        }
        return text;
    }

    /** SHA-256 of the encoding. */
    public byte[] hash() {
        byte[] known = hash;
        if (known == null) {
            known = Sha256.of(der);
            hash = known;
        }
        return known.clone();
    }

    /** Refuses a negative or overlong serial, which only a certificate from {@link #decodeWithAnySerial} can have. */
    public Serial serial() {
        return new Serial(serialNumber);
    }

    /** The serial in hex, however odd it is. */
    public String serialText() {
        String hex = serialNumber.abs().toString(16);
        return (serialNumber.signum() < 0 ? "-" : "") + (hex.length() % 2 == 0 ? hex : "0" + hex);
    }

    BigInteger serialNumber() {
        return serialNumber;
    }

    public Name subject() {
        return subject;
    }

    public Name issuer() {
        return issuer;
    }

    public PublicKey publicKey() {
        return publicKey;
    }

    public Instant notBefore() {
        return notBefore;
    }

    public Instant notAfter() {
        return notAfter;
    }

    /** The time from its start to its end. */
    public Duration validity() {
        return Duration.between(notBefore(), notAfter());
    }

    public boolean isCa() {
        return constraints != null && constraints.isCA();
    }

    /** How many CAs may stand between this one and an end entity. */
    public int pathLength() {
        BigInteger limit = constraints == null ? null : constraints.getPathLenConstraint();
        return limit == null || limit.bitLength() >= Integer.SIZE ? Integer.MAX_VALUE : limit.intValue();
    }

    /** Whether it names itself as its issuer. */
    public boolean isSelfIssued() {
        return issuer.isSameAs(subject);
    }

    /**
     * Checks the signature too: a KEM certificate that its holder's identity signed also has equal subject and issuer.
     */
    public boolean isSelfSigned() {
        return isSelfIssued() && Bundle.signed(this, this);
    }

    /** The stable id of the user who holds it. */
    public Optional<UUID> userId() {
        return Optional.ofNullable(userId);
    }

    /** The stable id of the user's device that holds it, if another device invited that one. The first has none. */
    public Optional<UUID> deviceId() {
        return Optional.ofNullable(device).map(DeviceAttributes::id);
    }

    /** On an invited device's first certificate, the serial of the identity that invited it. */
    public Optional<Serial> inviter() {
        return Optional.ofNullable(device).flatMap(DeviceAttributes::inviter);
    }

    /** Whether this is a user's identity certificate. */
    public boolean isIdentity() {
        return userId != null
                && identityHash == null
                && publicKey.algorithm().kind() == Algorithm.Kind.SIGNATURE
                && allows(Usage.DIGITAL_SIGNATURE);
    }

    /** Whether this is a user's KEM certificate, which is valid only while its identity certificate is. */
    public boolean isBound() {
        return identityHash != null;
    }

    /** Whether this carries that identity certificate's hash, user id, device id and subject. */
    public boolean isBoundTo(Certificate identity) {
        return identity.isIdentity()
                && HexFormat.of().formatHex(identity.hash()).equals(identityHash)
                && Objects.equals(userId, identity.userId)
                && deviceId().equals(identity.deviceId())
                && subject.equals(identity.subject);
    }

    /** A certificate without the key usage extension allows every use. */
    public boolean allows(Usage wanted) {
        return usage == null || usage.hasUsages(wanted.bit);
    }

    public void requireUsage(Usage wanted) {
        if (!allows(wanted)) {
            throw new ProblemException(ProblemCode.WRONG_KEY_USAGE, this + " may not " + wanted.verb);
        }
    }

    public void requireValidAt(Instant time) {
        if (time.isBefore(notBefore)) {
            throw new ProblemException(
                    ProblemCode.CERTIFICATE_NOT_YET_VALID, this + " is not valid before " + notBefore);
        }
        if (time.truncatedTo(ChronoUnit.SECONDS).isAfter(notAfter)) {
            throw new ProblemException(
                    ProblemCode.CERTIFICATE_EXPIRED, this + " expired at " + notAfter + "; enroll again");
        }
    }

    public boolean isSignedBy(PublicKey key) {
        if (key.equals(knownSigner)) {
            return true;
        }
        TBSCertificate body = structure.getTBSCertificate();
        boolean signed = signatureAlgorithm().equals(body.getSignature())
                && Signatures.verify(key.primary(), signatureAlgorithm(), body, structure.getSignature())
                && AlternativeSignatures.verify(key, this::extension, () -> AlternativeSignatures.covered(body));
        if (signed) {
            knownSigner = key;
        }
        return signed;
    }

    /** The critical extensions that path validation does not enforce, any of which makes the certificate unusable. */
    List<ASN1ObjectIdentifier> unknownCriticalExtensions() {
        Extensions all = extensions();
        return all == null
                ? List.of()
                : Arrays.stream(all.getCriticalExtensionOIDs())
                        .filter(oid -> !UNDERSTOOD.contains(oid))
                        .toList();
    }

    AlgorithmIdentifier signatureAlgorithm() {
        return structure.getSignatureAlgorithm();
    }

    @Nullable
    Extensions extensions() {
        return structure.getTBSCertificate().getExtensions();
    }

    private @Nullable ASN1Encodable extension(ASN1ObjectIdentifier type) {
        return Extensions.getExtensionParsedValue(extensions(), type);
    }

    private static @Nullable String readIdentityHash(@Nullable Extensions extensions) {
        ASN1Sequence related =
                ASN1Sequence.getInstance(Extensions.getExtensionParsedValue(extensions, RELATED_CERTIFICATE));
        if (related == null) {
            return null;
        }
        AlgorithmIdentifier hash = AlgorithmIdentifier.getInstance(related.getObjectAt(0));
        return hash.getAlgorithm().equals(NISTObjectIdentifiers.id_sha256)
                ? HexFormat.of()
                        .formatHex(ASN1OctetString.getInstance(related.getObjectAt(1))
                                .getOctets())
                : null;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Certificate that && Arrays.equals(der, that.der);
    }

    @Override
    public int hashCode() {
        return serialNumber.hashCode();
    }

    @Override
    public String toString() {
        return "certificate " + serialText();
    }

    /** The hosts, addresses, mailboxes and URIs that it names, beyond those in its subject. */
    public List<AltName> altNames() {
        List<AltName> known = altNames;
        if (known == null) {
            known = AltName.in(extensions()).stream()
                    .filter(name -> !subject.mailboxes().contains(name))
                    .toList();
            altNames = known;
        }
        return known;
    }

    /** Whether this is a user's identity that signs its own KEM certificates. */
    public boolean isDelegated() {
        return userId != null && isCa();
    }

    /** The URIs of its CRL distribution points. */
    public List<String> crlAddresses() {
        return Der.reading(
                "certificate",
                () -> CrlScope.pointsOf(this).stream()
                        .flatMap(point -> Stream.ofNullable(point.getDistributionPoint()))
                        .flatMap(point -> CrlScope.names(point, issuer).stream())
                        .filter(name -> name.getTagNo() == GeneralName.uniformResourceIdentifier)
                        .map(name -> name.getName().toString())
                        .toList());
    }

    /** Its extended key usages. */
    public List<KeyPurpose> purposes() {
        return Der.reading("certificate", () -> ExtensionValues.purposes(extensions()));
    }
}
