package io.pqtrust.lab;

import io.pqtrust.cli.Pqtrust;
import io.pqtrust.cli.command.Action;
import io.pqtrust.lab.algorithms.AlgorithmsCommand;
import io.pqtrust.lab.ledger.LedgerCommand;
import io.pqtrust.lab.peers.PeersCommand;
import io.pqtrust.lab.pki.PkiCommand;
import io.pqtrust.lab.primitives.JmhCommand;
import io.pqtrust.lab.primitives.PrimitivesCommand;
import io.pqtrust.lab.recommend.RecommendCommand;
import io.pqtrust.lab.report.ReportCommand;
import io.pqtrust.lab.rotation.RotationCommand;
import io.pqtrust.lab.simulate.SimulateCommand;
import picocli.CommandLine.Command;

/** The lab's program: the {@code pqtrust} command with this group filled in. Each subcommand is an {@link Action}. */
@Command(
        name = "lab",
        description = "Measure algorithms on this machine, and choose among them.",
        subcommands = {
            RunCommand.class,
            PrimitivesCommand.class,
            PkiCommand.class,
            LedgerCommand.class,
            RotationCommand.class,
            SimulateCommand.class,
            RecommendCommand.class,
            ReportCommand.class,
            AlgorithmsCommand.class,
            JmhCommand.class,
            PeersCommand.class
        },
        footer = "pqtrust lab run --html report.html")
public final class Lab {
    public static void main(String[] arguments) {
        System.exit(Pqtrust.runWithLab(new Lab(), arguments));
    }
}
