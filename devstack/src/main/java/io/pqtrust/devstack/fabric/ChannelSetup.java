package io.pqtrust.devstack.fabric;

import io.pqtrust.devstack.DevStackException;
import io.pqtrust.devstack.PrivateFiles;
import io.pqtrust.devstack.process.Supervisor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Joins the nodes to the channel and defines the chaincodes on it. Every step first asks the nodes whether it is
 * needed, so a set-up that was interrupted carries on where it stopped.
 */
final class ChannelSetup {
    private static final Duration TIMEOUT = Duration.ofMinutes(2);
    private static final Pattern SEQUENCE = Pattern.compile("[Ss]equence: (\\d{1,9})");

    private static final Pattern HEIGHT = Pattern.compile("\"height\":(\\d{1,18})");

    private final String channel;
    private final NetworkLayout layout;
    private final FabricPrograms programs;
    private final Supervisor supervisor;

    ChannelSetup(String channel, NetworkLayout layout, FabricPrograms programs, Supervisor supervisor) {
        this.channel = channel;
        this.layout = layout;
        this.programs = programs;
        this.supervisor = supervisor;
    }

    void joinNodes() {
        NetworkArtifacts.ensureChannel(layout, channel, programs);
        // osnadmin's long flag for the channel is spelt differently from release to release.
        ensure(
                "the orderer to join " + channel,
                () -> osnadmin("list", "-c", channel).startsWith("Status: 200"),
                this::joinOrderer);
        layout.organisations().forEach(this::join);
    }

    void join(Organisation member) {
        ensure(
                member.mspId() + "'s peer to join " + channel,
                () -> hasJoined(member),
                () -> peer(member, List.of("channel", "join", "--blockpath=" + layout.genesisBlock(channel))));
    }

    /** Has one peer take a snapshot of the channel as it is now, and returns its folder. */
    Path snapshot(Organisation member) {
        long last = height(member) - 1;
        peer(
                member,
                List.of(
                        "snapshot",
                        "submitrequest",
                        "--channelID=" + channel,
                        "--blockNumber=" + last,
                        "--peerAddress=" + NetworkLayout.address(member.peerPort()),
                        "--tlsRootCertFile=" + member.peer().tlsRoot()));
        Path snapshot = member.home().resolve("data/snapshots/completed/" + channel + "/" + last);
        supervisor.await("a snapshot of " + channel, TIMEOUT, () -> Files.isDirectory(snapshot));
        return snapshot;
    }

    void joinFrom(Path snapshot, Organisation member) {
        ensure(
                member.peerName() + " to join " + channel,
                () -> hasJoined(member),
                () -> peer(member, List.of("channel", "joinbysnapshot", "--snapshotpath=" + snapshot)));
    }

    private boolean hasJoined(Organisation member) {
        return peer(member, List.of("channel", "list")).lines().anyMatch(channel::equals);
    }

    long height(Organisation member) {
        String answer = peer(member, List.of("channel", "getinfo", "--channelID=" + channel));
        Matcher stated = HEIGHT.matcher(answer);
        if (!stated.find()) {
            throw new DevStackException(member.mspId() + "'s peer did not state its height: " + answer);
        }
        return Long.parseLong(stated.group(1));
    }

