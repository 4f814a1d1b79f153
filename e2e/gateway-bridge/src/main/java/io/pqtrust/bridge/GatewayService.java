package io.pqtrust.bridge;

import com.google.protobuf.InvalidProtocolBufferException;
import io.grpc.Status;
import io.grpc.StatusException;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.hyperledger.fabric.protos.gateway.CommitStatusRequest;
import org.hyperledger.fabric.protos.gateway.CommitStatusResponse;
import org.hyperledger.fabric.protos.gateway.EndorseRequest;
import org.hyperledger.fabric.protos.gateway.EndorseResponse;
import org.hyperledger.fabric.protos.gateway.EvaluateRequest;
import org.hyperledger.fabric.protos.gateway.EvaluateResponse;
import org.hyperledger.fabric.protos.gateway.GatewayGrpc;
import org.hyperledger.fabric.protos.gateway.SignedCommitStatusRequest;
import org.hyperledger.fabric.protos.gateway.SubmitRequest;
import org.hyperledger.fabric.protos.gateway.SubmitResponse;
import org.hyperledger.fabric.protos.peer.ProposalResponse;

/** The Gateway of one peer. The caller's deadline carries over to the nodes through gRPC's context. */
final class GatewayService extends GatewayGrpc.GatewayImplBase {
    private final Peer local;
    private final List<Peer> peers;
    private final Orderer orderer;
    private final Commits commits;

    GatewayService(Peer local, List<Peer> peers, Orderer orderer, Commits commits) {
        this.local = local;
        this.peers = peers;
        this.orderer = orderer;
        this.commits = commits;
    }

    @Override
    public void evaluate(EvaluateRequest request, StreamObserver<EvaluateResponse> client) {
        answer(client, () -> {
            Peer peer = peersOf(request.getTargetOrganizationsList()).getFirst();
            return EvaluateResponse.newBuilder()
                    .setResult(peer.evaluate(request.getProposedTransaction()).getResponse())
                    .build();
        });
    }

    @Override
    public void endorse(EndorseRequest request, StreamObserver<EndorseResponse> client) {
        answer(client, () -> {
            List<ProposalResponse> responses = peersOf(request.getEndorsingOrganizationsList()).stream()
                    .map(peer -> peer.endorse(request.getProposedTransaction()))
                    .toList();
            return EndorseResponse.newBuilder()
                    .setPreparedTransaction(Transactions.assemble(request.getProposedTransaction(), responses))
                    .build();
        });
    }

    @Override
    public void submit(SubmitRequest request, StreamObserver<SubmitResponse> client) {
        answer(client, () -> {
            orderer.broadcast(request.getPreparedTransaction());
            return SubmitResponse.getDefaultInstance();
        });
    }

    @Override
    public void commitStatus(SignedCommitStatusRequest signed, StreamObserver<CommitStatusResponse> client) {
        CommitStatusRequest request;
        try {
            request = CommitStatusRequest.parseFrom(signed.getRequest());
        } catch (InvalidProtocolBufferException e) {
            client.onError(malformed(e));
            return;
        }
        CompletableFuture<Void> answered = commits.await(request.getChannelId(), request.getTransactionId())
                .thenAccept(status -> answer(client, () -> status));
        ((ServerCallStreamObserver<?>) client).setOnCancelHandler(() -> answered.cancel(false));
    }

    /** The peers of the named organisations, or all of them if none is named; the local one first. */
    private List<Peer> peersOf(List<String> organisations) {
        List<Peer> chosen = peers.stream()
                .filter(peer -> organisations.isEmpty()
                        || organisations.contains(peer.organisation().id()))
                .sorted(Comparator.comparing(peer -> !peer.equals(local)))
                .toList();
        if (chosen.size() < organisations.size()) {
            throw Status.UNAVAILABLE
                    .withDescription("not every one of " + organisations + " has a peer")
                    .asRuntimeException();
        }
        return chosen;
    }

    private interface Call<T> {
        T make() throws InvalidProtocolBufferException, InterruptedException, StatusException;
    }

    private static <T> void answer(StreamObserver<T> client, Call<T> call) {
        try {
            client.onNext(call.make());
            client.onCompleted();
        } catch (StatusException | StatusRuntimeException e) {
            client.onError(e);
        } catch (InvalidProtocolBufferException e) {
            client.onError(malformed(e));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            client.onError(Status.CANCELLED.asException());
        }
    }

    private static StatusException malformed(InvalidProtocolBufferException e) {
        return Status.INVALID_ARGUMENT.withDescription(e.getMessage()).asException();
    }
}
