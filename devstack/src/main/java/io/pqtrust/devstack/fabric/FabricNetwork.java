package io.pqtrust.devstack.fabric;

import io.pqtrust.devstack.FreePorts;
import io.pqtrust.devstack.PrivateFiles;
import io.pqtrust.devstack.Programs;
import io.pqtrust.devstack.process.ChildProcess;
import io.pqtrust.devstack.process.ChildSpec;
import io.pqtrust.devstack.process.ReadinessProbes;
import io.pqtrust.devstack.process.Supervisor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** One Raft orderer and two organisations, each with a peer and its own chaincode process. Both must endorse. */
public final class FabricNetwork {
    public static final String CHANNEL = "pqtrust";
    public static final String ORG1 = "Org1MSP";
    public static final String ORG2 = "Org2MSP";

    /** A third organisation on the channels. It endorses nothing, is in no collection, and runs no peer unless asked. */
    public static final String OUTSIDER = "Org3MSP";
    /** How many ports a network reserves. */
    public static final int PORTS = 30;

    private static final Duration TIMEOUT = Duration.ofMinutes(2);
    private static final int HEAP_MEGABYTES = 384;

    /** Where a member's peer looks for a chaincode, with which TLS files, and where its package is kept. */
    public record Site(String address, Path serverRoot, Path peerCertificate, Path peerKey, Path packageFile) {
        ChaincodePackage packaged(String label) throws IOException {
            return new ChaincodePackage(
                    label,
                    address,
                    Files.readString(serverRoot),
                    Files.readString(peerCertificate),
                    Files.readString(peerKey));
        }
    }

    /** Runs the contracts elsewhere than in a child process. */
    public interface ChaincodeHost {
        /** Returns whether it now serves them for this organisation, with these settings. */
        boolean takes(String organisation, Map<String, String> settings);
    }

    private final NetworkLayout layout;
    private final FabricRelease release;
    private final FabricPrograms programs;
    private final Supervisor supervisor;

    private FabricNetwork(NetworkLayout layout, FabricRelease release, FabricPrograms programs, Supervisor supervisor) {
        this.layout = layout;
        this.release = release;
        this.programs = programs;
        this.supervisor = supervisor;
    }

    /** Starts a network with the one channel {@value #CHANNEL}. */
    public static FabricNetwork start(Path dir, int firstPort, Supervisor supervisor, Consumer<String> progress) {
        return start(dir, firstPort, List.of(CHANNEL), supervisor, progress);
    }

    /**
     * Creates the network in {@code dir}, or starts the one that is there. It runs until the supervisor is closed.
     *
     * @param firstPort the first of {@link #PORTS} ports; a network keeps those it was created with
     */
    public static FabricNetwork start(
            Path dir, int firstPort, List<String> channels, Supervisor supervisor, Consumer<String> progress) {
        return start(dir, firstPort, channels, supervisor, progress, (_, _) -> false);
    }

    /** The same, where {@code host} may run a member's chaincode. */
    public static FabricNetwork start(
            Path dir,
            int firstPort,
            List<String> channels,
            Supervisor supervisor,
            Consumer<String> progress,
            ChaincodeHost host) {
        Map<String, Path> found = FabricPrograms.find(System.getenv());
        NetworkLayout layout =
                new NetworkLayout(PrivateFiles.directory(dir.toAbsolutePath().normalize()), firstPort);
        FabricPrograms programs = new FabricPrograms(found, supervisor, layout.dir());
        NodeSettings.writeAll(layout);
        FabricRelease release = FabricRelease.of(
                programs, NodeSettings.node(layout.organisations().getFirst().home()));
        progress.accept("Starting Fabric " + release + ": an orderer, and a peer each for " + ORG1 + " and " + ORG2);
        if (!release.hasGateway()) {
            progress.accept("Fabric " + release + " is for tests only: it is out of support and has no Gateway, so a"
                    + " test bridge stands in. Use Fabric 2.5 or 3.x for anything else");
        }
        IntStream.range(firstPort, firstPort + PORTS).forEach(port -> FreePorts.require(port, "Fabric"));
        NetworkArtifacts.ensure(layout, release, programs);

        FabricNetwork network = new FabricNetwork(layout, release, programs, supervisor);
        network.launch(host);
        for (String channel : channels) {
            network.setup(channel).joinNodes();
            network.defineContracts(channel);
        }
        progress.accept("Fabric is ready: " + String.join(", ", NetworkLayout.CHAINCODES) + " run on "
                + String.join(", ", channels));
        return network;
    }

