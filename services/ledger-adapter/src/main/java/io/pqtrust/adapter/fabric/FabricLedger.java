package io.pqtrust.adapter.fabric;

import com.google.protobuf.ByteString;
import io.pqtrust.adapter.ledger.Block;
import io.pqtrust.adapter.ledger.CheckResult;
import io.pqtrust.adapter.ledger.HashedBlock;
import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.adapter.ledger.LedgerException;
import io.pqtrust.adapter.ledger.LedgerException.Stage;
import io.pqtrust.api.ProblemException;
import io.pqtrust.chaincode.Contract;
import io.pqtrust.chaincode.TransientRecords;
import io.pqtrust.pki.record.Records;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.hyperledger.fabric.client.GatewayException;
import org.hyperledger.fabric.client.Proposal;
import org.hyperledger.fabric.client.Transaction;
import org.hyperledger.fabric.protos.common.BlockchainInfo;
import org.hyperledger.fabric.protos.peer.lifecycle.QueryChaincodeDefinitionsResult;

/** One Fabric channel. */
final class FabricLedger implements Ledger {
    /** How long a health check waits for a peer to report its height. */
    static final Duration PROBE = Duration.ofSeconds(10);

    private static final List<String> ANCHORING =
            Contract.anchoring().stream().map(Contract::name).toList();

    private record Call(
            String contract, String function, List<ByteString> arguments, Map<String, ByteString> transientFields) {
        Call storingOnce() {
            if (!function.equals(Contract.SUBMIT) || arguments.size() != 1) {
                return this;
            }
            var batch = TransientRecords.split(arguments.getFirst());
            return new Call(
                    contract,
                    function,
                    List.of(batch.argument()),
                    Map.of(TransientRecords.FIELD, batch.transientBatch()));
        }
    }

    private final String channel;
    private final FabricSettings settings;
    private final Failover peers;
    private final BlockStreams streams;
    private volatile boolean purges;
    private volatile PeerRanges lastSeen;
    private volatile Optional<String> stall = Optional.empty();

    FabricLedger(String channel, List<Peer> peers, FabricSettings settings) {
        this.channel = channel;
        this.settings = settings;
        this.lastSeen = new PeerRanges(channel, Map.of());
        this.peers = new Failover(peers, this::onPeerChange);
        this.streams = new BlockStreams(channel, this.peers, settings.timeout());
    }

    private void onPeerChange() {
        streams.closeStreamsOfOldPeers();
    }

    @Override
    public String channel() {
        return channel;
    }

    @Override
    public ByteString evaluate(
            String contract, String function, List<ByteString> arguments, Map<String, ByteString> transientFields) {
        requirePinnedForTransientData(contract, transientFields);
        return peers.call(
                peer -> evaluate(peer, settings.timeout(), new Call(contract, function, arguments, transientFields)));
    }

    @Override
    public Endorsed endorse(
            String contract, String function, List<ByteString> arguments, Map<String, ByteString> transientFields) {
        requirePinnedForTransientData(contract, transientFields);
        Call call = new Call(contract, function, arguments, transientFields).storingOnce();
        Transaction transaction = peers.call(peer -> {
            PeerClient client = peer.client();
            try {
                return client.signed(proposal(client, call).build().endorse());
            } catch (GatewayException e) {
                throw client.failures()
                        .ofProposal(Stage.ENDORSE, "no endorsement for " + contract + " on " + channel, e);
            }
        });
        // Checking after the endorsement leaves no race: sequences only rise, and peers invalidate a transaction whose
        // chaincode was redefined after it was endorsed.
        requirePinned(contract);
        return new FabricTransaction(channel, transaction, peers, settings);
    }

    /** A capability is never withdrawn, so only its absence is checked again. */
    @Override
    public boolean purges() {
        if (!purges) {
            // A peer that joined from a snapshot has the configuration in its state, but may lack its block.
            purges = Capabilities.allowPurging(
                    evaluate("cscc", "GetChannelConfig", List.of(ByteString.copyFromUtf8(channel))));
        }
        return purges;
    }

    /** Transient data must not be sent to chaincode that differs from its pin. */
    private void requirePinnedForTransientData(String contract, Map<String, ByteString> transientFields) {
        if (!transientFields.isEmpty()) {
            requirePinned(contract);
        }
    }

    private void requirePinned(String contract) {
        for (CheckResult definition : definitions()) {
            if (!definition.ok()
                    && (definition.subject().equals(contract) || ANCHORING.contains(definition.subject()))) {
                throw new LedgerException(Stage.PIN, definition.detail(), null);
            }
        }
    }

