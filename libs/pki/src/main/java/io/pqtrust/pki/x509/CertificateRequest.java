package io.pqtrust.pki.x509;

import com.google.protobuf.ByteString;
import io.pqtrust.api.Arguments;
import io.pqtrust.api.Printable;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.Signer;
import io.pqtrust.crypto.Transcript;
import io.pqtrust.pki.Problems;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.ASN1Sequence;
import org.bouncycastle.asn1.ASN1Set;
import org.bouncycastle.asn1.DERBitString;
import org.bouncycastle.asn1.DERSequence;
import org.bouncycastle.asn1.DERSet;
import org.bouncycastle.asn1.cms.IssuerAndSerialNumber;
import org.bouncycastle.asn1.pkcs.Attribute;
import org.bouncycastle.asn1.pkcs.CertificationRequest;
import org.bouncycastle.asn1.pkcs.CertificationRequestInfo;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.Extensions;
import org.bouncycastle.asn1.x509.ExtensionsGenerator;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.asn1.x509.OtherName;
import org.jspecify.annotations.Nullable;

/**
 * A PKCS#10 request. A signing key signs its own. A KEM key cannot, so its request is signed by the user's identity key
 * and names that key's certificate in a statement of possession (RFC 9883).
 */
public final class CertificateRequest {
    private static final ASN1ObjectIdentifier STATEMENT_OF_POSSESSION =
            new ASN1ObjectIdentifier("1.3.6.1.4.1.22112.2.1");

    /** PKCS #9's attribute for requested extensions, and the older one that Windows still writes. */
    private static final Set<ASN1ObjectIdentifier> EXTENSION_REQUESTS = Set.of(
            PKCSObjectIdentifiers.pkcs_9_at_extensionRequest, new ASN1ObjectIdentifier("1.3.6.1.4.1.311.2.1.14"));

    /** What certreq makes of each line under {@code [RequestAttributes]}. */
    private static final ASN1ObjectIdentifier WINDOWS_NAME_VALUE_PAIR =
            new ASN1ObjectIdentifier("1.3.6.1.4.1.311.13.2.1");

    private final byte[] der;
    private final CertificationRequest structure;
    private final Name subject;
    private final PublicKey publicKey;
    private final @Nullable Possessor possessor;

    /** The certificate whose key signed a KEM key's request. */
    public record Possessor(Name issuer, Serial serial) {}

    private CertificateRequest(byte[] der) {
        this.der = der;
        structure = CertificationRequest.getInstance(der);
        CertificationRequestInfo info = structure.getCertificationRequestInfo();
        subject = Name.of(info.getSubject());
        publicKey =
                AlternativeSignatures.key(info.getSubjectPublicKeyInfo(), attribute(Extension.subjectAltPublicKeyInfo));
        possessor = readPossessor(attribute(STATEMENT_OF_POSSESSION));
    }

    /** Reads exactly one DER request, without checking its signature. */
    public static CertificateRequest decode(byte[] der) {
        Arguments.required(der, "der");
        return Der.decoding("request", der.clone(), CertificateRequest::new);
    }

    public static CertificateRequest create(Name subject, Signer key) {
        Arguments.required(subject, "subject");
        Arguments.required(key, "key");
        return sign(subject, key.publicKey(), Map.of(), key);
    }

    /** Asks another CA for the extensions that an issuer needs, should that CA copy them. */
    public static CertificateRequest createForAuthority(Name subject, Signer key) {
        var wanted = new Extensions(new Extension[] {
            new Extension(Extension.basicConstraints, true, Der.of(new BasicConstraints(true))),
            new Extension(
                    Extension.keyUsage,
                    true,
                    Der.of(new KeyUsage(KeyUsage.digitalSignature | KeyUsage.keyCertSign | KeyUsage.cRLSign)))
        });
        return sign(subject, key.publicKey(), Map.of(PKCSObjectIdentifiers.pkcs_9_at_extensionRequest, wanted), key);
    }

    public static CertificateRequest createForKem(PublicKey kemKey, Certificate identity, Signer identityKey) {
        var statement = new DERSequence(new IssuerAndSerialNumber(
                identity.issuer().asn1(), identity.serial().value()));
        return sign(identity.subject(), kemKey, Map.of(STATEMENT_OF_POSSESSION, statement), identityKey);
    }

