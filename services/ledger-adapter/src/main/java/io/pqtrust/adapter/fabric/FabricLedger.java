package io.pqtrust.adapter.fabric;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.pqtrust.adapter.ledger.Block;
import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.adapter.ledger.LedgerException;
import io.pqtrust.adapter.ledger.LedgerException.Stage;
import java.util.List;
import java.util.NoSuchElementException;
import org.hyperledger.fabric.client.CloseableIterator;
import org.hyperledger.fabric.client.CommitStatusException;
import org.hyperledger.fabric.client.GatewayException;
import org.hyperledger.fabric.client.GatewayRuntimeException;
import org.hyperledger.fabric.client.Network;
import org.hyperledger.fabric.client.Proposal;
import org.hyperledger.fabric.client.Status;
import org.hyperledger.fabric.client.SubmitException;
import org.hyperledger.fabric.client.Transaction;

/** One Fabric channel. */
final class FabricLedger implements Ledger {
    private final Network network;
    private final String organisation;
    private final Failures failures;

    FabricLedger(Network network, String organisation, Failures failures) {
        this.network = network;
        this.organisation = organisation;
        this.failures = failures;
    }

    @Override
    public String channel() {
        return network.getName();
    }

    @Override
    public ByteString evaluate(String contract, String function, List<ByteString> arguments) {
        try {
            // Left to itself the Gateway asks whichever peer is furthest ahead, be it another organisation's.
            return ByteString.copyFrom(proposal(contract, function, arguments)
                    .setEndorsingOrganizations(organisation)
                    .build()
                    .evaluate());
        } catch (GatewayException e) {
            throw failures.ofProposal(Stage.EVALUATE, "cannot query " + contract + " on " + channel(), e);
        }
    }

    @Override
    public Endorsed endorse(String contract, String function, List<ByteString> arguments) {
        try {
            return new EndorsedTransaction(
                    proposal(contract, function, arguments).build().endorse());
        } catch (GatewayException e) {
            throw failures.ofProposal(Stage.ENDORSE, "no endorsement for " + contract + " on " + channel(), e);
        }
    }

    @Override
    public Blocks blocks(long from) {
        try {
            return new BlockStream(
                    network.newBlockEventsRequest().startBlock(from).build().getEvents());
        } catch (GatewayRuntimeException e) {
            throw failures.of(Stage.BLOCKS, "cannot read the blocks of " + channel(), e);
        }
    }

    private Proposal.Builder proposal(String contract, String function, List<ByteString> arguments) {
        return network.getContract(contract)
                .newProposal(function)
                .addArguments(arguments.stream().map(ByteString::toByteArray).toArray(byte[][]::new));
    }

    private final class EndorsedTransaction implements Endorsed {
        private final Transaction transaction;

        EndorsedTransaction(Transaction transaction) {
            this.transaction = transaction;
        }

        @Override
        public ByteString result() {
            return ByteString.copyFrom(transaction.getResult());
        }

        @Override
        public void submit() {
            String named = "transaction " + transaction.getTransactionId();
            Status status;
            try {
                status = transaction.submitAsync().getStatus();
            } catch (SubmitException e) {
                throw failures.of(Stage.SUBMIT, named + " was not acknowledged by an orderer, but may yet commit", e);
            } catch (CommitStatusException e) {
                throw failures.of(Stage.COMMIT_STATUS, named + " was ordered, but its outcome is not known", e);
            }
            if (!status.isSuccessful()) {
                throw Failures.invalid(named, status.getCode());
            }
        }
    }

    private final class BlockStream implements Blocks {
        private final CloseableIterator<org.hyperledger.fabric.protos.common.Block> stream;

        BlockStream(CloseableIterator<org.hyperledger.fabric.protos.common.Block> stream) {
            this.stream = stream;
        }

        @Override
        public Block next() {
            String failure = "cannot read the blocks of " + channel();
            try {
                if (!stream.hasNext()) {
                    String why = Thread.currentThread().isInterrupted() ? "interrupted" : "the stream has ended";
                    throw new LedgerException(Stage.BLOCKS, failure + ": " + why, null);
                }
                return BlockParser.parse(stream.next());
            } catch (GatewayRuntimeException e) {
                throw failures.of(Stage.BLOCKS, failure, e);
            } catch (InvalidProtocolBufferException e) {
                throw new LedgerException(Stage.BLOCKS, failure + ": the peer sent a malformed block", e);
            } catch (NoSuchElementException e) {
                throw new LedgerException(
                        Stage.BLOCKS,
                        "%s (%s); check that the peer has joined it, and that this identity of %s may read it"
                                .formatted(failure, e.getMessage(), organisation),
                        e);
            }
        }

        @Override
        public void close() {
            stream.close();
        }
    }
}
