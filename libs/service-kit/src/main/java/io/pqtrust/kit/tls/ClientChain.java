package io.pqtrust.kit.tls;

import static java.util.Objects.requireNonNull;

import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.context.request.RequestContextHolder;

/** The certificates that a client presented, leaf first. TLS has verified a path from the leaf, and that the client has its key. */
public record ClientChain(List<X509Certificate> certificates) {
    private static final String SERVLET_ATTRIBUTE = "jakarta.servlet.request.X509Certificate";
    private static final Context.Key<ClientChain> GRPC = Context.key("client chain");

    /** That of the call which this thread is serving, over either protocol. */
    public static Optional<ClientChain> current() {
        RequestAttributes request = RequestContextHolder.getRequestAttributes();
        if (request != null
                && request.getAttribute(SERVLET_ATTRIBUTE, RequestAttributes.SCOPE_REQUEST)
                        instanceof X509Certificate[] chain
                && chain.length > 0) {
            return Optional.of(new ClientChain(List.of(chain)));
        }
        return Optional.ofNullable(GRPC.get());
    }

    public X509Certificate leaf() {
        return certificates.getFirst();
    }

    /** Makes a gRPC call's chain the current one. */
    static final class Interceptor implements ServerInterceptor {
        @Override
        public <Q, R> ServerCall.Listener<Q> interceptCall(
                ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
            SSLSession session = requireNonNull(call.getAttributes().get(Grpc.TRANSPORT_ATTR_SSL_SESSION));
            ClientChain chain;
            try {
                chain = new ClientChain(Arrays.stream(session.getPeerCertificates())
                        .map(X509Certificate.class::cast)
                        .toList());
            } catch (SSLPeerUnverifiedException none) {
                return next.startCall(call, headers);
            }
            return Contexts.interceptCall(Context.current().withValue(GRPC, chain), call, headers, next);
        }
    }
}