    private static CertificateRequest sign(
            Name subject, PublicKey key, Map<ASN1ObjectIdentifier, ASN1Encodable> stated, Signer signer) {
        Map<ASN1ObjectIdentifier, ASN1Encodable> attributes = new HashMap<>(stated);
        attributes.putAll(AlternativeSignatures.announcements(key, signer));
        signer.alternative()
                .ifPresent(alternative -> attributes.put(
                        Extension.altSignatureValue,
                        new DERBitString(alternative.sign(Der.of(info(subject, key, attributes))))));
        return decode(Signatures.sign(info(subject, key, attributes), signer.primary()));
    }

    private static CertificationRequestInfo info(
            Name subject, PublicKey key, Map<ASN1ObjectIdentifier, ASN1Encodable> attributes) {
        ASN1Encodable[] set = attributes.entrySet().stream()
                .map(entry -> new Attribute(entry.getKey(), new DERSet(entry.getValue())))
                .toArray(ASN1Encodable[]::new);
        return new CertificationRequestInfo(subject.asn1(), key.primary().info(), new DERSet(set));
    }

    public byte[] der() {
        return der.clone();
    }

    public String pem() {
        return Pem.encode("CERTIFICATE REQUEST", der);
    }

    public Name subject() {
        return subject;
    }

    public PublicKey publicKey() {
        return publicKey;
    }

    public Optional<Possessor> possessor() {
        return Optional.ofNullable(possessor);
    }

    public void requireSignedBy(PublicKey key) {
        CertificationRequestInfo info = structure.getCertificationRequestInfo();
        // Some tools sign their attributes unsorted, which is not what encoding them again gives.
        if (!(Signatures.verify(key.primary(), signatureAlgorithm(), info, structure.getSignature())
                        || Signatures.verify(
                                key.primary(), signatureAlgorithm(), infoAsSent(), structure.getSignature()))
                || !AlternativeSignatures.verify(key, this::attribute, () -> AlternativeSignatures.covered(info))) {
            throw new ProblemException(ProblemCode.BAD_SIGNATURE, "the request's signature does not verify");
        }
    }

    private byte[] infoAsSent() {
        return Der.reading(
                "request",
                () -> Der.children(ByteString.copyFrom(der))
                        .findFirst()
                        .orElseThrow()
                        .toByteArray());
    }

    /** RFC 9883 has a CA refuse a KEM key's request for a name that it cannot tell is the signer's. */
    public void requireNamesOnly(Certificate identity) {
        List<GeneralName> asked = Der.reading("request", this::requestedNames);
        if (!subject.matches(identity.subject())) {
            throw new ProblemException(
                    ProblemCode.POLICY_VIOLATION,
                    "the request is for " + subject + ", but its signer is " + identity.subject());
        }
        if (!ExtensionValues.altNames(identity.extensions()).containsAll(asked)) {
            throw new ProblemException(
                    ProblemCode.POLICY_VIOLATION,
                    "the request has an alternative name that its signer's " + identity + " lacks");
        }
    }

    /** What the holder of a KEM key answers to its challenge: never the secret, which would make the holder an oracle. */
    public byte[] challengeAnswer(Secret decapsulated, byte[] ciphertext) {
        return decapsulated
                .derive(Transcript.of("kem possession").add(1).add(ciphertext))
                .mac(der);
    }

    private @Nullable ASN1Encodable attribute(ASN1ObjectIdentifier type) {
        return values(Set.of(type)).findFirst().orElse(null);
    }

    private Stream<ASN1Encodable> values(Set<ASN1ObjectIdentifier> types) {
        ASN1Set attributes = structure.getCertificationRequestInfo().getAttributes();
        if (attributes == null || attributes.size() == 0) {
            return Stream.empty();
        }
        return Arrays.stream(attributes.toArray())
                .map(Attribute::getInstance)
                .filter(attribute -> types.contains(attribute.getAttrType()))
                .flatMap(attribute -> Arrays.stream(attribute.getAttributeValues()));
    }

    private static @Nullable Possessor readPossessor(@Nullable ASN1Encodable statement) {
        if (statement == null) {
            return null;
        }
        IssuerAndSerialNumber signer = IssuerAndSerialNumber.getInstance(
                ASN1Sequence.getInstance(statement).getObjectAt(0));
        return new Possessor(
                Name.of(signer.getName()), new Serial(signer.getSerialNumber().getValue()));
    }

