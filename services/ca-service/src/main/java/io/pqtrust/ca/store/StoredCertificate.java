package io.pqtrust.ca.store;

import com.google.protobuf.ByteString;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.x509.Certificate;

/** A certificate with what the CA knows of it. */
public record StoredCertificate(Registration registration, String issuer, String profile, ByteString recordId) {
    public Certificate certificate() {
        return registration.certificate();
    }
}
