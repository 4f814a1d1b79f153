package io.pqtrust.ca.est;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.v1.Access;
import io.pqtrust.ca.store.CaRegistry;
import io.pqtrust.ca.store.CertificateStore;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.kit.auth.Caller;
import io.pqtrust.kit.auth.CertificateAuthenticator;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.tls.ClientChain;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.x509.Serial;
import java.security.cert.CertificateEncodingException;
import java.security.cert.X509Certificate;
import java.util.Optional;
import org.bouncycastle.asn1.x509.Certificate;
import org.bouncycastle.asn1.x509.TBSCertificate;
import org.springframework.stereotype.Component;

/** Knows the TLS client certificates that this CA issued, and refuses them from the moment that they are revoked. */
@Component
final class CertificateHolders implements CertificateAuthenticator {
    private static final String PREFIX = "holder of ";

    private final CertificateStore store;
    private final CaRegistry registry;

    CertificateHolders(CertificateStore store, CaRegistry registry) {
        this.store = store;
        this.registry = registry;
    }

    @Override
    public Optional<Caller> authenticate(ClientChain chain, CallContext call) {
        for (X509Certificate link : chain.certificates()) {
            // The first of ours answers for all above it. Any below it were signed by a key that we certified.
            Optional<StoredCertificate> own = own(link, call);
            if (own.isPresent()) {
                requireGood(own.get(), call);
                return link.equals(chain.leaf())
                        ? Optional.of(new Caller(
                                Access.ACCESS_CERTIFICATE, PREFIX + own.get().serial()))
                        : Optional.empty();
            }
        }
        return Optional.empty();
    }

    StoredCertificate certificateOf(Caller holder, CallContext call) {
        return store.get(Serial.parse(holder.id().substring(PREFIX.length())), call);
    }

    private void requireGood(StoredCertificate own, CallContext call) {
        Problems.refusal(() -> registry.requireGood(own.registration(), call)).ifPresent(problem -> {
            call.authenticatedAs(PREFIX + own.serial());
            throw new ProblemException(
                    ProblemCode.CLIENT_CERTIFICATE_REFUSED,
                    "the TLS client certificate is refused: " + problem.detail(),
                    problem);
        });
    }

    /** Compares what was signed. Another CA can choose the same serial, and anyone can respell an ECDSA signature. */
    private Optional<StoredCertificate> own(X509Certificate presented, CallContext call) {
        try {
            var signed = TBSCertificate.getInstance(presented.getTBSCertificate());
            return serial(presented)
                    .flatMap(serial -> store.find(serial, call))
                    .filter(stored -> Certificate.getInstance(
                                    stored.certificate().der())
                            .getTBSCertificate()
                            .equals(signed));
        } catch (CertificateEncodingException e) {
            throw new IllegalStateException("a certificate that TLS has read cannot be encoded", e);
        }
    }

    private static Optional<Serial> serial(X509Certificate certificate) {
        try {
            return Optional.of(new Serial(certificate.getSerialNumber()));
        } catch (ProblemException notOneThatWeIssue) {
            return Optional.empty();
        }
    }
}
