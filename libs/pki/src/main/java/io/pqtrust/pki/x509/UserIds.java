package io.pqtrust.pki.x509;

import java.util.Optional;
import java.util.UUID;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.ASN1Sequence;
import org.bouncycastle.asn1.ASN1UTF8String;
import org.bouncycastle.asn1.DERSequence;
import org.bouncycastle.asn1.DERUTF8String;
import org.bouncycastle.asn1.x509.Extensions;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.OtherName;
import org.jspecify.annotations.Nullable;

/** Carries a user's id as RFC 4043's permanent identifier. As a URI name it would trip linters that demand a host. */
final class UserIds {
    private static final ASN1ObjectIdentifier PERMANENT_IDENTIFIER = new ASN1ObjectIdentifier("1.3.6.1.5.5.7.8.3");
    private static final String PREFIX = "urn:uuid:";

    private UserIds() {}

    static GeneralName name(UUID id) {
        return new GeneralName(
                GeneralName.otherName,
                new OtherName(PERMANENT_IDENTIFIER, new DERSequence(new DERUTF8String(urn(id)))));
    }

    static @Nullable UUID read(@Nullable Extensions extensions) {
        for (GeneralName name : ExtensionValues.altNames(extensions)) {
            Optional<UUID> id = read(name);
            if (id.isPresent()) {
                return id.get();
            }
        }
        return null;
    }

    /** Empty for any other name, and for another CA's kind of identifier. */
    static Optional<UUID> read(GeneralName name) {
        if (name.getTagNo() != GeneralName.otherName) {
            return Optional.empty();
        }
        OtherName other = OtherName.getInstance(name.getName());
        return other.getTypeID().equals(PERMANENT_IDENTIFIER)
                        && other.getValue() instanceof ASN1Sequence fields
                        && fields.size() == 1
                        && fields.getObjectAt(0) instanceof ASN1UTF8String value
                ? parse(value.getString())
                : Optional.empty();
    }

    static String urn(UUID id) {
        return PREFIX + id;
    }

    /** Only the spelling that {@link #urn} writes. */
    static Optional<UUID> parse(String text) {
        try {
            return text.startsWith(PREFIX)
                    ? Optional.of(UUID.fromString(text.substring(PREFIX.length())))
                            .filter(id -> text.equals(urn(id)))
                    : Optional.empty();
        } catch (IllegalArgumentException notUuid) {
            return Optional.empty();
        }
    }
}
