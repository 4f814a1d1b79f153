package io.pqtrust.pki.x509;

import java.util.Optional;
import java.util.UUID;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1EncodableVector;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.ASN1PrintableString;
import org.bouncycastle.asn1.ASN1Sequence;
import org.bouncycastle.asn1.ASN1Set;
import org.bouncycastle.asn1.DERPrintableString;
import org.bouncycastle.asn1.DERSequence;
import org.bouncycastle.asn1.DERSet;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.asn1.x509.Attribute;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.Extensions;
import org.jspecify.annotations.Nullable;

/**
 * A device's id and its inviter, among the subject's directory attributes, as X.520's serialNumber and dnQualifier. An
 * extension of our own would need an OID under 2.25, and Go cannot parse a certificate that has one.
 */
record DeviceAttributes(UUID id, Optional<Serial> inviter) {
    ASN1Encodable asn1() {
        var attributes = new ASN1EncodableVector();
        attributes.add(attribute(BCStyle.SERIALNUMBER, UserIds.urn(id)));
        inviter.ifPresent(serial -> attributes.add(attribute(BCStyle.DN_QUALIFIER, serial.toString())));
        return new DERSequence(attributes);
    }

    /** Empty unless the attributes are exactly as {@link #asn1} writes them. */
    static Optional<DeviceAttributes> read(@Nullable Extensions extensions) {
        if (!(Extensions.getExtensionParsedValue(extensions, Extension.subjectDirectoryAttributes)
                instanceof ASN1Sequence attributes)) {
            return Optional.empty();
        }
        return text(attributes, 0)
                .flatMap(UserIds::parse)
                .map(id -> new DeviceAttributes(id, text(attributes, 1).flatMap(Serial::tryParse)))
                .filter(read -> read.asn1().equals(attributes));
    }

    private static Attribute attribute(ASN1ObjectIdentifier type, String value) {
        return new Attribute(type, new DERSet(new DERPrintableString(value)));
    }

    private static Optional<String> text(ASN1Sequence attributes, int index) {
        return index < attributes.size()
                        && attributes.getObjectAt(index) instanceof ASN1Sequence attribute
                        && attribute.size() == 2
                        && attribute.getObjectAt(1) instanceof ASN1Set values
                        && values.size() == 1
                        && values.getObjectAt(0) instanceof ASN1PrintableString value
                ? Optional.of(value.getString())
                : Optional.empty();
    }
}
