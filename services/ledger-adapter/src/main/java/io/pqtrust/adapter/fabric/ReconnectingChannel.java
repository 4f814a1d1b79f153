package io.pqtrust.adapter.fabric;

import com.google.protobuf.Empty;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.Context;
import io.grpc.ForwardingClientCall;
import io.grpc.ForwardingClientCallListener;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.ProtoUtils;
import io.grpc.stub.ClientCalls;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A gRPC channel to a peer that reconnects when the peer stops answering. gRPC's keepalive would take a minute and a
 * half to notice, since a peer allows only one ping a minute.
 */
final class ReconnectingChannel extends Channel {
    private static final Duration INTERVAL = Duration.ofSeconds(3);
    private static final Duration TIMEOUT = Duration.ofSeconds(12);

    /**
     * A method that no peer implements. An UNIMPLEMENTED status shows that the peer is alive, whatever its channels and
     * chaincodes.
     */
    private static final MethodDescriptor<Empty, Empty> PROBE = MethodDescriptor.newBuilder(
                    ProtoUtils.marshaller(Empty.getDefaultInstance()),
                    ProtoUtils.marshaller(Empty.getDefaultInstance()))
            .setType(MethodDescriptor.MethodType.UNARY)
            .setFullMethodName("grpc.health.v1.Health/Check")
            .build();

    private final ManagedChannel transport;
    private final Set<Context.CancellableContext> calls = ConcurrentHashMap.newKeySet();
    private final Thread watch = Thread.ofVirtual().unstarted(this::watch);

    private ReconnectingChannel(ManagedChannel transport) {
        this.transport = transport;
    }

    static ReconnectingChannel over(ManagedChannel transport) {
        var line = new ReconnectingChannel(transport);
        line.watch.start();
        return line;
    }

    /** A context is the one way to cancel a call from another thread. */
    @Override
    public <Q, R> ClientCall<Q, R> newCall(MethodDescriptor<Q, R> method, CallOptions options) {
        Context.CancellableContext context = Context.current().withCancellation();
        Context outer = context.attach();
        try {
            return tracked(transport.newCall(method, options), context);
        } finally {
            context.detach(outer);
        }
    }

    @Override
    public String authority() {
        return transport.authority();
    }

    void close() {
        watch.interrupt();
        transport.shutdownNow();
    }

    private <Q, R> ClientCall<Q, R> tracked(ClientCall<Q, R> call, Context.CancellableContext context) {
        return new ForwardingClientCall.SimpleForwardingClientCall<>(call) {
            @Override
            public void start(Listener<R> listener, Metadata headers) {
                calls.add(context);
                super.start(
                        new ForwardingClientCallListener.SimpleForwardingClientCallListener<>(listener) {
                            @Override
                            public void onClose(Status status, Metadata trailers) {
                                calls.remove(context);
                                super.onClose(status, trailers);
                                context.close();
                            }
                        },
                        headers);
            }
        };
    }

    private void watch() {
        try {
            while (!transport.isShutdown()) {
                Thread.sleep(INTERVAL);
                if (isSilent()) {
                    // New calls get a new connection, and those on the old one fail now and are tried again.
                    transport.enterIdle();
                    var cause = Status.UNAVAILABLE
                            .withDescription("it said nothing for " + TIMEOUT.toSeconds() + " s")
                            .asRuntimeException();
                    calls.forEach(call -> call.cancel(cause));
                }
            }
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        }
    }

    private boolean isSilent() {
        try {
            ClientCalls.blockingUnaryCall(
                    transport, PROBE, CallOptions.DEFAULT.withDeadlineAfter(TIMEOUT), Empty.getDefaultInstance());
            return false;
        } catch (StatusRuntimeException e) {
            return e.getStatus().getCode() == Status.Code.DEADLINE_EXCEEDED;
        }
    }
}
