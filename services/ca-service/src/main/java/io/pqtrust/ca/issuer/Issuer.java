package io.pqtrust.ca.issuer;

import io.pqtrust.crypto.Signer;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificateDraft;
import java.time.Duration;

/** A CA that can sign. */
public record Issuer(String name, Registration registration, Signer key) {
    /** The issuer of a request that names none. */
    public static final String DEFAULT = "default";

    /** Certificates start this long before they are signed, so that a verifier whose clock is behind accepts them. */
    public static final Duration BACKDATING = Duration.ofMinutes(1);

    public Certificate certificate() {
        return registration.certificate();
    }

    public Registration sign(CertificateDraft draft) {
        return registration.child(draft.sign(certificate(), key));
    }
}
