package io.pqtrust.bridge;

import io.grpc.ManagedChannel;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.util.function.Function;
import org.hyperledger.fabric.protos.common.Envelope;
import org.hyperledger.fabric.protos.peer.DeliverGrpc;
import org.hyperledger.fabric.protos.peer.DeliverResponse;

/** Passes the peer's block streams through unchanged. The peer checks the client's signature itself. */
final class DeliverRelay extends DeliverGrpc.DeliverImplBase {
    private final ManagedChannel peer;

    DeliverRelay(ManagedChannel peer) {
        this.peer = peer;
    }

    @Override
    public StreamObserver<Envelope> deliver(StreamObserver<DeliverResponse> client) {
        return relay(client, DeliverGrpc.newStub(peer)::deliver);
    }

    @Override
    public StreamObserver<Envelope> deliverFiltered(StreamObserver<DeliverResponse> client) {
        return relay(client, DeliverGrpc.newStub(peer)::deliverFiltered);
    }

    @Override
    public StreamObserver<Envelope> deliverWithPrivateData(StreamObserver<DeliverResponse> client) {
        return relay(client, DeliverGrpc.newStub(peer)::deliverWithPrivateData);
    }

    private StreamObserver<Envelope> relay(
            StreamObserver<DeliverResponse> client,
            Function<StreamObserver<DeliverResponse>, StreamObserver<Envelope>> call) {
        // The context ends the peer's stream when the client leaves; the handler lets late blocks be dropped quietly.
        ((ServerCallStreamObserver<DeliverResponse>) client).setOnCancelHandler(() -> {});
        peer.resetConnectBackoff();
        return call.apply(client);
    }
}
