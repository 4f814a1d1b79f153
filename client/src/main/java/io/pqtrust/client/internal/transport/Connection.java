package io.pqtrust.client.internal.transport;

import com.google.protobuf.Message;
import io.grpc.MethodDescriptor;
import io.pqtrust.api.Headers;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.Routes;
import io.pqtrust.client.PqTrustException;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.Service;
import io.pqtrust.client.SettingsException;
import io.pqtrust.client.UnreachableException;
import io.pqtrust.client.internal.Backoff;
import io.pqtrust.client.internal.Settings;
import io.pqtrust.pki.record.LoginProof;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Calls one service, with what every call needs: a token, a deadline, and retries that cannot write twice. */
public final class Connection {
    public static final int ATTEMPTS = 4;
    private static final Pattern HEADER_VALUE = Pattern.compile("\\p{Graph}+");
    private static final Duration FIRST_PAUSE = Duration.ofMillis(200);

    private final Service service;
    private final Settings settings;
    private final Transport transport;
    private volatile boolean confidential;

    public Connection(Service service, Settings settings, Transport transport) {
        this.service = service;
        this.settings = settings;
        this.transport = transport;
    }

    public boolean isConfigured() {
        return settings.network().endpoints().containsKey(service);
    }

    /** Fails unless a token may travel to or from the service. */
    public void requireConfidential() {
        if (!confidential && !endpoint().isConfidential() && !settings.network().allowCleartext()) {
            throw new SettingsException(
                    endpoint() + " would get a token or other secrets in clear text over the network; use https,"
                            + " or set PQTRUST_ALLOW_CLEARTEXT=true if something else protects the connection");
        }
        confidential = true;
    }

    public boolean hasOperatorToken() {
        return settings.tokens().of(service).isPresent();
    }

    public String operatorToken() {
        requireConfidential();
        return settings.tokens()
                .of(service)
                .orElseThrow(() -> new RefusedException(
                        ProblemCode.MISSING_TOKEN, "this needs an operator's token; set PQTRUST_TOKEN"));
    }

    /** The name that a login gives kex-service: the address dialled, or where a local one is known to lead. */
    public String loginUrl() {
        Endpoint dialled = endpoint();
        Endpoint named = dialled.isLocal() ? settings.login().publicUrl().orElse(dialled) : dialled;
        return LoginProof.service(named.uri());
    }

    public <Q extends Message, R extends Message> R callAsAnyone(MethodDescriptor<Q, R> method, Q request) {
        return call(method, request, null, newIdempotencyKey(method));
    }

    public <Q extends Message, R extends Message> R callAsOperator(MethodDescriptor<Q, R> method, Q request) {
        return call(method, request, operatorToken(), newIdempotencyKey(method));
    }

    /** Every attempt at a write carries the same idempotency key. */
    public <Q extends Message, R extends Message> R call(
            MethodDescriptor<Q, R> method, Q request, @Nullable String token, String idempotencyKey) {
        Endpoint endpoint = endpoint();
        Map<String, String> headers = new HashMap<>();
        if (token != null) {
            requireConfidential();
            headers.put(Headers.AUTHORIZATION.name(), "Bearer " + token);
        }
        if (Routes.writes(Routes.of(method))) {
            headers.put(Headers.IDEMPOTENCY_KEY.name(), idempotencyKey);
        }
        var backoff = new Backoff(FIRST_PAUSE, settings.timeouts().call());
        boolean inDoubt = false;
        for (int attempt = 1; ; attempt++) {
            try {
                return transport.call(endpoint, method, request, headers, backoff.remaining());
            } catch (PqTrustException e) {
                inDoubt |= e.isInDoubt();
                if (!(e instanceof UnreachableException) || attempt == ATTEMPTS || !backoff.pause(e.retryAfter())) {
                    throw e.inDoubt(inDoubt);
                }
            }
        }
    }

    public <Q extends Message, R extends Message> EventQueue<R> stream(
            MethodDescriptor<Q, R> method, Q request, String token) {
        requireConfidential();
        var events = new EventQueue<R>();
        transport.stream(endpoint(), method, request, Map.of(Headers.AUTHORIZATION.name(), "Bearer " + token), events);
        return events;
    }

    /** Empty for a read, which sends none. */
    public static String newIdempotencyKey(MethodDescriptor<?, ?> method) {
        return Routes.writes(Routes.of(method)) ? newIdempotencyKey() : "";
    }

    public static String newIdempotencyKey() {
        return UUID.randomUUID().toString();
    }

    /** Whether the token is a valid header value. An HTTP client's error would quote an invalid one, and so leak it. */
    public static boolean isValidHeaderValue(String token) {
        return HEADER_VALUE.matcher(token).matches();
    }

    private Endpoint endpoint() {
        Endpoint endpoint = settings.network().endpoints().get(service);
        if (endpoint == null) {
            throw new UnreachableException(
                    "%s has no address; set %s, or start a local stack with `pqtrust dev`"
                            .formatted(
                                    service, service.variable(settings.network().protocol())),
                    null);
        }
        settings.network().tls().requireMetBy(endpoint);
        return endpoint;
    }
}
