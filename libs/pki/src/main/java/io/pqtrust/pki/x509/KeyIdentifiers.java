package io.pqtrust.pki.x509;

import io.pqtrust.crypto.PublicKey;
import io.pqtrust.crypto.Sha256;
import java.util.Arrays;
import org.bouncycastle.asn1.x509.AuthorityKeyIdentifier;
import org.bouncycastle.asn1.x509.SubjectKeyIdentifier;

/** Names keys in certificates and CRLs. */
final class KeyIdentifiers {
    private static final int BYTES = 20;

    private KeyIdentifiers() {}

    /** The first method of RFC 7093. */
    static byte[] of(PublicKey key) {
        return Arrays.copyOf(Sha256.of(key.primary().info().getPublicKeyData().getBytes()), BYTES);
    }

    /** Repeats what the issuer's certificate states, which another CA may have derived in its own way. */
    static AuthorityKeyIdentifier authority(Certificate issuer) {
        return Der.reading("issuer's key identifier", () -> {
            SubjectKeyIdentifier stated = SubjectKeyIdentifier.fromExtensions(issuer.extensions());
            return new AuthorityKeyIdentifier(stated == null ? of(issuer.publicKey()) : stated.getKeyIdentifier());
        });
    }
}
