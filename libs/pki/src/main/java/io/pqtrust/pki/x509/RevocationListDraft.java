package io.pqtrust.pki.x509;

import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.crypto.Signer;
import java.io.ByteArrayOutputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.ASN1Object;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.BERTags;
import org.bouncycastle.asn1.DERBitString;
import org.bouncycastle.asn1.DERTaggedObject;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.CRLReason;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.Extensions;

/** A complete CRL that is not signed yet. Entries are encoded as they come, so a long list takes little memory. */
public final class RevocationListDraft {
    private static final int SEQUENCE = BERTags.CONSTRUCTED | BERTags.SEQUENCE;

    private final ByteArrayOutputStream entries = new ByteArrayOutputStream();
    private final Map<RevocationReason, byte[]> reasons = new EnumMap<>(RevocationReason.class);

    public void add(Serial serial, Instant time, RevocationReason reason) {
        entries.writeBytes(Der.tagged(
                SEQUENCE,
                Der.tagged(BERTags.INTEGER, serial.value().toByteArray()),
                Times.encoded(time),
                reasons.computeIfAbsent(reason, RevocationListDraft::entryExtensions)));
    }

    /** Returns the DER. */
    public byte[] sign(Certificate issuer, Signer key, long number, Instant thisUpdate, Instant nextUpdate) {
        List<Extension> extensions = new ArrayList<>(List.of(
                extension(Extension.authorityKeyIdentifier, KeyIdentifiers.authority(issuer)),
                extension(Extension.cRLNumber, new ASN1Integer(number))));
        byte[] dated = org.bouncycastle.util.Arrays.concatenate(
                issuer.subject().der(), Times.encoded(thisUpdate), Times.encoded(nextUpdate));
        key.alternative().ifPresent(alternative -> {
            extensions.add(extension(Extension.altSignatureAlgorithm, alternative.signatureIdentifier()));
            extensions.add(extension(
                    Extension.altSignatureValue,
                    new DERBitString(alternative.sign(body(new byte[0], dated, extensions)))));
        });
        AlgorithmIdentifier algorithm = key.primary().signatureIdentifier();
        byte[] body = body(Der.of(algorithm), dated, extensions);
        return Signatures.frame(body, algorithm, key.primary().sign(body));
    }

    private byte[] body(byte[] algorithm, byte[] dated, List<Extension> extensions) {
        return Der.tagged(
                SEQUENCE,
                Der.of(new ASN1Integer(1)),
                algorithm,
                dated,
                entries.size() == 0 ? new byte[0] : Der.tagged(SEQUENCE, entries.toByteArray()),
                Der.of(new DERTaggedObject(true, 0, new Extensions(extensions.toArray(Extension[]::new)))));
    }

    /** RFC 5280 would rather have no reason than the reason "unspecified". */
    private static byte[] entryExtensions(RevocationReason reason) {
        return reason == RevocationReason.REVOCATION_REASON_UNSPECIFIED
                ? new byte[0]
                : Der.of(new Extensions(extension(Extension.reasonCode, CRLReason.lookup(reason.getNumber()))));
    }

    private static Extension extension(ASN1ObjectIdentifier type, ASN1Object value) {
        return new Extension(type, false, Der.of(value));
    }
}
