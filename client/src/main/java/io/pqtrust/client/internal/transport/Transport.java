package io.pqtrust.client.internal.transport;

import com.google.protobuf.Message;
import io.grpc.MethodDescriptor;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.client.PqTrustException;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.UnreachableException;
import java.time.Duration;
import java.util.Map;

/** Makes one attempt at any operation of any service. A failure is a {@link PqTrustException}. */
public interface Transport extends AutoCloseable {
    int MAX_ANSWER_BYTES = 64 << 20;

    <Q extends Message, R extends Message> R call(
            Endpoint endpoint, MethodDescriptor<Q, R> method, Q request, Map<String, String> headers, Duration timeout);

    /** Starts a streaming operation, which lasts until it fails or the queue is closed. */
    <Q extends Message, R extends Message> void stream(
            Endpoint endpoint,
            MethodDescriptor<Q, R> method,
            Q request,
            Map<String, String> headers,
            EventQueue<R> events);

    @Override
    void close();

    /** The failure for a problem that a service reported. */
    static PqTrustException problem(Endpoint endpoint, String code, String detail) {
        return code.equals(ProblemCode.UNAVAILABLE.text())
                        || code.equals(ProblemCode.OVERLOADED.text())
                        || code.equals(ProblemCode.RATE_LIMITED.text())
                ? new UnreachableException(endpoint + " is unavailable: " + detail, null)
                : new RefusedException(code, detail, null);
    }
}
