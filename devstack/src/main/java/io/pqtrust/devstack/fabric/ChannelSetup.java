package io.pqtrust.devstack.fabric;

import static io.pqtrust.devstack.fabric.FabricNetwork.CHANNEL;

import io.pqtrust.devstack.DevStackException;
import io.pqtrust.devstack.process.Supervisor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/**
 * Joins the nodes to the channel and defines the chaincodes on it. Every step first asks the nodes whether it is
 * needed, so a set-up that was interrupted carries on where it stopped.
 */
final class ChannelSetup {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Layout layout;
    private final FabricPrograms programs;
    private final Supervisor supervisor;

    ChannelSetup(Layout layout, FabricPrograms programs, Supervisor supervisor) {
        this.layout = layout;
        this.programs = programs;
        this.supervisor = supervisor;
    }

    void joinNodes() {
        // osnadmin's long flag for the channel is spelt differently from release to release.
        ensure(
                "the orderer to join the channel",
                () -> osnadmin("list", "-c", CHANNEL).startsWith("Status: 200"),
                this::joinOrderer);
        for (Organisation member : layout.organisations()) {
            ensure(
                    member.mspId() + "'s peer to join the channel",
                    () -> peer(member, List.of("channel", "list")).lines().anyMatch(CHANNEL::equals),
                    () -> peer(member, List.of("channel", "join", "--blockpath=" + layout.genesisBlock())));
        }
    }

    void define(String chaincode) {
        List<Organisation> members = layout.organisations();
        if (isCommitted(chaincode)) {
            return;
        }
        for (Organisation member : members) {
            ChaincodePackage service = new ChaincodePackage(member, chaincode);
            ensure(
                    member.mspId() + " to install " + chaincode,
                    () -> lifecycle(member, "queryinstalled", List.of()).contains(service.id()),
                    () -> lifecycle(member, "install", List.of(service.file().toString())));
            ensure(
                    member.mspId() + " to approve " + chaincode,
                    () -> knows(member, "queryapproved", chaincode),
                    () -> lifecycle(
                            member, "approveformyorg", definition(chaincode, List.of("--package-id=" + service.id()))));
        }
        List<String> endorsers = new ArrayList<>();
        for (Organisation member : members) {
            endorsers.add("--peerAddresses=" + Layout.address(member.peerPort()));
            // Relative, because this flag splits its value at commas.
            endorsers.add("--tlsRootCertFiles="
                    + layout.dir().relativize(member.peer().tlsRoot()));
        }
        ensure(
                chaincode + " to be committed",
                () -> isCommitted(chaincode),
                () -> lifecycle(members.getFirst(), "commit", definition(chaincode, endorsers)));
    }

    private void joinOrderer() {
        String answer =
                osnadmin("join", "-c", CHANNEL, "-b", layout.genesisBlock().toString());
        // It exits with 0 whatever the orderer answers.
        if (!answer.startsWith("Status: 201")) {
            throw new DevStackException("the orderer answered: " + answer);
        }
    }

    private boolean isCommitted(String chaincode) {
        return layout.organisations().stream().allMatch(member -> knows(member, "querycommitted", chaincode));
    }

    private boolean knows(Organisation member, String query, String chaincode) {
        try {
            lifecycle(member, query, List.of("--channelID=" + CHANNEL, "--name=" + chaincode));
            return true;
        } catch (DevStackException notYet) {
            return false;
        }
    }

    private List<String> definition(String chaincode, List<String> more) {
        String everyMember = layout.organisations().stream()
                .map(member -> "'" + member.mspId() + ".peer'")
                .collect(Collectors.joining(",", "AND(", ")"));
        List<String> arguments = new ArrayList<>(List.of(
                "--channelID=" + CHANNEL,
                "--name=" + chaincode,
                "--version=1",
                "--sequence=1",
                "--signature-policy=" + everyMember,
                "--orderer=" + Layout.address(layout.ordererPort()),
                "--tls",
                "--cafile=" + layout.orderer().tlsRoot()));
        arguments.addAll(more);
        return arguments;
    }

    /** Repeats a step until it has taken effect: a node that has only just started refuses at first. */
    private void ensure(String what, BooleanSupplier done, Runnable step) {
        AtomicReference<String> lastFailure = new AtomicReference<>("");
        try {
            supervisor.await(what, PATIENCE, () -> {
                try {
                    if (done.getAsBoolean()) {
                        return true;
                    }
                    step.run();
                } catch (DevStackException e) {
                    lastFailure.set("\n" + e.getMessage());
                }
                return false;
            });
        } catch (DevStackException e) {
            throw new DevStackException(e.getMessage() + lastFailure.get(), e);
        }
    }

    private String lifecycle(Organisation member, String command, List<String> arguments) {
        List<String> all = new ArrayList<>(List.of("lifecycle", "chaincode", command));
        all.addAll(arguments);
        return peer(member, all);
    }

    private String peer(Organisation member, List<String> arguments) {
        return programs.run(NodeSettings.admin(member), "peer", arguments.toArray());
    }

    private String osnadmin(String... arguments) {
        Layout.Identity orderer = layout.orderer();
        List<String> all = new ArrayList<>(List.of(
                "--orderer-address=" + Layout.address(layout.ordererAdminPort()),
                "--ca-file=" + orderer.tlsRoot(),
                "--client-cert=" + orderer.tlsCertificate(),
                "--client-key=" + orderer.tlsKey(),
                "channel"));
        all.addAll(List.of(arguments));
        return programs.run(NodeSettings.node(layout.ordererHome()), "osnadmin", all.toArray());
    }
}
