package io.pqtrust.kit.serving;

import com.google.protobuf.Message;
import io.grpc.MethodDescriptor;
import io.pqtrust.api.Routes;
import io.pqtrust.api.v1.Route;
import io.pqtrust.kit.auth.Caller;
import java.io.InputStream;
import java.util.function.BiFunction;

/** One RPC, its route and its handler. A handler runs only for an admitted caller, and in a transaction if it writes. */
public record Operation<Q extends Message, R extends Message>(
        MethodDescriptor<Q, R> method, Route route, BiFunction<Q, Caller, R> handler) {

    public static <Q extends Message, R extends Message> Operation<Q, R> of(
            MethodDescriptor<Q, R> method, BiFunction<Q, Caller, R> handler) {
        return new Operation<>(method, Routes.of(method), handler);
    }

    Q emptyRequest() {
        return method.parseRequest(InputStream.nullInputStream());
    }
}
