package io.pqtrust.adapter.fabric;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.pqtrust.adapter.ledger.Block;
import io.pqtrust.adapter.ledger.Finding;
import io.pqtrust.adapter.ledger.HashedBlock;
import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.adapter.ledger.LedgerException;
import io.pqtrust.adapter.ledger.LedgerException.Stage;
import io.pqtrust.chaincode.Contract;
import io.pqtrust.pki.record.Records;
import java.time.Duration;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.hyperledger.fabric.client.CloseableIterator;
import org.hyperledger.fabric.client.GatewayException;
import org.hyperledger.fabric.client.GatewayRuntimeException;
import org.hyperledger.fabric.client.Proposal;
import org.hyperledger.fabric.client.Transaction;
import org.hyperledger.fabric.protos.common.BlockchainInfo;
import org.hyperledger.fabric.protos.peer.lifecycle.QueryChaincodeDefinitionsResult;

/** One Fabric channel. */
final class FabricLedger implements Ledger {
    /** A peer that takes longer over its own height is not worth waiting for in a diagnosis. */
    private static final Duration PROBE = Duration.ofSeconds(10);

    private final String channel;
    private final FabricSettings settings;
    private final Set<BlockStream> streams = ConcurrentHashMap.newKeySet();
    private final Failover peers;

    FabricLedger(String channel, List<Peer> peers, FabricSettings settings) {
        this.channel = channel;
        this.settings = settings;
        // A peer that is cut off from the orderers keeps its streams open and silent. Their readers start again.
        this.peers = new Failover(
                peers,
                chosen -> streams.stream()
                        .filter(stream -> !stream.peer.equals(chosen))
                        .forEach(BlockStream::close));
    }

    @Override
    public String channel() {
        return channel;
    }

    @Override
    public ByteString evaluate(String contract, String function, List<ByteString> arguments) {
        return peers.call(peer -> evaluate(peer, settings.timeout(), contract, function, arguments));
    }

    @Override
    public Endorsed endorse(String contract, String function, List<ByteString> arguments) {
        Transaction transaction = peers.call(peer -> {
            try {
                return proposal(peer, contract, function, arguments).build().endorse();
            } catch (GatewayException e) {
                throw peer.failures().ofProposal(Stage.ENDORSE, "no endorsement for " + contract + " on " + channel, e);
            }
        });
        // Checked afterwards, which leaves no gap: sequences only rise, and the peers void a transaction whose
        // chaincode was redefined after its endorsement.
        for (Finding definition : definitions()) {
            if (!definition.ok()) {
                throw new LedgerException(Stage.PIN, definition.detail(), null);
            }
        }
        return new FabricTransaction(channel, transaction, peers, settings);
    }

    @Override
    public Blocks blocks(long from) {
        return stream(from);
    }

    @Override
    public void examine(long from, long to, Predicate<HashedBlock> reader) {
        try (BlockStream stream = stream(from)) {
            for (long number = from; number < to; number++) {
                if (!reader.test(stream.receive(BlockHashes::of))) {
                    return;
                }
            }
        }
    }

    private BlockStream stream(long from) {
        Peer peer = peers.current();
        try {
            var stream = new BlockStream(
                    peer,
                    peer.gateway()
                            .getNetwork(channel)
                            .newBlockEventsRequest()
                            .startBlock(from)
                            .build()
                            .getEvents());
            streams.add(stream);
            return stream;
        } catch (GatewayRuntimeException e) {
            peers.leave(peer);
            throw peer.failures().of(Stage.BLOCKS, "cannot read the blocks of " + channel, e);
        }
    }

    @Override
    public long height() {
        return peers.call(peer -> height(peer, settings.timeout()));
    }

