package io.pqtrust.pki.x509;

import java.util.Arrays;
import java.util.List;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.Extensions;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.jspecify.annotations.Nullable;

/** Reads the extensions of a certificate, a draft or a request, any of which may have none. */
final class ExtensionValues {
    private ExtensionValues() {}

    static List<GeneralName> altNames(@Nullable Extensions extensions) {
        GeneralNames names = GeneralNames.fromExtensions(extensions, Extension.subjectAlternativeName);
        return names == null ? List.of() : List.of(names.getNames());
    }

    static List<KeyPurpose> purposes(@Nullable Extensions extensions) {
        ExtendedKeyUsage usage = ExtendedKeyUsage.fromExtensions(extensions);
        return usage == null
                ? List.of()
                : Arrays.stream(usage.getUsages())
                        .map(id -> new KeyPurpose(id.getId()))
                        .toList();
    }

    static boolean isCa(@Nullable Extensions extensions) {
        BasicConstraints constraints = BasicConstraints.fromExtensions(extensions);
        return constraints != null && constraints.isCA();
    }

    /** Holds them to the limits that {@link Certificate} names. */
    static @Nullable Extensions checked(String what, @Nullable Extensions extensions) {
        if (extensions != null && extensions.getExtensionOIDs().length > Certificate.MAX_EXTENSIONS) {
            throw Der.malformed(what, "has more than " + Certificate.MAX_EXTENSIONS + " extensions");
        }
        requireFewNames(what, altNames(extensions).size());
        return extensions;
    }

    static void requireFewNames(String what, int count) {
        if (count > Certificate.MAX_ALT_NAMES) {
            throw Der.malformed(what, "has more than " + Certificate.MAX_ALT_NAMES + " alternative names");
        }
    }
}
