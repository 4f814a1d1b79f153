package io.pqtrust.pki.x509;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.Signer;
import io.pqtrust.crypto.Transcript;
import java.util.Optional;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.ASN1Sequence;
import org.bouncycastle.asn1.DERSequence;
import org.bouncycastle.asn1.DERSet;
import org.bouncycastle.asn1.cms.IssuerAndSerialNumber;
import org.bouncycastle.asn1.pkcs.Attribute;
import org.bouncycastle.asn1.pkcs.CertificationRequest;
import org.bouncycastle.asn1.pkcs.CertificationRequestInfo;
import org.jspecify.annotations.Nullable;

/**
 * A PKCS#10 request. A signing key signs its own. A KEM key cannot, so its request is signed by the user's identity key
 * and names that key's certificate in a statement of possession (RFC 9883).
 */
public final class CertificateRequest {
    private static final ASN1ObjectIdentifier STATEMENT_OF_POSSESSION =
            new ASN1ObjectIdentifier("1.3.6.1.4.1.22112.2.1");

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
        publicKey = PublicKey.of(info.getSubjectPublicKeyInfo());
        possessor = readPossessor(info);
    }

    /** Reads exactly one DER request, without checking its signature. */
    public static CertificateRequest decode(byte[] der) {
        return Der.reading("request", () -> new CertificateRequest(der.clone()));
    }

    public static CertificateRequest create(Name subject, Signer key) {
        return decode(Signatures.sign(
                new CertificationRequestInfo(subject.asn1(), key.publicKey().info(), new DERSet()), key));
    }

    public static CertificateRequest createForKem(PublicKey kemKey, Certificate identity, Signer identityKey) {
        var statement = new DERSequence(new IssuerAndSerialNumber(
                identity.issuer().asn1(), identity.serial().value()));
        var attributes = new DERSet(new Attribute(STATEMENT_OF_POSSESSION, new DERSet(statement)));
        return decode(Signatures.sign(
                new CertificationRequestInfo(identity.subject().asn1(), kemKey.info(), attributes), identityKey));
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
        if (!Signatures.verify(
                key,
                structure.getSignatureAlgorithm(),
                structure.getCertificationRequestInfo(),
                structure.getSignature())) {
            throw new ProblemException(ProblemCode.BAD_SIGNATURE, "the request's signature does not verify");
        }
    }

    /** What the holder of a KEM key answers to its challenge: never the secret, which would make the holder an oracle. */
    public byte[] challengeAnswer(Secret decapsulated, byte[] ciphertext) {
        return decapsulated
                .derive(Transcript.of("kem possession").add(1).add(ciphertext))
                .mac(der);
    }

    private static @Nullable Possessor readPossessor(CertificationRequestInfo info) {
        if (info.getAttributes() == null) {
            return null;
        }
        for (ASN1Encodable item : info.getAttributes()) {
            Attribute attribute = Attribute.getInstance(item);
            if (attribute.getAttrType().equals(STATEMENT_OF_POSSESSION)) {
                ASN1Sequence statement =
                        ASN1Sequence.getInstance(attribute.getAttrValues().getObjectAt(0));
                IssuerAndSerialNumber signer = IssuerAndSerialNumber.getInstance(statement.getObjectAt(0));
                return new Possessor(
                        Name.of(signer.getName()),
                        new Serial(signer.getSerialNumber().getValue()));
            }
        }
        return null;
    }
}
