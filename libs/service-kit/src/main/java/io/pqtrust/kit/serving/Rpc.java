package io.pqtrust.kit.serving;

import com.google.protobuf.Message;
import io.grpc.MethodDescriptor;
import io.pqtrust.api.Routes;
import io.pqtrust.api.v1.Route;
import io.pqtrust.kit.audit.SecretFields;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.database.GroupCommit;
import io.pqtrust.kit.pipeline.Operation;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.UnaryOperator;

/** An operation that a protobuf service declares. It is served over gRPC, and over HTTP at its route. */
public record Rpc<Q extends Message, R extends Message>(
        MethodDescriptor<Q, R> method, Route route, Operation<Q, R> operation) {

    /** If the route writes, the handler runs in a transaction. */
    public static <Q extends Message, R extends Message> Rpc<Q, R> of(
            MethodDescriptor<Q, R> method, Operation.Handler<Q, R> handler) {
        return declare(method, Operation.Commit.TRANSACTION, handler);
    }

    /** For a write that holds no connection, and changes the database through {@link GroupCommit} alone. */
    public static <Q extends Message, R extends Message> Rpc<Q, R> inserting(
            MethodDescriptor<Q, R> method, Operation.Handler<Q, R> handler) {
        return declare(method, Operation.Commit.GROUP, handler);
    }

    private static <Q extends Message, R extends Message> Rpc<Q, R> declare(
            MethodDescriptor<Q, R> method, Operation.Commit ifWrites, Operation.Handler<Q, R> handler) {
        Route route = Routes.of(method);
        Operation.Commit commit = Routes.writes(route) ? ifWrites : Operation.Commit.NONE;
        return new Rpc<>(
                method,
                route,
                Operation.of(method.getFullMethodName(), route.getAccessList(), commit, handler)
                        .idempotent(new Codec<>(method)));
    }

    /** See {@link Operation#repeatable}. */
    public Rpc<Q, R> repeatable() {
        return new Rpc<>(method, route, operation.repeatable());
    }

    /**
     * Stores less of the answer for a retry.
     *
     * @param trim leaves out what is large, never changes and is in the database anyway. It may return its argument
     * @param restore puts that back
     */
    public Rpc<Q, R> storing(UnaryOperator<R> trim, Operation.Handler<R, R> restore) {
        return new Rpc<>(method, route, operation.idempotent(new TrimmingCodec<>(new Codec<>(method), trim, restore)));
    }

    /** See {@link Operation.Completion}. */
    public Rpc<Q, R> then(Operation.Completion<Q, R> last) {
        return new Rpc<>(method, route, operation.then(last));
    }

    Q emptyRequest() {
        return method.parseRequest(InputStream.nullInputStream());
    }

    /** A trimmed answer starts with a zero byte. No message does, so an earlier release cannot take it for a whole one. */
    private record TrimmingCodec<Q extends Message, R extends Message>(
            Codec<Q, R> whole, UnaryOperator<R> trim, Operation.Handler<R, R> restore)
            implements Operation.IdempotencyCodec<Q, R> {
        @Override
        public byte[] identify(Q request) {
            return whole.identify(request);
        }

        @Override
        public byte[] encode(R response) {
            R trimmed = trim.apply(response);
            byte[] encoded = whole.encode(trimmed);
            return trimmed.equals(response)
                    ? encoded
                    : ByteBuffer.allocate(1 + encoded.length)
                            .put((byte) 0)
                            .put(encoded)
                            .array();
        }

        @Override
        public R decode(byte[] stored, CallContext call) {
            return stored.length > 0 && stored[0] == 0
                    ? restore.handle(whole.decode(Arrays.copyOfRange(stored, 1, stored.length), call), call)
                    : whole.decode(stored, call);
        }
    }

    private record Codec<Q extends Message, R extends Message>(MethodDescriptor<Q, R> method)
            implements Operation.IdempotencyCodec<Q, R> {
        /** With the master key, a fingerprint would test a guess at a password far faster than its Argon2id allows. */
        @Override
        public byte[] identify(Q request) {
            Message.Builder rest = request.toBuilder();
            SecretFields.passwordsOf(request).forEach(rest::clearField);
            return rest.build().toByteArray();
        }

        @Override
        public byte[] encode(R response) {
            return response.toByteArray();
        }

        @Override
        public R decode(byte[] response, CallContext call) {
            return method.parseResponse(new ByteArrayInputStream(response));
        }
    }
}
