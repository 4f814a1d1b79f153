package io.pqtrust.kit.serving;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.Message;
import io.grpc.MethodDescriptor;
import io.pqtrust.api.Routes;
import io.pqtrust.api.v1.Route;
import io.pqtrust.kit.auth.Caller;
import io.pqtrust.kit.database.GroupCommit;
import java.io.InputStream;
import java.util.function.BiFunction;

/**
 * One RPC, its route and its handler. A handler runs only for an admitted caller, and in a transaction if it writes.
 *
 * @param onlyInserts whether it runs as {@link GroupCommit#together} has it, and not in a transaction of its own
 */
public record Rpc<Q extends Message, R extends Message>(
        MethodDescriptor<Q, R> method, Route route, BiFunction<Q, Caller, R> handler, boolean onlyInserts) {
    public static <Q extends Message, R extends Message> Rpc<Q, R> of(
            MethodDescriptor<Q, R> method, BiFunction<Q, Caller, R> handler) {
        return new Rpc<>(method, Routes.of(method), handler, false);
    }

    /** For a write that takes no lock, and changes the database by {@link GroupCommit#add} alone. */
    public static <Q extends Message, R extends Message> Rpc<Q, R> inserting(
            MethodDescriptor<Q, R> method, BiFunction<Q, Caller, R> handler) {
        return new Rpc<>(method, Routes.of(method), handler, true);
    }

    String name() {
        return requireNonNull(method.getBareMethodName());
    }

    Q emptyRequest() {
        return method.parseRequest(InputStream.nullInputStream());
    }
}
