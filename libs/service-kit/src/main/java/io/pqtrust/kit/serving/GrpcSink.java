package io.pqtrust.kit.serving;

import io.grpc.stub.ServerCallStreamObserver;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** Sends a stream's events no faster than its reader takes them, since gRPC would buffer without bound. */
record GrpcSink<R>(ServerCallStreamObserver<R> observer) implements Streams.Sink<R> {
    private static final Duration PAUSE = Duration.ofMillis(50);
    private static final int PAUSES = 600;

    @Override
    public void send(R event) throws IOException {
        // The handler's thread is the one that would hear that the call is ready again, so it has to ask.
        for (int pause = 0; !observer.isReady(); pause++) {
            if (isCancelled()) {
                throw new IOException("the call was cancelled");
            }
            if (pause == PAUSES) {
                throw new ProblemException(
                        ProblemCode.UNAVAILABLE, "the stream was not being read; resume from the last cursor");
            }
            LockSupport.parkNanos(PAUSE.toNanos());
        }
        observer.onNext(event);
    }

    @Override
    public boolean isCancelled() {
        return observer.isCancelled();
    }
}
