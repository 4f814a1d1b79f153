package io.pqtrust.e2e.fabric;

import io.grpc.Grpc;
import io.grpc.ManagedChannel;
import io.grpc.Server;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.TlsChannelCredentials;
import io.grpc.TlsServerCredentials;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.StreamObserver;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.hyperledger.fabric.protos.gateway.CommitStatusResponse;
import org.hyperledger.fabric.protos.gateway.EndorseRequest;
import org.hyperledger.fabric.protos.gateway.EndorseResponse;
import org.hyperledger.fabric.protos.gateway.EvaluateRequest;
import org.hyperledger.fabric.protos.gateway.EvaluateResponse;
import org.hyperledger.fabric.protos.gateway.GatewayGrpc;
import org.hyperledger.fabric.protos.gateway.SignedCommitStatusRequest;
import org.hyperledger.fabric.protos.gateway.SubmitRequest;
import org.hyperledger.fabric.protos.gateway.SubmitResponse;
import org.hyperledger.fabric.protos.peer.EndorserGrpc;
import org.hyperledger.fabric.protos.peer.ProposalResponse;
import org.hyperledger.fabric.protos.peer.SignedProposal;

/**
 * A further Gateway of an organisation's, which passes calls on to its real one and fails where a test says. It asks for
 * a TLS client certificate, and has no block stream.
 */
final class FaultyGateway extends GatewayGrpc.GatewayImplBase implements AutoCloseable {
    volatile UnaryOperator<EndorseRequest> beforeEndorse = UnaryOperator.identity();
    /** Is given the act of passing the transaction on. */
    volatile Consumer<Runnable> onSubmit = Runnable::run;

    final AtomicInteger statusesToLose = new AtomicInteger();

    private final Map<String, String> settings;
    private final ManagedChannel transport;
    private final GatewayGrpc.GatewayBlockingStub peer;
    private final Server server;

    FaultyGateway(Map<String, String> adapterSettings) throws IOException {
        Path root = Path.of(adapterSettings.get("PQTRUST_FABRIC_TLS_ROOT"));
        transport = Grpc.newChannelBuilder(
                        adapterSettings.get("PQTRUST_FABRIC_PEER"),
                        TlsChannelCredentials.newBuilder()
                                .trustManager(root.toFile())
                                .keyManager(
                                        new File(adapterSettings.get("PQTRUST_FABRIC_TLS_CERT")),
                                        new File(adapterSettings.get("PQTRUST_FABRIC_TLS_KEY")))
                                .build())
                .build();
        peer = GatewayGrpc.newBlockingStub(transport);
        server = NettyServerBuilder.forAddress(
                        new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                        TlsServerCredentials.newBuilder()
                                .keyManager(
                                        root.resolveSibling("server.crt").toFile(),
                                        root.resolveSibling("server.key").toFile())
                                .trustManager(root.toFile())
                                .clientAuth(TlsServerCredentials.ClientAuth.REQUIRE)
                                .build())
                .addService(this)
                .addService(new EndorserGrpc.EndorserImplBase() {
                    @Override
                    public void processProposal(SignedProposal proposal, StreamObserver<ProposalResponse> client) {
                        answer(
                                client,
                                () -> EndorserGrpc.newBlockingStub(transport).processProposal(proposal));
                    }
                })
                .build()
                .start();
        settings = new HashMap<>(adapterSettings);
        settings.put("PQTRUST_FABRIC_PEER", "127.0.0.1:" + server.getPort());
    }

    static RuntimeException timeout() {
        return Status.DEADLINE_EXCEEDED.asRuntimeException();
    }

    /** The settings of an adapter that has this as its only peer. */
    Map<String, String> settings() {
        return new HashMap<>(settings);
    }

    @Override
    public void evaluate(EvaluateRequest request, StreamObserver<EvaluateResponse> client) {
        answer(client, () -> peer.evaluate(request));
    }

    @Override
    public void endorse(EndorseRequest request, StreamObserver<EndorseResponse> client) {
        answer(client, () -> peer.endorse(beforeEndorse.apply(request)));
    }

    @Override
    public void submit(SubmitRequest request, StreamObserver<SubmitResponse> client) {
        answer(client, () -> {
            onSubmit.accept(() -> peer.submit(request));
            return SubmitResponse.getDefaultInstance();
        });
    }

    @Override
    public void commitStatus(SignedCommitStatusRequest request, StreamObserver<CommitStatusResponse> client) {
        answer(client, () -> {
            if (statusesToLose.getAndDecrement() > 0) {
                throw timeout();
            }
            return peer.commitStatus(request);
        });
    }

    @Override
    public void close() {
        server.shutdownNow();
        transport.shutdownNow();
    }

    private static <T> void answer(StreamObserver<T> client, Supplier<T> call) {
        try {
            client.onNext(call.get());
            client.onCompleted();
        } catch (StatusRuntimeException e) {
            client.onError(e);
        }
    }
}