    /** Has both members approve and commit a definition, whose version is its sequence. */
    public void define(String channel, String chaincode, int sequence) {
        new ChannelSetup(channel, layout, programs.apart(chaincode), supervisor)
                .define(
                        chaincode,
                        sequence,
                        chaincode.equals(NetworkLayout.PQVAULT) ? Optional.of("vault") : Optional.empty());
    }

    /** Each step waits for a block, so the contracts take them together. */
    private void defineContracts(String channel) {
        try (ExecutorService definers = Executors.newVirtualThreadPerTaskExecutor()) {
            NetworkLayout.CHAINCODES.stream()
                    .map(chaincode -> CompletableFuture.runAsync(() -> define(channel, chaincode, 1), definers))
                    .toList()
                    .forEach(CompletableFuture::join);
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    /** Starts the peer of {@link #OUTSIDER}, and returns once it has every block that {@value #CHANNEL} has now. */
    public void startOutsider() {
        Organisation outsider = layout.outsider();
        supervisor.awaitReady(startPeer(outsider), TIMEOUT, () -> ReadinessProbes.listens(outsider.peerPort()));
        ChannelSetup setup = setup(CHANNEL);
        setup.join(outsider);
        long height = setup.height(layout.organisations().getFirst());
        supervisor.await(OUTSIDER + "'s peer to catch up", TIMEOUT, () -> setup.height(outsider) >= height);
    }

    /** Has {@link #ORG1}'s peer take a snapshot of {@value #CHANNEL} as it is now, and returns its folder. */
    public Path snapshot() {
        return setup(CHANNEL).snapshot(organisation(ORG1));
    }

    /**
     * Runs a second peer of {@link #ORG1} until {@code owner} is closed, and returns its address. It has no chaincode and
     * no test bridge, and the first time it joins {@value #CHANNEL} from the snapshot.
     *
     * @param stalled whether it fetches no blocks, so that it stays behind once it has missed one
     */
    public String startSecondPeer(Supervisor owner, Path snapshot, boolean stalled) {
        Organisation second = layout.secondPeer();
        Map<String, String> environment = new HashMap<>(NodeSettings.node(second.home()));
        if (stalled) {
            environment.put("CORE_PEER_GOSSIP_ORGLEADER", "false");
            environment.put("CORE_PEER_GOSSIP_PULLINTERVAL", "24h");
        }
        ChildProcess peer = owner.start(new ChildSpec(
                "fabric-peer-" + second.peerName(),
                programs.command("peer", "node", "start"),
                environment,
                second.home()));
        owner.awaitReady(peer, TIMEOUT, () -> ReadinessProbes.listens(second.peerPort()));
        setup(CHANNEL).joinFrom(snapshot, second);
        return NetworkLayout.address(second.peerPort());
    }

    /** Whether the peers have a Gateway of their own, and so no test bridge. */
    public boolean hasGateway() {
        return release.hasGateway();
    }

    /** Where a member's peer itself listens, even if a test bridge stands in front of it. */
    public String peerAddress(String organisation) {
        return NetworkLayout.address(organisation(organisation).peerPort());
    }

    /** Whether its channels were made with the capability to purge private data. */
    public boolean canPurge() {
        return NetworkArtifacts.capability(layout).equals("V2_5");
    }

    /** Where an organisation's peer keeps its blocks, its state and its private data. */
    public Path peerData(String organisation) {
        return (organisation.equals(OUTSIDER) ? layout.outsider() : organisation(organisation))
                .home()
                .resolve("data");
    }

    /** The MSP folder of a client of {@link #OUTSIDER}. */
    public Path outsiderClient() {
        return layout.outsider().client().msp();
    }

    /** There is room for one chaincode besides pqtrust's. */
    public Site site(String organisation, String chaincode) {
        return organisation(organisation).site(chaincode);
    }

    /** Runs a guest chaincode for each member and defines it on {@value #CHANNEL}. Each {@link #site} must have its package. */
    public void host(String chaincode, Path jar) {
        host(chaincode, Programs.command(jar, HEAP_MEGABYTES), Optional.empty());
    }

    /** The same for any command, and with a private collection of both members if one is named. */
    public void host(String chaincode, List<String> command, Optional<String> collection) {
        for (Organisation member : layout.organisations()) {
            ChildProcess child = supervisor.start(new ChildSpec(
                    "fabric-" + chaincode + "-" + member.name(),
                    command,
                    NodeSettings.guestChaincode(member, chaincode),
                    member.home()));
            supervisor.awaitReady(child, TIMEOUT, () -> ReadinessProbes.listens(member.chaincodePort(chaincode)));
        }
        setup(CHANNEL).define(chaincode, 1, collection);
    }

    /** The settings with which ledger-adapter works for {@link #ORG1} or {@link #ORG2}. */
    public Map<String, String> adapterEnvironment(String organisation) {
        Organisation member = organisation(organisation);
        return Map.of(
                "PQTRUST_LEDGER_KIND", "fabric",
                "PQTRUST_LEDGER_ORGANISATION", member.mspId(),
                "PQTRUST_FABRIC_PEER",
                        NetworkLayout.address(release.hasGateway() ? member.peerPort() : member.bridgePort()),
                "PQTRUST_FABRIC_TLS_ROOT", member.peer().tlsRoot().toString(),
                "PQTRUST_FABRIC_TLS_CERT",
                        member.client().tlsClientCertificate().toString(),
                "PQTRUST_FABRIC_TLS_KEY", member.client().tlsClientKey().toString(),
                "PQTRUST_FABRIC_MSP_DIR", member.client().msp().toString());
    }

    private Organisation organisation(String mspId) {
        return layout.organisations().stream()
                .filter(member -> member.mspId().equals(mspId))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "the organisations are " + ORG1 + " and " + ORG2 + ", not " + mspId));
    }

