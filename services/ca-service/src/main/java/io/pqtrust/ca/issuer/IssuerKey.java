package io.pqtrust.ca.issuer;

import io.pqtrust.ca.store.CertificateMetadata;
import io.pqtrust.crypto.Signer;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.Serial;
import java.time.Duration;

/**
 * One key of a CA. The generation counts its keys from 1.
 *
 * @param serial what its certificate is stored under: see {@link CertificateMetadata#serialOf}
 */
public record IssuerKey(String name, int generation, Serial serial, Registration registration, Signer signer) {
    /** The issuer of a request that names none. */
    public static final String DEFAULT = "default";

    /** Certificates start this long before they are signed, so that a verifier whose clock is behind accepts them. */
    public static final Duration BACKDATING = Duration.ofMinutes(1);

    public static String orDefault(String name) {
        return name.isEmpty() ? DEFAULT : name;
    }

    public Certificate certificate() {
        return registration.certificate();
    }

    /** The metadata of a certificate that this key has signed. */
    public CertificateMetadata metadata(String profile, Serial chainStart, Name holder, boolean digest) {
        return new CertificateMetadata(name, serial, profile, chainStart, holder, digest, profile);
    }
}
