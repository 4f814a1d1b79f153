package io.pqtrust.pki.cms;

import com.google.protobuf.ByteString;
import io.pqtrust.api.Formats;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.Name;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.Stream;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.ASN1OctetString;
import org.bouncycastle.asn1.ASN1Sequence;
import org.bouncycastle.asn1.ASN1Set;
import org.bouncycastle.asn1.ASN1UTF8String;
import org.bouncycastle.asn1.DEROctetString;
import org.bouncycastle.asn1.DERSequence;
import org.bouncycastle.asn1.DERSet;
import org.bouncycastle.asn1.DERUTF8String;
import org.bouncycastle.asn1.cms.Attribute;
import org.bouncycastle.asn1.cms.AttributeTable;
import org.bouncycastle.asn1.cms.CMSAttributes;
import org.bouncycastle.asn1.cms.CMSObjectIdentifiers;
import org.bouncycastle.asn1.cms.Time;
import org.bouncycastle.asn1.ess.ESSCertIDv2;
import org.bouncycastle.asn1.ess.SigningCertificateV2;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;

/**
 * What the sender of a file signs, as CMS signed attributes.
 *
 * @param recordId the envelope's id as a ledger record: a hash of all of it, and so of each device that it went to
 * @param time the envelope's time
 * @param recipients the users whom the sender means, for a reader who lacks the envelope
 */
public record FileStatement(
        ByteString digest, EnvelopeId envelope, ByteString recordId, Instant time, List<Recipient> recipients) {
    /** A UUID's arc, which needs no registration. */
    private static final ASN1ObjectIdentifier ENVELOPE =
            new ASN1ObjectIdentifier("2.25.290090363291172379014366576648175693705");

    private static final int VERSION = 1;

    public record Recipient(Name subject, UUID userId) {}

    public static FileStatement of(ByteString digest, SealedEnvelope envelope, List<Recipient> recipients) {
        return new FileStatement(digest, envelope.id(), Records.id(envelope.toRecord()), envelope.time(), recipients);
    }

    /** Fails with any runtime exception if an attribute is missing or malformed. */
    static FileStatement parse(ASN1Set attributes) {
        var table = new AttributeTable(attributes);
        ASN1Sequence envelope = ASN1Sequence.getInstance(value(table, ENVELOPE));
        int version = ASN1Integer.getInstance(envelope.getObjectAt(0)).intValueExact();
        if (Formats.isLater(version, VERSION)) {
            throw new ProblemException(
                    ProblemCode.WRONG_KIND_OF_FILE, Formats.later("the signed file", version, VERSION));
        }
        return new FileStatement(
                octets(value(table, CMSAttributes.messageDigest)),
                new EnvelopeId(octets(envelope.getObjectAt(1))),
                octets(envelope.getObjectAt(2)),
                Time.getInstance(value(table, CMSAttributes.signingTime))
                        .getDate()
                        .toInstant(),
                Stream.of(ASN1Sequence.getInstance(envelope.getObjectAt(3)).toArray())
                        .map(ASN1Sequence::getInstance)
                        .map(user -> new Recipient(
                                Name.decode(CmsWriter.der(user.getObjectAt(0).toASN1Primitive())),
                                UUID.fromString(ASN1UTF8String.getInstance(user.getObjectAt(1))
                                        .getString())))
                        .toList());
    }

    /** They name the signer's certificate too, so that no other one for the same key can take its place. */
    DERSet attributes(Certificate signer) {
        ASN1Encodable[] users = recipients.stream()
                .map(user -> sequence(
                        ASN1Sequence.getInstance(user.subject().der()),
                        new DERUTF8String(user.userId().toString())))
                .toArray(ASN1Encodable[]::new);
        return new DERSet(new ASN1Encodable[] {
            attribute(CMSAttributes.contentType, CMSObjectIdentifiers.data),
            attribute(CMSAttributes.messageDigest, new DEROctetString(digest.toByteArray())),
            attribute(CMSAttributes.signingTime, new Time(Date.from(time), Locale.ROOT)),
            attribute(
                    PKCSObjectIdentifiers.id_aa_signingCertificateV2,
                    new SigningCertificateV2(new ESSCertIDv2(signer.hash()))),
            attribute(
                    ENVELOPE,
                    sequence(
                            new ASN1Integer(VERSION),
                            new DEROctetString(envelope.bytes().toByteArray()),
                            new DEROctetString(recordId.toByteArray()),
                            sequence(users)))
        });
    }

    private static Attribute attribute(ASN1ObjectIdentifier type, ASN1Encodable value) {
        return new Attribute(type, new DERSet(value));
    }

    private static ASN1Encodable sequence(ASN1Encodable... fields) {
        return new DERSequence(fields);
    }

    private static ASN1Encodable value(AttributeTable table, ASN1ObjectIdentifier type) {
        return table.get(type).getAttrValues().getObjectAt(0);
    }

    private static ByteString octets(ASN1Encodable value) {
        return ByteString.copyFrom(ASN1OctetString.getInstance(value).getOctets());
    }
}
