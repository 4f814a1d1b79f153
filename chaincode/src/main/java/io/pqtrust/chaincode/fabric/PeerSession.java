package io.pqtrust.chaincode.fabric;

import io.grpc.stub.StreamObserver;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.hyperledger.fabric.protos.peer.ChaincodeID;
import org.hyperledger.fabric.protos.peer.ChaincodeMessage;
import org.hyperledger.fabric.shim.Chaincode;
import org.hyperledger.fabric.shim.impl.ChaincodeInvocationTask;
import org.hyperledger.fabric.traces.Traces;

/**
 * One peer's connection: hands each invocation to the shim, and each of the peer's answers to the invocation that
 * waits for it.
 *
 * <p>The shim's own dispatcher forgets an invocation only after it has sent the result. When PqUser calls PqCa twice
 * in a transaction, both calls have the same id, so it can forget the second in place of the first.
 */
final class PeerSession implements StreamObserver<ChaincodeMessage> {
    /** More than the processors, since an invocation spends much of its time waiting for the peer. */
    private static final int THREADS = 4 * Runtime.getRuntime().availableProcessors();

    static {
        // The shim insists on a tracer; this one does nothing.
        Traces.initialize(new Properties());
    }

    private record Invocation(String channel, String transaction) {
        static Invocation of(ChaincodeMessage message) {
            return new Invocation(message.getChannelId(), message.getTxid());
        }
    }

    private final Chaincode chaincode;
    private final StreamObserver<ChaincodeMessage> peer;
    private final ExecutorService workers = Executors.newFixedThreadPool(THREADS);
    private final Map<Invocation, ChaincodeInvocationTask> running = new ConcurrentHashMap<>();
    private boolean ended;

    private PeerSession(Chaincode chaincode, StreamObserver<ChaincodeMessage> peer) {
        this.chaincode = chaincode;
        this.peer = peer;
    }

    static PeerSession open(String packageId, Chaincode chaincode, StreamObserver<ChaincodeMessage> peer) {
        PeerSession session = new PeerSession(chaincode, peer);
        session.send(ChaincodeMessage.newBuilder()
                .setType(ChaincodeMessage.Type.REGISTER)
                .setPayload(ChaincodeID.newBuilder().setName(packageId).build().toByteString())
                .build());
        return session;
    }

    @Override
    public void onNext(ChaincodeMessage message) {
        switch (message.getType()) {
            case INIT, TRANSACTION -> begin(message);
            case RESPONSE, ERROR -> resume(message);
            case KEEPALIVE -> send(message);
            default -> {
                // REGISTERED and READY end the handshake, and need no answer.
            }
        }
    }

    @Override
    public synchronized void onError(Throwable cause) {
        ended = true;
        workers.shutdownNow();
    }

    @Override
    public synchronized void onCompleted() {
        ended = true;
        workers.shutdownNow();
        peer.onCompleted();
    }

    private void begin(ChaincodeMessage message) {
        ChaincodeInvocationTask task = new ChaincodeInvocationTask(message, message.getType(), this::send, chaincode);
        running.put(Invocation.of(message), task);
        workers.execute(task::call);
    }

    private void resume(ChaincodeMessage answer) {
        ChaincodeInvocationTask task = running.get(Invocation.of(answer));
        if (task == null) {
            return;
        }
        try {
            task.postMessage(answer);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized void send(ChaincodeMessage message) {
        if (message.getType() == ChaincodeMessage.Type.COMPLETED || message.getType() == ChaincodeMessage.Type.ERROR) {
            running.remove(Invocation.of(message));
        }
        if (!ended) {
            peer.onNext(message);
        }
    }
}
