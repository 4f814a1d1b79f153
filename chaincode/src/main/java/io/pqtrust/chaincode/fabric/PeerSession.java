package io.pqtrust.chaincode.fabric;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.grpc.stub.StreamObserver;
import io.pqtrust.pki.record.Records;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import org.hyperledger.fabric.protos.peer.ChaincodeAdditionalParams;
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

    private final Function<BulkState, Chaincode> chaincode;
    private final StreamObserver<ChaincodeMessage> peer;
    private final ExecutorService workers = Executors.newFixedThreadPool(THREADS);
    private final Map<Invocation, Task> running = new ConcurrentHashMap<>();
    private volatile ChaincodeAdditionalParams offer = ChaincodeAdditionalParams.getDefaultInstance();
    private boolean ended;

    private PeerSession(Function<BulkState, Chaincode> chaincode, StreamObserver<ChaincodeMessage> peer) {
        this.chaincode = chaincode;
        this.peer = peer;
    }

    static PeerSession open(
            String packageId, Function<BulkState, Chaincode> chaincode, StreamObserver<ChaincodeMessage> peer) {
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
            case READY ->
                offer = Records.stored(
                        ChaincodeAdditionalParams.parser(), message.getPayload().toByteArray());
            default -> {
                // REGISTERED needs no answer.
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
        Invocation invocation = Invocation.of(message);
        var task = new Task(
                message, chaincode.apply(new BulkState(offer, (type, payload) -> ask(invocation, type, payload))));
        running.put(invocation, task);
        workers.execute(task::call);
    }

    private ByteString ask(Invocation invocation, ChaincodeMessage.Type type, ByteString payload) {
        return requireNonNull(running.get(invocation))
                .ask(ChaincodeMessage.newBuilder()
                        .setType(type)
                        .setChannelId(invocation.channel())
                        .setTxid(invocation.transaction())
                        .setPayload(payload)
                        .build());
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

    /** Opens the shim's exchange with the peer to the requests that its stub lacks. */
    private final class Task extends ChaincodeInvocationTask {
        private volatile String complaint = "";

        Task(ChaincodeMessage message, Chaincode chaincode) {
            super(message, message.getType(), PeerSession.this::send, chaincode);
        }

        ByteString ask(ChaincodeMessage request) {
            return invoke(request);
        }

        @Override
        public void postMessage(ChaincodeMessage answer) throws InterruptedException {
            complaint = answer.getType() == ChaincodeMessage.Type.ERROR
                    ? answer.getPayload().toStringUtf8()
                    : "";
            super.postMessage(answer);
        }

        /** The shim drops the peer's reason for an error. */
        @Override
        protected ByteString invoke(ChaincodeMessage request) {
            try {
                return super.invoke(request);
            } catch (RuntimeException e) {
                throw complaint.isEmpty() ? e : ProblemEncoding.byPeer(complaint, e);
            }
        }
    }
}
