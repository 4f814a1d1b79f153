package io.pqtrust.kit.serving;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import io.grpc.BindableService;
import io.grpc.Metadata;
import io.grpc.ServerBuilder;
import io.grpc.ServerCallHandler;
import io.grpc.ServerMethodDefinition;
import io.grpc.ServerServiceDefinition;
import io.grpc.ServiceDescriptor;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.protobuf.services.ProtoReflectionServiceV1;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import io.pqtrust.api.Headers;
import io.pqtrust.api.ProblemException;
import io.pqtrust.kit.auth.Credentials;
import io.pqtrust.kit.connections.GrpcConnections;
import io.pqtrust.kit.limit.LimitSettings;
import io.pqtrust.kit.pipeline.CallMetadata;
import io.pqtrust.kit.pipeline.CallPipeline;
import io.pqtrust.kit.pipeline.Failures;
import io.pqtrust.kit.queue.RetryLaterException;
import io.pqtrust.kit.telemetry.RequestTelemetry;
import io.pqtrust.kit.telemetry.Traceparent;
import io.pqtrust.kit.tls.ClientChain;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.grpc.server.ServerBuilderCustomizer;

/** Serves every {@link Api} over gRPC. */
@Configuration(proxyBeanMethods = false)
class GrpcEndpoint {
    private static final Metadata.Key<String> TRACEPARENT =
            Metadata.Key.of(Traceparent.HEADER, Metadata.ASCII_STRING_MARSHALLER);

    /** A client holds further calls back by itself. */
    private static final int CALLS_PER_CONNECTION = 512;

    /** What a call may send before its handler starts, and {@link GrpcUploads} can count it. gRPC's own grows from 1 MiB. */
    private static final int STREAM_WINDOW_BYTES = 64 << 10;

    private final CallPipeline pipeline;
    private final Streams streams;
    private final GrpcUploads uploads;

    GrpcEndpoint(Streams streams, CallPipeline pipeline, GrpcUploads uploads) {
        this.uploads = uploads;
        this.pipeline = pipeline;
        this.streams = streams;
    }

    /** Spring Boot starts its gRPC server only where some bean is a service. */
    @Bean
    BindableService reflection() {
        return ProtoReflectionServiceV1.newInstance();
    }

    @Bean
    GrpcConnections grpcConnections(LimitSettings limits) {
        return new GrpcConnections(limits.connections());
    }

    @Bean
    <T extends ServerBuilder<T>> ServerBuilderCustomizer<T> grpcServices(List<Api> apis, GrpcConnections connections) {
        return server -> {
            server.executor(Executors.newVirtualThreadPerTaskExecutor())
                    .maxInboundMessageSize(LimitSettings.MAX_BODY_BYTES)
                    .maxInboundMetadataSize(LimitSettings.MAX_HEADER_BYTES)
                    .addStreamTracerFactory(uploads)
                    .intercept(uploads);
            if (server instanceof NettyServerBuilder netty) {
                netty.maxConcurrentCallsPerConnection(CALLS_PER_CONNECTION).flowControlWindow(STREAM_WINDOW_BYTES);
                connections.install(netty);
            }
            apis.forEach(api -> server.addService(define(api)));
        };
    }

    private ServerServiceDefinition define(Api api) {
        List<ServerMethodDefinition<ByteString, ?>> methods = new ArrayList<>();
        api.rpcs().forEach(rpc -> methods.add(bind(rpc)));
        ServiceDescriptor.Builder described = ServiceDescriptor.newBuilder(
                        api.service().getName())
                .setSchemaDescriptor(api.service().getSchemaDescriptor());
        methods.forEach(method -> described.addMethod(method.getMethodDescriptor()));
        if (methods.size() != api.service().getMethods().size()) {
            throw new IllegalStateException(api.service().getName() + " has an operation without a handler");
        }
        ServerServiceDefinition.Builder service = ServerServiceDefinition.builder(described.build());
        methods.forEach(service::addMethod);
        return service.build();
    }

    private <Q extends Message, R extends Message> ServerMethodDefinition<ByteString, R> bind(Rpc<Q, R> rpc) {
        return ServerMethodDefinition.create(GrpcRequests.unparsed(rpc), (call, headers) -> {
            var metadata = new CallMetadata(
                    RequestTelemetry.Protocol.GRPC,
                    uploads.address(call, headers),
                    () -> Credentials.of(headers.get(Headers.AUTHORIZATION), ClientChain.of(call)),
                    headers.get(TRACEPARENT),
                    headers.get(Headers.IDEMPOTENCY_KEY));
            ServerCallHandler<ByteString, R> calls = Streams.serves(rpc)
                    ? ServerCalls.asyncServerStreamingCall((request, events) -> stream(rpc, request, metadata, events))
                    : ServerCalls.asyncUnaryCall((request, answer) -> serve(rpc, request, metadata, answer));
            return calls.startCall(call, headers);
        });
    }

    private <Q extends Message, R extends Message> void serve(
            Rpc<Q, R> rpc, ByteString request, CallMetadata metadata, StreamObserver<R> observer) {
        R answer;
        try {
            answer = pipeline.call(rpc.operation(), metadata, _ -> GrpcRequests.read(rpc, request));
        } catch (RuntimeException failure) {
            observer.onError(status(Failures.toProblem(rpc.operation(), failure)));
            return;
        }
        observer.onNext(answer);
        observer.onCompleted();
    }

    private <Q extends Message, R extends Message> void stream(
            Rpc<Q, R> rpc, ByteString request, CallMetadata metadata, StreamObserver<R> observer) {
        var events = (ServerCallStreamObserver<R>) observer;
        // With a handler, sending to a reader who has just gone is no error.
        events.setOnCancelHandler(() -> {});
        try {
            streams.open(rpc, metadata, () -> GrpcRequests.read(rpc, request)).pump(new GrpcSink<>(events));
        } catch (RuntimeException failure) {
            observer.onError(status(Failures.toProblem(rpc.operation(), failure)));
        }
    }

    static StatusRuntimeException status(ProblemException problem) {
        var trailers = new Metadata();
        trailers.put(Headers.PROBLEM_CODE, problem.code());
        RetryLaterException.retryAfter(problem).ifPresent(seconds -> trailers.put(Headers.RETRY_AFTER, seconds));
        return problem.problemCode()
                .grpcCode()
                .toStatus()
                .withDescription(Failures.detail(problem))
                .asRuntimeException(trailers);
    }
}
