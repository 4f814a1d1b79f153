package io.pqtrust.kit.serving;

import static java.util.Objects.requireNonNull;

import io.grpc.Context;
import io.grpc.ForwardingServerCall.SimpleForwardingServerCall;
import io.grpc.ForwardingServerCallListener.SimpleForwardingServerCallListener;
import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.ServerStreamTracer;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.pqtrust.api.ProblemException;
import io.pqtrust.kit.connections.EvictionPolicy;
import io.pqtrust.kit.limit.ClientAddresses;
import io.pqtrust.kit.limit.LimitSettings;
import io.pqtrust.kit.limit.UploadLimiter;
import io.pqtrust.kit.queue.OverloadedException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;
import org.springframework.stereotype.Component;

/**
 * Holds gRPC's requests to the limits of {@link UploadLimiter}. gRPC gathers a whole message before a handler sees any of it,
 * and only a tracer hears of the bytes as they come.
 */
@Component
final class GrpcUploads extends ServerStreamTracer.Factory implements ServerInterceptor, AutoCloseable {
    private static final Context.Key<ByteCount> BYTES = Context.key("request bytes");
    private static final Metadata.Key<String> FORWARDED_FOR =
            Metadata.Key.of(ClientAddresses.FORWARDED_FOR, Metadata.ASCII_STRING_MARSHALLER);

    private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(
            1, Thread.ofPlatform().name("grpc-uploads").daemon().factory());
    private final UploadLimiter uploads;
    private final ClientAddresses addresses;
    private final Map<Guarded<?, ?>, EvictionPolicy.Wait> arriving = new ConcurrentHashMap<>();
    private final int maxArriving;

    GrpcUploads(UploadLimiter uploads, ClientAddresses addresses, LimitSettings limits) {
        maxArriving = limits.connections();
        this.uploads = uploads;
        this.addresses = addresses;
        timer.setRemoveOnCancelPolicy(true);
    }

    String address(ServerCall<?, ?> call, Metadata headers) {
        var peer = (InetSocketAddress) requireNonNull(call.getAttributes().get(Grpc.TRANSPORT_ATTR_REMOTE_ADDR));
        return addresses.of(peer.getAddress(), () -> {
            List<String> hops = new ArrayList<>();
            Iterable<String> all = headers.getAll(FORWARDED_FOR);
            if (all != null) {
                all.forEach(hops::add);
            }
            return hops;
        });
    }

    @Override
    public ServerStreamTracer newServerStreamTracer(String method, Metadata headers) {
        return new ByteCount();
    }

    @Override
    public <Q, R> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
        String address = address(call, headers);
        UploadLimiter.Upload upload = uploads.from(address);
        var guarded = new Guarded<>(call);
        evictIfFull();
        arriving.put(guarded, new EvictionPolicy.Wait(address, System.nanoTime()));
        requireNonNull(BYTES.get()).listener = size -> guarded.unlessRefused(() -> upload.reach(size));
        Future<?> deadline = timer.schedule(
                () -> guarded.refuse(uploads.tooSlow()), uploads.time().toNanos(), TimeUnit.NANOSECONDS);
        return new SimpleForwardingServerCallListener<>(next.startCall(guarded, headers)) {
            @Override
            public void onMessage(Q message) {
                if (!guarded.isClosed()) {
                    super.onMessage(message);
                }
            }

            @Override
            public void onHalfClose() {
                deadline.cancel(false);
                arriving.remove(guarded);
                if (guarded.accept()) {
                    super.onHalfClose();
                }
            }

            @Override
            public void onCancel() {
                end();
                super.onCancel();
            }

            @Override
            public void onComplete() {
                end();
                super.onComplete();
            }

            private void end() {
                deadline.cancel(false);
                arriving.remove(guarded);
                upload.close();
            }
        };
    }

    /** One connection can leave hundreds of calls unfinished. Refusing the newest would let it shut everyone out. */
    private void evictIfFull() {
        if (arriving.size() < maxArriving) {
            return;
        }
        ProblemException refusal = new OverloadedException(
                        "this replica holds " + maxArriving + " unfinished requests (PQTRUST_LIMIT_CONNECTIONS)",
                        Duration.ZERO)
                .toProblem();
        for (var chosen : EvictionPolicy.choose(arriving.entrySet(), Map.Entry::getValue, maxArriving)) {
            arriving.remove(chosen.getKey());
            chosen.getKey().refuse(refusal);
        }
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }

    /** A compressed message counts at the size that it unpacks to. */
    private static final class ByteCount extends ServerStreamTracer {
        private volatile LongConsumer listener = _ -> {};
        private long wire;
        private long unpacked;

        @Override
        public Context filterContext(Context context) {
            return context.withValue(BYTES, this);
        }

        @Override
        public void inboundWireSize(long bytes) {
            listener.accept(add(bytes, 0));
        }

        @Override
        public void inboundUncompressedSize(long bytes) {
            listener.accept(add(0, bytes));
        }

        private synchronized long add(long onWire, long whenUnpacked) {
            wire += onWire;
            unpacked += whenUnpacked;
            return Math.max(wire, unpacked);
        }
    }

    /** A call that the transport's thread or the timer's may refuse, until its handler has begun. */
    private static final class Guarded<Q, R> extends SimpleForwardingServerCall<Q, R> {
        private boolean accepted;
        private boolean closed;

        Guarded(ServerCall<Q, R> call) {
            super(call);
        }

        void unlessRefused(Runnable step) {
            try {
                step.run();
            } catch (OverloadedException e) {
                refuse(e.toProblem());
            } catch (ProblemException e) {
                refuse(e);
            }
        }

        synchronized void refuse(ProblemException problem) {
            if (!accepted) {
                StatusRuntimeException refusal = GrpcEndpoint.status(problem);
                close(refusal.getStatus(), requireNonNull(refusal.getTrailers()));
            }
        }

        synchronized boolean accept() {
            accepted = !closed;
            return accepted;
        }

        synchronized boolean isClosed() {
            return closed;
        }

        @Override
        public synchronized void sendHeaders(Metadata headers) {
            if (!closed) {
                super.sendHeaders(headers);
            }
        }

        @Override
        public synchronized void sendMessage(R message) {
            if (!closed) {
                super.sendMessage(message);
            }
        }

        @Override
        public synchronized void close(Status status, Metadata trailers) {
            if (!closed) {
                closed = true;
                super.close(status, trailers);
            }
        }
    }
}
