package io.pqtrust.kit.serving;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import io.grpc.MethodDescriptor;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.kit.limit.StreamLimiter;
import io.pqtrust.kit.pipeline.CallMetadata;
import io.pqtrust.kit.pipeline.CallPipeline;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;
import org.springframework.util.function.SingletonSupplier;

/**
 * Serves a streaming RPC as a series of calls, so that its caller is admitted afresh for each event, and a stream ends
 * when its token does. The request and the event both have a field {@code cursor}. The handler returns the first event
 * after the request's cursor. If there is none it waits a moment, and returns an empty one.
 */
@Component
final class Streams {

    private static final Duration KEEP_ALIVE = Duration.ofSeconds(10);

    /** Where events go. It throws once its reader has gone. */
    interface Sink<R> {
        void send(R event) throws IOException;

        default boolean isCancelled() {
            return false;
        }
    }

    /** A stream whose first call has succeeded, so that a refusal can still be an ordinary answer. It must be pumped. */
    interface Opened<R> {
        /** Returns when the reader has gone, and throws the problem that ends the stream otherwise. */
        void pump(Sink<R> sink);
    }

    private final CallPipeline pipeline;
    private final StreamLimiter limiter;
    private volatile boolean stopping;

    Streams(CallPipeline pipeline, StreamLimiter limiter) {
        this.limiter = limiter;
        this.pipeline = pipeline;
    }

    static boolean serves(Rpc<?, ?> rpc) {
        return rpc.method().getType() == MethodDescriptor.MethodType.SERVER_STREAMING;
    }

    static String cursor(Message message) {
        return (String) message.getField(cursorField(message));
    }

    @SuppressWarnings("unchecked") // A message's builder builds that message's type.
    static <Q extends Message> Q after(Q request, @Nullable String cursor) {
        return cursor == null || cursor.isEmpty()
                ? request
                : (Q) request.toBuilder().setField(cursorField(request), cursor).build();
    }

    <Q extends Message, R extends Message> Opened<R> open(Rpc<Q, R> rpc, CallMetadata metadata, Supplier<Q> reader) {
        SingletonSupplier<Q> request = SingletonSupplier.of(reader);
        var release = new AtomicReference<Runnable>(() -> {});
        R first;
        try {
            first = pipeline.call(rpc.operation(), metadata, caller -> {
                release.set(limiter.take(caller));
                return request.obtain();
            });
        } catch (RuntimeException refusal) {
            release.get().run();
            throw refusal;
        }
        return sink -> {
            try {
                pump(request.obtain(), first, next -> pipeline.resume(rpc.operation(), metadata, next), sink);
            } catch (IOException readerHasGone) {
                // Nobody is left to tell.
            } finally {
                release.get().run();
            }
        };
    }

    private <Q extends Message, R extends Message> void pump(Q start, R first, Function<Q, R> call, Sink<R> sink)
            throws IOException {
        sink.send(first);
        Q request = after(start, cursor(first));
        long sent = System.nanoTime();
        while (!sink.isCancelled()) {
            if (stopping) {
                throw new ProblemException(
                        ProblemCode.UNAVAILABLE, "this replica is stopping; resume from the last cursor");
            }
            R event = call.apply(request);
            request = after(request, cursor(event));
            if (!cursor(event).isEmpty() || System.nanoTime() - sent >= KEEP_ALIVE.toNanos()) {
                sink.send(event);
                sent = System.nanoTime();
            }
        }
    }

    /** Comes before the servers drain, which would otherwise wait for every stream. */
    @EventListener(ContextClosedEvent.class)
    void stop() {
        stopping = true;
    }

    private static FieldDescriptor cursorField(Message message) {
        return message.getDescriptorForType().findFieldByName("cursor");
    }
}
