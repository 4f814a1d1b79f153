package io.pqtrust.kit.serving;

import com.google.protobuf.Message;
import io.grpc.MethodDescriptor;
import io.grpc.ServiceDescriptor;
import java.util.List;

/** A handler for every RPC of one protobuf service. Each such bean is served over gRPC and HTTP. */
public interface Api {
    ServiceDescriptor service();

    List<Rpc<?, ?>> rpcs();

    /** One of {@link #rpcs}, for a protocol that serves it in its own way. */
    @SuppressWarnings("unchecked") // An RPC has its method's types.
    default <Q extends Message, R extends Message> Rpc<Q, R> rpc(MethodDescriptor<Q, R> method) {
        return (Rpc<Q, R>) rpcs().stream()
                .filter(rpc -> rpc.method().equals(method))
                .findFirst()
                .orElseThrow();
    }
}
