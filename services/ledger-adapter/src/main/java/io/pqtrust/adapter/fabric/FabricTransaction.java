package io.pqtrust.adapter.fabric;

import com.google.protobuf.ByteString;
import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.adapter.ledger.LedgerException;
import io.pqtrust.adapter.ledger.LedgerException.Stage;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.hyperledger.fabric.client.CommitStatusException;
import org.hyperledger.fabric.client.Status;
import org.hyperledger.fabric.client.SubmitException;
import org.hyperledger.fabric.client.Transaction;
import org.hyperledger.fabric.client.identity.Identity;
import org.hyperledger.fabric.protos.gateway.CommitStatusRequest;
import org.hyperledger.fabric.protos.gateway.SignedCommitStatusRequest;
import org.hyperledger.fabric.protos.msp.SerializedIdentity;

/**
 * An endorsed transaction. A failed call does not tell whether it committed, so its status is looked up by its id.
 * Sending the same bytes again is safe, since Fabric commits an id only once.
 */
final class FabricTransaction implements Ledger.Endorsed {
    /**
     * How long to wait for the status of a transaction that no orderer acknowledged. The Gateway answers only once it
     * is in a block.
     */
    private static final Duration LOOK_UP = Duration.ofSeconds(5);

    /** Several times the usual batch timeout, so that a slow network is seldom sent a transaction twice. */
    private static final Duration COMMIT = Duration.ofSeconds(10);

    private final String channel;
    private final Transaction transaction;
    private final Failover peers;
    private final FabricSettings settings;

    FabricTransaction(String channel, Transaction transaction, Failover peers, FabricSettings settings) {
        this.channel = channel;
        this.transaction = transaction;
        this.peers = peers;
        this.settings = settings;
    }

    @Override
    public ByteString result() {
        return ByteString.copyFrom(transaction.getResult());
    }

    @Override
    public void submit() {
        Status status = peers.call(this::order)
                .or(this::timelyStatus)
                // A peer that restarts ends the first wait.
                .or(this::timelyStatus)
                // An orderer acknowledges a transaction before it is durable, and loses it if it stops.
                .or(() -> peers.call(this::order))
                .orElseGet(() -> status(settings.timeout()));
        if (!status.isSuccessful()) {
            throw GatewayErrors.invalid(name(), status.getCode());
        }
    }

    /** Returns the status if it had to be looked up, and nothing once an orderer has acknowledged the transaction. */
    private Optional<Status> order(Peer peer) {
        try {
            peer.client().gateway().newTransaction(transaction.getBytes()).submitAsync();
            return Optional.empty();
        } catch (SubmitException e) {
            LedgerException failure = peer.client()
                    .failures()
                    .of(Stage.SUBMIT, name() + " was not acknowledged by an orderer, but may yet commit", e);
            try {
                return Optional.of(status(LOOK_UP));
            } catch (LedgerException notFound) {
                failure.addSuppressed(notFound);
                throw failure;
            }
        }
    }

    private Optional<Status> timelyStatus() {
        try {
            return Optional.of(status(COMMIT));
        } catch (LedgerException late) {
            if (Thread.currentThread().isInterrupted()) {
                throw late;
            }
            return Optional.empty();
        }
    }

    private Status status(Duration longest) {
        Duration patience = Collections.min(List.of(longest, settings.timeout()));
        return peers.call(peer -> {
            PeerClient client = peer.client();
            try {
                return client.gateway()
                        .newCommit(statusRequest(client.gateway().getIdentity()))
                        .getStatus(options -> options.withDeadlineAfter(patience));
            } catch (CommitStatusException e) {
                throw client.failures().of(Stage.COMMIT_STATUS, name() + " was sent, but its outcome is not known", e);
            }
        });
    }

    /** The client builds this only after an acknowledged submit. */
    private byte[] statusRequest(Identity identity) {
        return SignedCommitStatusRequest.newBuilder()
                .setRequest(CommitStatusRequest.newBuilder()
                        .setChannelId(channel)
                        .setTransactionId(transaction.getTransactionId())
                        .setIdentity(SerializedIdentity.newBuilder()
                                .setMspid(identity.getMspId())
                                .setIdBytes(ByteString.copyFrom(identity.getCredentials()))
                                .build()
                                .toByteString())
                        .build()
                        .toByteString())
                .build()
                .toByteArray();
    }

    private String name() {
        return "transaction " + transaction.getTransactionId();
    }
}
