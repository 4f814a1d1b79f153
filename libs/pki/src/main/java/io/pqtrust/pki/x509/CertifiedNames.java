package io.pqtrust.pki.x509;

import io.pqtrust.api.Printable;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.pki.Problems;
import java.util.Optional;
import java.util.stream.Stream;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extensions;
import org.jspecify.annotations.Nullable;

/** Every name that a certificate vouches for, or that a draft will. */
public final class CertifiedNames {
    private final Name subject;
    private final PublicKey key;
    private final @Nullable Extensions extensions;

    CertifiedNames(Name subject, PublicKey key, @Nullable Extensions extensions) {
        this.subject = subject;
        this.key = key;
        this.extensions = extensions;
    }

    public static CertifiedNames of(Certificate certificate) {
        return new CertifiedNames(certificate.subject(), certificate.publicKey(), certificate.extensions());
    }

    public Name subject() {
        return subject;
    }

    /** Whether it has no subject but has alternative names, and is neither a user's nor a CA's. */
    public boolean hasOnlyAltNames() {

        return subject.isEmpty()
                && !ExtensionValues.altNames(extensions).isEmpty()
                && UserIds.read(extensions) == null
                && !ExtensionValues.isCa(extensions);
    }

    /**
     * The first alternative name, or address in the subject, that no pattern of its kind permits. A malformed name and a
     * kind that has no patterns are refused, since other verifiers may believe them. A user id is always permitted.
     */
    public Optional<String> firstAddressOutside(NamePatterns patterns) {
        return Der.reading(
                "certificate",
                () -> Stream.concat(
                                ExtensionValues.altNames(extensions).stream()
                                        .filter(name -> UserIds.read(name).isEmpty())
                                        .map(X509Details::text)
                                        .filter(text -> !isPermitted(text, patterns)),
                                SubjectAddress.in(subject)
                                        .filter(address -> address.kind() != AltName.Kind.DNS || mayPassForHost())
                                        .filter(address -> !patterns.permits(address.kind(), address.value()))
                                        .map(address -> address + " in a subject"))
                        .map(Printable::of)
                        .findFirst());
    }

    private static boolean isPermitted(String text, NamePatterns patterns) {
        if (Problems.refusal(() -> AltName.parse(text)).isPresent()) {
            return false;
        }
        AltName name = AltName.parse(text);
        return patterns.permits(name.kind(), name.value());
    }

    /** A user may be called {@code alice.smith}, as long as no TLS client would accept the certificate from a server. */
    private boolean mayPassForHost() {
        if (UserIds.read(extensions) == null) {
            return true;
        }
        ExtendedKeyUsage purposes = ExtendedKeyUsage.fromExtensions(extensions);
        if (purposes != null) {
            return Stream.of(KeyPurpose.SERVER, KeyPurpose.ANY)
                    .anyMatch(purpose -> purposes.hasKeyPurposeId(purpose.asn1()));
        }
        return key.algorithm().kind() != Algorithm.Kind.KEM || key.algorithm().status() == Algorithm.Status.CLASSICAL;
    }
}