    private ChannelSetup setup(String channel) {
        return new ChannelSetup(channel, layout, programs, supervisor);
    }

    private void launch(ChaincodeHost host) {
        record Starting(ChildProcess child, int port) {}
        List<Starting> starting = new ArrayList<>();
        Path ordererHome = layout.ordererHome();
        starting.add(new Starting(
                supervisor.start(new ChildSpec(
                        "fabric-orderer", programs.command("orderer"), NodeSettings.node(ordererHome), ordererHome)),
                layout.ordererAdminPort()));
        for (Organisation member : layout.organisations()) {
            if (!host.takes(member.mspId(), NodeSettings.chaincode(member))) {
                starting.add(new Starting(
                        supervisor.start(new ChildSpec(
                                "fabric-chaincode-" + member.name(),
                                Programs.command(Programs.chaincode(), HEAP_MEGABYTES),
                                NodeSettings.chaincode(member),
                                member.home())),
                        member.chaincodePort(NetworkLayout.CHAINCODES.getLast())));
            }
            starting.add(new Starting(startPeer(member), member.peerPort()));
        }
        if (!release.hasGateway()) {
            List<String> command = new ArrayList<>(Programs.command(Programs.gatewayBridge(), HEAP_MEGABYTES));
            command.add(NodeSettings.writeBridge(layout).toString());
            starting.add(new Starting(
                    supervisor.start(new ChildSpec("fabric-gateway-bridge", command, Map.of(), layout.dir())),
                    layout.organisations().getLast().bridgePort()));
        }
        starting.forEach(
                server -> supervisor.awaitReady(server.child(), TIMEOUT, () -> ReadinessProbes.listens(server.port())));
    }

    private ChildProcess startPeer(Organisation member) {
        return supervisor.start(new ChildSpec(
                "fabric-peer-" + member.name(),
                programs.command("peer", "node", "start"),
                NodeSettings.node(member.home()),
                member.home()));
    }
}
