package io.pqtrust.lab.peers;

import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Failure;
import io.pqtrust.devstack.DevStackException;
import io.pqtrust.devstack.RunningStack;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code pqtrust lab peers}. */
@Command(
        name = "peers",
        description = "Compare pqtrust's ML-DSA-65 issuance with P-256 from Vault, cfssl and step-ca, on this machine.",
        footer = "pqtrust lab peers --warm-up 20")
public final class PeersCommand implements Action {
    private static final String NONE = "none";

    @Option(
            names = "--peers",
            split = ",",
            paramLabel = "NAME",
            defaultValue = "vault,cfssl,step-ca",
            description = "The CAs to compare with, or none. Default: ${DEFAULT-VALUE}.")
    private List<String> peers = List.of();

    @Option(
            names = "--profiles",
            split = ",",
            paramLabel = "NAME",
            defaultValue = "private,identity",
            description = "pqtrust's profiles, or none. The first is reported as pqtrust. Default: ${DEFAULT-VALUE}.")
    private List<String> profiles = List.of();

    @Option(names = "--no-floor", description = "Leave out the floor: the signatures and a durable insert.")
    private boolean noFloor;

    @Option(names = "--clients", paramLabel = "N", description = "From 1 to 128. Default: ${DEFAULT-VALUE}.")
    private int clients = 16;

    @Option(names = "--rounds", paramLabel = "N", description = "From 1 to 25. Default: ${DEFAULT-VALUE}.")
    private int rounds = 3;

    @Option(
            names = "--seconds",
            paramLabel = "N",
            description = "Of each round, from 1 to 60. Default: ${DEFAULT-VALUE}.")
    private int seconds = 10;

    @Option(
            names = "--warm-up",
            paramLabel = "SECONDS",
            description = "For pqtrust, up to 600. The others get a quarter. Default: ${DEFAULT-VALUE}.")
    private int warmUp = 60;

    @Option(names = "--bin", paramLabel = "DIR", description = "Where to look for the peers' programs, before PATH.")
    private List<Path> bin = new ArrayList<>();

    @Option(
            names = "--dir",
            paramLabel = "DIR",
            description = "Where to make the temporary directory. It must be on a disk.")
    private Path dir = Path.of(System.getProperty("java.io.tmpdir"));

    @Option(
            names = "--stack",
            paramLabel = "DIR",
            description =
                    "Issue on the stack that `pqtrust dev` runs there, not on a temporary one. It keeps the certificates.")
    private @Nullable Path stack;

    @Override
    public Exit run(Context context) {
        var plan = new Plan(
                chosen(peers).stream().map(PeersCommand::peer).toList(),
                chosen(profiles).stream().map(PeersCommand::profile).toList(),
                !noFloor,
                within("--clients", clients, 1, 128),
                within("--rounds", rounds, 1, 25),
                Duration.ofSeconds(within("--seconds", seconds, 1, 60)),
                Duration.ofSeconds(within("--warm-up", warmUp, 0, 600)),
                SearchPath.of(bin, context.setting("PATH").orElse("")),
                Optional.ofNullable(stack),
                context.setting("PQTRUST_DEV_JAVA_OPTIONS").orElse(RunningStack.PRODUCTION_JAVA_OPTIONS));
        try {
            ComparisonResult standings = Comparison.run(plan, dir, context.output()::note);
            context.output().result(standings.fields(), standings.text().lines().toList());
            return Exit.SUCCESS;
        } catch (ComparisonException | DevStackException e) {
            throw new Failure(Exit.REFUSED, "comparison-failed", e.getMessage(), e);
        }
    }

    private static List<String> chosen(List<String> names) {
        return names.stream()
                .map(String::strip)
                .filter(name -> !name.equals(NONE))
                .distinct()
                .toList();
    }

    private static ClassicalCa peer(String name) {
        return Stream.of(ClassicalCa.values())
                .filter(peer -> peer.label().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> Failure.usage("the peers are vault, cfssl and step-ca, not '" + name + "'"));
    }

    private static String profile(String name) {
        if (!name.matches("[a-z0-9][a-z0-9-]{0,62}")) {
            throw Failure.usage("'" + name + "' is not a profile's name");
        }
        return name;
    }

    private static int within(String option, int value, int least, int most) {
        if (value < least || value > most) {
            throw Failure.usage(option + " is from " + least + " to " + most + ", not " + value);
        }
        return value;
    }
}