    /** Its version is its sequence. With a collection's name, both members share a private collection. */
    void define(String chaincode, int sequence, Optional<String> collection) {
        List<String> terms = terms(chaincode, sequence, collection);
        List<Organisation> members = layout.organisations();
        if (isCommitted(chaincode, sequence)) {
            return;
        }
        for (Organisation member : members) {
            String packageId = member.packageId(chaincode);
            ensure(
                    member.mspId() + " to install " + chaincode,
                    () -> lifecycle(member, "queryinstalled", List.of()).contains(packageId),
                    () -> lifecycle(
                            member,
                            "install",
                            List.of(member.chaincodePackage(chaincode).toString())));
            ensure(
                    member.mspId() + " to approve " + chaincode,
                    () -> sequence(member, "queryapproved", chaincode) >= sequence,
                    () -> lifecycle(member, "approveformyorg", joined(terms, List.of("--package-id=" + packageId))));
        }
        List<String> endorsers = new ArrayList<>();
        for (Organisation member : members) {
            endorsers.add("--peerAddresses=" + NetworkLayout.address(member.peerPort()));
            // Relative, because this flag splits its value at commas.
            endorsers.add("--tlsRootCertFiles="
                    + layout.dir().relativize(member.peer().tlsRoot()));
        }
        ensure(
                chaincode + " to be committed",
                () -> isCommitted(chaincode, sequence),
                () -> lifecycle(members.getFirst(), "commit", joined(terms, endorsers)));
    }

    private void joinOrderer() {
        String answer = osnadmin(
                "join", "-c", channel, "-b", layout.genesisBlock(channel).toString());
        // It exits with 0 whatever the orderer answers.
        if (!answer.startsWith("Status: 201")) {
            throw new DevStackException("the orderer answered: " + answer);
        }
    }

    private boolean isCommitted(String chaincode, int sequence) {
        return layout.organisations().stream()
                .allMatch(member -> sequence(member, "querycommitted", chaincode) >= sequence);
    }

    /** Zero while there is no definition. */
    private int sequence(Organisation member, String query, String chaincode) {
        try {
            Matcher stated = SEQUENCE.matcher(
                    lifecycle(member, query, List.of("--channelID=" + channel, "--name=" + chaincode)));
            return stated.find() ? Integer.parseInt(stated.group(1)) : 0;
        } catch (DevStackException notYet) {
            return 0;
        }
    }

    private List<String> terms(String chaincode, int sequence, Optional<String> collection) {
        List<String> arguments = new ArrayList<>(List.of(
                "--channelID=" + channel,
                "--name=" + chaincode,
                "--version=" + sequence,
                "--sequence=" + sequence,
                "--signature-policy=" + policy("AND", "peer"),
                "--orderer=" + NetworkLayout.address(layout.ordererPort()),
                "--tls",
                "--cafile=" + layout.orderer().tlsRoot()));
        collection.ifPresent(name -> arguments.add("--collections-config=" + writeCollection(chaincode, name)));
        return arguments;
    }

    private Path writeCollection(String chaincode, String name) {
        Path file = layout.dir().resolve(chaincode + "-collections.json");
        PrivateFiles.write(file, """
                [{"name": %s, "policy": %s, "requiredPeerCount": 1, "maxPeerCount": 1,
                  "blockToLive": 0, "memberOnlyRead": true, "memberOnlyWrite": true}]
                """.formatted(Templates.quote(name), Templates.quote(policy("OR", "member"))));
        return file;
    }

    private String policy(String operator, String role) {
        return layout.organisations().stream()
                .map(member -> "'" + member.mspId() + "." + role + "'")
                .collect(Collectors.joining(",", operator + "(", ")"));
    }

    private static List<String> joined(List<String> first, List<String> more) {
        return Stream.concat(first.stream(), more.stream()).toList();
    }

    /** Repeats a step until it has taken effect: a node that has only just started refuses at first. */
    private void ensure(String what, BooleanSupplier done, Runnable step) {
        AtomicReference<String> lastFailure = new AtomicReference<>("");
        try {
            supervisor.await(what, TIMEOUT, () -> {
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
        NetworkLayout.Identity orderer = layout.orderer();
        List<String> all = new ArrayList<>(List.of(
                "--orderer-address=" + NetworkLayout.address(layout.ordererAdminPort()),
                "--ca-file=" + orderer.tlsRoot(),
                "--client-cert=" + orderer.tlsCertificate(),
                "--client-key=" + orderer.tlsKey(),
                "channel"));
        all.addAll(List.of(arguments));
        return programs.run(NodeSettings.node(layout.ordererHome()), "osnadmin", all.toArray());
    }
}
