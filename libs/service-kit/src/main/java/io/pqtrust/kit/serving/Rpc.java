package io.pqtrust.kit.serving;

import com.google.protobuf.Message;
import io.grpc.MethodDescriptor;
import io.pqtrust.api.Routes;
import io.pqtrust.api.v1.Route;
import io.pqtrust.kit.audit.SecretFields;
import io.pqtrust.kit.database.GroupCommit;
import io.pqtrust.kit.pipeline.Operation;
import java.io.ByteArrayInputStream;
import java.io.InputStream;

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

    /** See {@link Operation.Completion}. */
    public Rpc<Q, R> then(Operation.Completion<Q, R> last) {
        return new Rpc<>(method, route, operation.then(last));
    }

    Q emptyRequest() {
        return method.parseRequest(InputStream.nullInputStream());
    }

    private record Codec<Q extends Message, R extends Message>(MethodDescriptor<Q, R> method)
            implements Operation.IdempotencyCodec<Q, R> {
        /** With the master key, a fingerprint would test a guess at a password far faster than its Argon2id allows. */
        @Override
        public byte[] identify(Q request) {
            Message.Builder rest = request.toBuilder();
            request.getAllFields().keySet().stream()
                    .filter(SecretFields::isPassword)
                    .forEach(rest::clearField);
            return rest.build().toByteArray();
        }

        @Override
        public byte[] encode(R response) {
            return response.toByteArray();
        }

        @Override
        public R decode(byte[] response) {
            return method.parseResponse(new ByteArrayInputStream(response));
        }
    }
}
