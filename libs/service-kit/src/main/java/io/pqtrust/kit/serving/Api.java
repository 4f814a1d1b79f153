package io.pqtrust.kit.serving;

import io.grpc.ServiceDescriptor;
import java.util.List;

/** A feature's face: a handler for every operation of one protobuf service. Each such bean is served. */
public interface Api {
    ServiceDescriptor service();

    List<Rpc<?, ?>> rpcs();
}