    /**
     * Every alternative name that it asks for. It refuses one that is malformed, or of a kind that cannot be certified.
     *
     * @param holder the user whose id the request may repeat, as one does that was made from that user's certificate
     */
    public List<AltName> allAltNames(Optional<UUID> holder) {
        return Der.reading(
                "request",
                () -> requestedNames().stream()
                        .filter(name -> holder.isEmpty() || !UserIds.read(name).equals(holder))
                        .map(CertificateRequest::altName)
                        .distinct()
                        .toList());
    }

    /** The names that it asks for and that are not among these, in words. They need not be well-formed. */
    public List<String> altNamesBeyond(List<AltName> granted) {
        return Der.reading(
                "request",
                () -> Stream.concat(
                                ExtensionValues.altNames(requestedExtensions()).stream()
                                        .filter(name -> Problems.refusal(() -> altName(name))
                                                        .isPresent()
                                                || !granted.contains(altName(name)))
                                        .map(CertificateRequest::describe),
                                windowsNames())
                        .map(Printable::of)
                        .distinct()
                        .toList());
    }

    /** Whether it asks for this extended key usage. */
    public boolean asksFor(KeyPurpose purpose) {
        return Der.reading(
                "request", () -> ExtensionValues.purposes(requestedExtensions()).contains(purpose));
    }

    private List<GeneralName> requestedNames() {
        windowsNames().findFirst().ifPresent(names -> {
            throw new ProblemException(
                    ProblemCode.INVALID_NAME,
                    "the request asks for " + Printable.of(names)
                            + " in a Windows request attribute; put the names in its subjectAltName extension, or give the alternative names beside the request");
        });
        return ExtensionValues.altNames(requestedExtensions());
    }

    private Stream<String> windowsNames() {
        return values(Set.of(WINDOWS_NAME_VALUE_PAIR))
                .map(ASN1Sequence::getInstance)
                .filter(pair -> pair.getObjectAt(0).toString().equalsIgnoreCase("SAN"))
                .map(pair -> pair.getObjectAt(1).toString());
    }

    private static AltName altName(GeneralName name) {
        if (AltName.Kind.of(name).isEmpty()) {
            throw new ProblemException(
                    ProblemCode.INVALID_NAME,
                    "the request asks for " + Printable.of(describe(name))
                            + ", and only DNS, IP, email, URI and well-formed UPN names can be certified; leave it out, or give the alternative names beside the request");
        }
        return AltName.requested(X509Details.text(name));
    }

    private static String describe(GeneralName name) {
        String text = X509Details.text(name);
        return switch (name.getTagNo()) {
            case GeneralName.directoryName -> "dirName:" + text;
            case GeneralName.registeredID -> "RID:" + name.getName();
            case GeneralName.otherName ->
                text.startsWith("other:")
                        ? "otherName:" + OtherName.getInstance(name.getName()).getTypeID()
                        : text;
            default -> text;
        };
    }

    AlgorithmIdentifier signatureAlgorithm() {
        return structure.getSignatureAlgorithm();
    }

    /** Bouncy Castle's reader refuses an alternative signature with no alternative key, which a KEM key's request has. */
    @Nullable
    Extensions requestedExtensions() {
        var merged = new ExtensionsGenerator();
        List<ASN1Encodable> names = new ArrayList<>();
        for (ASN1Encodable wanted : values(EXTENSION_REQUESTS).toList()) {
            for (ASN1Encodable entry : ASN1Sequence.getInstance(wanted)) {
                Extension extension = Extension.getInstance(entry);
                if (extension.getExtnId().equals(Extension.subjectAlternativeName)) {
                    ASN1Sequence.getInstance(extension.getParsedValue()).forEach(names::add);
                } else if (!merged.hasExtension(extension.getExtnId())) {
                    merged.addExtension(extension);
                }
            }
        }
        if (!names.isEmpty()) {
            merged.addExtension(
                    Extension.subjectAlternativeName,
                    false,
                    Der.of(new DERSequence(names.toArray(ASN1Encodable[]::new))));
        }
        return merged.isEmpty() ? null : ExtensionValues.checked("request", merged.generate());
    }
}