    @Override
    public List<Finding> definitions() {
        ByteString answer = evaluate("_lifecycle", "QueryChaincodeDefinitions", List.of(ByteString.EMPTY));
        var committed = Records.parse(QueryChaincodeDefinitionsResult.parser(), answer, "list of chaincodes")
                .getChaincodeDefinitionsList();
        return Contract.all().stream()
                .map(Contract::name)
                .map(contract -> settings.pins()
                        .compare(
                                channel,
                                contract,
                                committed.stream()
                                        .filter(definition ->
                                                definition.getName().equals(contract))
                                        .map(definition ->
                                                new Pins.Definition(definition.getVersion(), definition.getSequence()))
                                        .findFirst()))
                .toList();
    }

    @Override
    public List<Finding> peers() {
        return peers.all().stream()
                .map(peer -> Finding.of(
                        "peer " + peer.address(),
                        () -> "has " + height(peer, PROBE) + " blocks, and admits this identity of "
                                + settings.mspId()))
                .toList();
    }

    @Override
    public void leaveStalledPeer() {
        peers.leaveIfStalled(peer -> height(peer, PROBE));
    }

    private long height(Peer peer, Duration patience) {
        ByteString answer = evaluate(peer, patience, "qscc", "GetChainInfo", List.of(ByteString.copyFromUtf8(channel)));
        return Records.parse(BlockchainInfo.parser(), answer, "peer's height").getHeight();
    }

    private ByteString evaluate(
            Peer peer, Duration patience, String contract, String function, List<ByteString> arguments) {
        try {
            // Left to itself the Gateway asks whichever peer is furthest ahead, be it another organisation's.
            return ByteString.copyFrom(proposal(peer, contract, function, arguments)
                    .setEndorsingOrganizations(settings.mspId())
                    .build()
                    .evaluate(options -> options.withDeadlineAfter(patience)));
        } catch (GatewayException e) {
            throw peer.failures().ofProposal(Stage.EVALUATE, "cannot query " + contract + " on " + channel, e);
        }
    }

    private Proposal.Builder proposal(Peer peer, String contract, String function, List<ByteString> arguments) {
        return peer.gateway()
                .getNetwork(channel)
                .getContract(contract)
                .newProposal(function)
                .addArguments(arguments.stream().map(ByteString::toByteArray).toArray(byte[][]::new));
    }

    private interface Reading<T> {
        T of(org.hyperledger.fabric.protos.common.Block block) throws InvalidProtocolBufferException;
    }

    private final class BlockStream implements Blocks {
        private final Peer peer;
        private final CloseableIterator<org.hyperledger.fabric.protos.common.Block> stream;

        BlockStream(Peer peer, CloseableIterator<org.hyperledger.fabric.protos.common.Block> stream) {
            this.peer = peer;
            this.stream = stream;
        }

        @Override
        public Block next() {
            try {
                return receive(BlockParser::parse);
            } catch (LedgerException e) {
                if (!Thread.currentThread().isInterrupted()) {
                    peers.leave(peer);
                }
                throw e;
            }
        }

        @Override
        public void close() {
            streams.remove(this);
            stream.close();
        }

        private <T> T receive(Reading<T> reading) {
            String failure = "cannot read the blocks of " + channel;
            try {
                if (!stream.hasNext()) {
                    String why = Thread.currentThread().isInterrupted() ? "interrupted" : "the stream has ended";
                    throw new LedgerException(Stage.BLOCKS, failure + ": " + why, null);
                }
                return reading.of(stream.next());
            } catch (GatewayRuntimeException e) {
                throw peer.failures().of(Stage.BLOCKS, failure, e);
            } catch (InvalidProtocolBufferException e) {
                throw new LedgerException(Stage.BLOCKS, failure + ": the peer sent a malformed block", e);
            } catch (NoSuchElementException e) {
                throw new LedgerException(
                        Stage.BLOCKS,
                        "%s (%s); check that the peer has joined it, and that this identity of %s may read it"
                                .formatted(failure, e.getMessage(), settings.mspId()),
                        e);
            }
        }
    }
}
