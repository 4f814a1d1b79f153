package io.pqtrust.client.internal.transport;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.Message;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ClientInterceptors;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.shaded.io.netty.util.internal.logging.InternalLoggerFactory;
import io.grpc.netty.shaded.io.netty.util.internal.logging.JdkLoggerFactory;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.MetadataUtils;
import io.grpc.stub.StreamObserver;
import io.pqtrust.api.Headers;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.client.PqTrustException;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.UnreachableException;
import java.net.ConnectException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;

/** Calls an operation over gRPC, on one channel for each service. */
public final class GrpcTransport implements Transport {
    static {
        // gRPC's Netty logs headers and messages, tokens included, at DEBUG, which is Logback's default level.
        // java.util.logging, which the rest of gRPC uses, starts at INFO.
        InternalLoggerFactory.setDefaultFactory(JdkLoggerFactory.INSTANCE);
    }

    private final Map<Endpoint, ManagedChannel> channels = new ConcurrentHashMap<>();
    private final Optional<SSLContext> tls;

    public GrpcTransport(Optional<SSLContext> tls) {
        this.tls = tls;
    }

    @Override
    public <Q extends Message, R extends Message> R call(
            Endpoint endpoint,
            MethodDescriptor<Q, R> method,
            Q request,
            Map<String, String> headers,
            Duration timeout) {
        ManagedChannel connection = channels.computeIfAbsent(endpoint, this::open);
        Channel channel = sending(headers, connection);
        try {
            return ClientCalls.blockingUnaryCall(
                    channel,
                    method,
                    CallOptions.DEFAULT.withDeadlineAfter(timeout.toNanos(), TimeUnit.NANOSECONDS),
                    request);
        } catch (StatusRuntimeException e) {
            // Callers pace their own attempts; the channel's back-off would hide a restarted service for minutes.
            connection.resetConnectBackoff();
            throw failure(endpoint, e);
        }
    }

    @Override
    public <Q extends Message, R extends Message> void stream(
            Endpoint endpoint,
            MethodDescriptor<Q, R> method,
            Q request,
            Map<String, String> headers,
            EventQueue<R> events) {
        ManagedChannel connection = channels.computeIfAbsent(endpoint, this::open);
        ClientCall<Q, R> call = sending(headers, connection).newCall(method, CallOptions.DEFAULT);
        ClientCalls.asyncServerStreamingCall(call, request, new StreamObserver<R>() {
            @Override
            public void onNext(R event) {
                events.add(event);
            }

            @Override
            public void onError(Throwable cause) {
                connection.resetConnectBackoff();
                events.end(failure(
                        endpoint, Status.fromThrowable(cause).asRuntimeException(Status.trailersFromThrowable(cause))));
            }

            @Override
            public void onCompleted() {
                events.end(new UnreachableException(endpoint + " ended the stream", null));
            }
        });
        events.onClose(() -> call.cancel("the reader closed the stream", null));
    }

    private static Channel sending(Map<String, String> headers, Channel connection) {
        var metadata = new Metadata();
        headers.forEach((name, value) -> metadata.put(Metadata.Key.of(name, Metadata.ASCII_STRING_MARSHALLER), value));
        return ClientInterceptors.intercept(connection, MetadataUtils.newAttachHeadersInterceptor(metadata));
    }

    private ManagedChannel open(Endpoint endpoint) {
        return Grpc.newChannelBuilder(
                        "dns:///"
                                + endpoint.uri()
                                        .getRawAuthority()
                                        .replace("[", "%5B")
                                        .replace("]", "%5D"),
                        endpoint.usesTls()
                                ? GrpcCredentials.of(tls.orElseThrow())
                                : InsecureChannelCredentials.create())
                .maxInboundMessageSize(MAX_ANSWER_BYTES)
                .build();
    }

    private static PqTrustException failure(Endpoint endpoint, StatusRuntimeException e) {
        Status status = e.getStatus();
        String detail = Objects.requireNonNullElse(
                status.getDescription(), status.getCode().name());
        String code = e.getTrailers() == null ? null : e.getTrailers().get(Headers.PROBLEM_CODE);
        if (code != null) {
            return Transport.problem(endpoint, code, detail)
                    .retryAfter(requireNonNull(e.getTrailers()).get(Headers.RETRY_AFTER))
                    .inDoubt(ProblemCode.parse(code)
                            .map(known -> known.httpStatus() >= 500)
                            .orElse(true));
        }
        Optional<PqTrustException> handshake = TlsSettings.handshakeFailure(endpoint, e);
        if (handshake.isPresent()) {
            return handshake.get();
        }
        if (e.getCause() instanceof ConnectException) {
            return new UnreachableException(
                    "cannot connect to " + endpoint + "; check the address, and that it is running", e);
        }
        PqTrustException failure = switch (status.getCode()) {
            case DEADLINE_EXCEEDED -> new UnreachableException(endpoint + " did not answer in time", e);
            case UNAVAILABLE, CANCELLED ->
                new UnreachableException("the call to " + endpoint + " failed: " + detail, e);
            default ->
                new RefusedException(
                        RefusedException.UNSPECIFIED, endpoint + " answered " + status.getCode() + ": " + detail, e);
        };
        return failure.inDoubt(true);
    }

    @Override
    public void close() {
        channels.values().forEach(ManagedChannel::shutdownNow);
    }
}
