package io.pqtrust.kit.tls;

import io.grpc.Grpc;
import io.grpc.ServerCall;
import jakarta.servlet.http.HttpServletRequest;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;

/** The certificates that a client presented, leaf first. TLS has verified a path from the leaf, and that the client has its key. */
public record ClientChain(List<X509Certificate> certificates) {
    public static Optional<ClientChain> of(HttpServletRequest request) {
        return request.getAttribute("jakarta.servlet.request.X509Certificate") instanceof X509Certificate[] chain
                        && chain.length > 0
                ? Optional.of(new ClientChain(List.of(chain)))
                : Optional.empty();
    }

    public static Optional<ClientChain> of(ServerCall<?, ?> call) {
        SSLSession session = call.getAttributes().get(Grpc.TRANSPORT_ATTR_SSL_SESSION);
        try {
            return session == null
                    ? Optional.empty()
                    : Optional.of(new ClientChain(Arrays.stream(session.getPeerCertificates())
                            .map(X509Certificate.class::cast)
                            .toList()));
        } catch (SSLPeerUnverifiedException none) {
            return Optional.empty();
        }
    }

    public X509Certificate leaf() {
        return certificates.getFirst();
    }
}
