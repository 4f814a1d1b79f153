package io.pqtrust.pki.x509;

import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.Extensions;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.jspecify.annotations.Nullable;

/** Holds what a certificate states, or a request asks for, to the limits that {@link Certificate} names. */
final class ExtensionLimits {
    private ExtensionLimits() {}

    static @Nullable Extensions checked(String what, @Nullable Extensions extensions) {
        if (extensions != null && extensions.getExtensionOIDs().length > Certificate.MAX_EXTENSIONS) {
            throw Der.malformed(what, "has more than " + Certificate.MAX_EXTENSIONS + " extensions");
        }
        GeneralNames names = GeneralNames.fromExtensions(extensions, Extension.subjectAlternativeName);
        requireFewNames(what, names == null ? 0 : names.getNames().length);
        return extensions;
    }

    static void requireFewNames(String what, int count) {
        if (count > Certificate.MAX_ALT_NAMES) {
            throw Der.malformed(what, "has more than " + Certificate.MAX_ALT_NAMES + " alternative names");
        }
    }
}
