package io.pqtrust.ca.store;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.kit.auth.Scope;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.Serial;
import java.util.Optional;

/**
 * A certificate with what the CA knows of it.
 *
 * @param recordId the record that anchors it, which a digest has only once a batch covers it
 */
public record StoredCertificate(
        Registration registration,
        CertificateMetadata metadata,
        Optional<ByteString> recordId,
        Optional<Serial> renewedBy) {
    public Certificate certificate() {
        return registration.certificate();
    }

    public Serial serial() {
        return metadata.serialOf(registration.ref());
    }

    public String issuer() {
        return metadata.issuer();
    }

    /** Whether it is a CA's of this service, as opposed to a user's that may sign. */
    public boolean isAuthority() {
        return certificate().isCa() && !certificate().isDelegated();
    }

    public boolean isWithin(Scope scope) {
        return (isAuthority() || scope.coversProfile(metadata.holderProfile()))
                && scope.covers(issuer(), metadata.holder(), certificate().altNames());
    }

    /** The refusal does not quote the names, which are what the token may not see. */
    public StoredCertificate requireWithin(Scope scope) {
        if (!isWithin(scope)) {
            throw new ProblemException(
                    ProblemCode.FORBIDDEN,
                    certificate() + " is outside the issuers, names or profiles that your token is for");
        }
        return this;
    }
}
