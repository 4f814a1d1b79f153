package io.pqtrust.kit.serving;

import io.grpc.Attributes;
import io.grpc.ServerTransportFilter;
import io.grpc.Status;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** Closes each connection beyond a number, of which gRPC has none of its own. */
final class GrpcConnections extends ServerTransportFilter {
    private static final Attributes.Key<Boolean> COUNTED = Attributes.Key.create("counted");

    private final int most;
    private final Semaphore places;

    GrpcConnections(int most) {
        this.most = most;
        places = new Semaphore(most);
    }

    @Override
    public Attributes transportReady(Attributes transport) {
        if (!places.tryAcquire()) {
            throw Status.UNAVAILABLE
                    .withDescription("this replica has " + most + " connections (PQTRUST_LIMIT_CONNECTIONS)")
                    .asRuntimeException();
        }
        return transport.toBuilder().set(COUNTED, true).build();
    }

    @Override
    public void transportTerminated(@Nullable Attributes transport) {
        if (transport != null && transport.get(COUNTED) != null) {
            places.release();
        }
    }
}