    @Override
    public Blocks blocks(long from) {
        BlockStreams.Stream stream = streams.follow(from);
        return new Blocks() {
            @Override
            public Block next() {
                return stream.next(BlockParser::parse);
            }

            @Override
            public void close() {
                stream.close();
            }
        };
    }

    @Override
    public void examine(long from, long to, Predicate<HashedBlock> reader) {
        try (BlockStreams.Stream stream = streams.read(from)) {
            for (long number = from; number < to; number++) {
                if (!reader.test(stream.next(BlockHashes::of))) {
                    return;
                }
            }
        }
    }

    @Override
    public Optional<String> missingBlocks(long from) {
        return lastSeen.missingFrom(from);
    }

    /** The Gateway of a partitioned peer knows of no higher peer, so the height at the last health check counts too. */
    @Override
    public long height() {
        return Math.max(peers.call(peer -> highestKnownTo(peer, settings.timeout())), peers.reached());
    }

    @Override
    public List<CheckResult> definitions() {
        ByteString answer = evaluate("_lifecycle", "QueryChaincodeDefinitions", List.of(ByteString.EMPTY));
        Map<String, ChaincodePins.Definition> committed = new HashMap<>();
        Records.parse(QueryChaincodeDefinitionsResult.parser(), answer, "list of chaincodes")
                .getChaincodeDefinitionsList()
                .forEach(found -> committed.put(
                        found.getName(), new ChaincodePins.Definition(found.getVersion(), found.getSequence())));
        return Contract.all().stream()
                .map(Contract::name)
                .filter(contract -> ANCHORING.contains(contract) || committed.containsKey(contract))
                .map(contract ->
                        settings.pins().compare(channel, contract, Optional.ofNullable(committed.get(contract))))
                .toList();
    }

    @Override
    public List<CheckResult> peers() {
        return peers.all().stream()
                .map(peer -> CheckResult.of(
                        "peer " + peer.address(),
                        () -> peer.client().blocks(channel, PROBE) + ", and admits this identity of "
                                + settings.mspId()))
                .toList();
    }

    @Override
    public void leaveStalledPeer() {
        Map<Peer, BlockRange> ranges = new HashMap<>();
        for (Peer peer : peers.all()) {
            answer(() -> peer.client().blocks(channel, PROBE)).ifPresent(range -> ranges.put(peer, range));
        }
        Peer current = peers.current();
        long highest = ranges.containsKey(current)
                ? answer(() -> highestKnownTo(current, PROBE)).orElse(0L)
                : 0;
        lastSeen = new PeerRanges(channel, ranges);
        stall = peers.leaveIfStalled(ranges, highest);
    }

    @Override
    public Optional<String> stall() {
        return stall;
    }

    private static <T> Optional<T> answer(Supplier<T> question) {
        try {
            return Optional.of(question.get());
        } catch (LedgerException | ProblemException unanswered) {
            return Optional.empty();
        }
    }

    /** A Gateway passes a query to whichever of its organisation's peers has the most blocks. */
    private long highestKnownTo(Peer peer, Duration patience) {
        ByteString answer = evaluate(
                peer, patience, new Call("qscc", "GetChainInfo", List.of(ByteString.copyFromUtf8(channel)), Map.of()));
        return Records.parse(BlockchainInfo.parser(), answer, "peer's height").getHeight();
    }

    private ByteString evaluate(Peer peer, Duration patience, Call call) {
        PeerClient client = peer.client();
        try {
            // By default the Gateway asks whichever peer is furthest ahead, even another organisation's.
            return ByteString.copyFrom(proposal(client, call)
                    .setEndorsingOrganizations(settings.mspId())
                    .build()
                    .evaluate(options -> options.withDeadlineAfter(patience)));
        } catch (GatewayException e) {
            throw client.failures().ofProposal(Stage.EVALUATE, "cannot query " + call.contract() + " on " + channel, e);
        }
    }

    private Proposal.Builder proposal(PeerClient client, Call call) {
        Proposal.Builder proposal = client.gateway()
                .getNetwork(channel)
                .getContract(call.contract())
                .newProposal(call.function())
                .addArguments(
                        call.arguments().stream().map(ByteString::toByteArray).toArray(byte[][]::new));
        call.transientFields().forEach((name, value) -> proposal.putTransient(name, value.toByteArray()));
        return proposal;
    }
}
