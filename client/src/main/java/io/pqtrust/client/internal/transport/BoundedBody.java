package io.pqtrust.client.internal.transport;

import com.google.protobuf.ByteString;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.concurrent.TimeUnit;

/** Collects an answer's body, up to a size and a deadline. The HTTP client's own timeout may end with the headers. */
final class BoundedBody implements HttpResponse.BodySubscriber<ByteString> {
    private final CompletableFuture<ByteString> result = new CompletableFuture<>();
    private final long deadline;
    private ByteString body = ByteString.EMPTY;

    /** The deadline is a time of {@link System#nanoTime}. */
    BoundedBody(long deadline) {
        this.deadline = deadline;
    }

    static IOException tooLong() {
        return new IOException("its answer is longer than " + Transport.MAX_ANSWER_BYTES + " bytes");
    }

    @Override
    public CompletionStage<ByteString> getBody() {
        return result;
    }

    @Override
    public void onSubscribe(Flow.Subscription subscription) {
        subscription.request(Long.MAX_VALUE);
        var unused = result.orTimeout(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)
                .whenComplete((whole, failure) -> {
                    if (failure != null) {
                        subscription.cancel();
                    }
                });
    }

    @Override
    public void onNext(List<ByteBuffer> buffers) {
        for (ByteBuffer buffer : buffers) {
            body = body.concat(ByteString.copyFrom(buffer));
        }
        if (body.size() > Transport.MAX_ANSWER_BYTES) {
            result.completeExceptionally(tooLong());
        }
    }

    @Override
    public void onError(Throwable failure) {
        result.completeExceptionally(failure);
    }

    @Override
    public void onComplete() {
        result.complete(body);
    }
}
