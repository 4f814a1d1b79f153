package io.pqtrust.tls;

import java.security.cert.CertificateException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.bouncycastle.tls.AlertDescription;
import org.bouncycastle.tls.TlsFatalAlertReceived;

/** Says why a client's handshake failed, which TLS itself tells only as a numbered alert. */
public final class HandshakeFailures {
    private static final int MAX_CAUSES = 16;

    private HandshakeFailures() {}

    /** Empty if the failure is not a handshake's. Otherwise no request has reached the server. */
    public static Optional<String> explain(Throwable failure) {
        List<Throwable> causes = Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .limit(MAX_CAUSES)
                .toList();
        if (causes.stream().anyMatch(CertificateException.class::isInstance)) {
            return Optional.of("its certificate is not accepted ("
                    + causes.get(causes.size() - 1).getMessage() + ")");
        }
        for (Throwable cause : causes) {
            if (cause instanceof TlsFatalAlertReceived alert) {
                return refusal(alert.getAlertDescription());
            }
        }
        return Optional.empty();
    }

    private static Optional<String> refusal(short alert) {
        return Optional.ofNullable(
                switch (alert) {
                    case AlertDescription.certificate_required ->
                        "it wants a client certificate from a CA that it trusts";
                    case AlertDescription.bad_certificate,
                            AlertDescription.certificate_unknown,
                            AlertDescription.unknown_ca,
                            AlertDescription.certificate_expired,
                            AlertDescription.certificate_revoked,
                            AlertDescription.unsupported_certificate -> "it refuses the client certificate";
                    case AlertDescription.handshake_failure,
                            AlertDescription.insufficient_security,
                            AlertDescription.protocol_version ->
                        "it has no version, key exchange or certificate that this client allows";
                    default -> null;
                });
    }
}
