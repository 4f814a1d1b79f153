package io.pqtrust.bridge;

import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.StatusException;
import io.grpc.stub.BlockingClientCall;
import io.grpc.stub.ClientCalls;
import org.hyperledger.fabric.protos.common.Envelope;
import org.hyperledger.fabric.protos.orderer.AtomicBroadcastGrpc;
import org.hyperledger.fabric.protos.orderer.BroadcastResponse;

/** The ordering service's Broadcast. */
record Orderer(ManagedChannel channel) {
    void broadcast(Envelope transaction) throws InterruptedException, StatusException {
        BlockingClientCall<Envelope, BroadcastResponse> call = ClientCalls.blockingBidiStreamingCall(
                channel, AtomicBroadcastGrpc.getBroadcastMethod(), CallOptions.DEFAULT);
        BroadcastResponse response;
        try {
            call.write(transaction);
            call.halfClose();
            response = call.read();
        } catch (StatusException e) {
            channel.resetConnectBackoff();
            throw e;
        } finally {
            call.cancel("answered", null);
        }
        if (response == null) {
            throw Status.UNAVAILABLE.withDescription("the orderer hung up").asException();
        }
        if (response.getStatus() != org.hyperledger.fabric.protos.common.Status.SUCCESS) {
            throw Status.ABORTED
                    .withDescription("the orderer answered %s: %s".formatted(response.getStatus(), response.getInfo()))
                    .asException();
        }
    }
}
