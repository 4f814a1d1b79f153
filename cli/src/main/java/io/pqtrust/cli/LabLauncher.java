package io.pqtrust.cli;

import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Failure;
import io.pqtrust.devstack.DevStackException;
import io.pqtrust.devstack.Programs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Unmatched;

/**
 * Passes {@code pqtrust lab} to the lab's own program. Other commands thus load none of it, and measurements get the
 * optimising compiler, which this JVM runs without.
 */
@Command(
        name = "lab",
        description = "Measure algorithms on this machine, and choose among them.",
        footer = "pqtrust lab run --html report.html")
final class LabLauncher {
    /** Lets the lab's own arguments through the parser. */
    @Unmatched
    List<String> labArguments = new ArrayList<>();

    /** Returns the lab's exit status. */
    static int run(List<String> arguments) {
        try {
            Process lab = new ProcessBuilder(Jvm.command(arguments)).inheritIO().start();
            // A signal may reach only this process, and the lab needs time to keep what it has measured.
            Runtime.getRuntime()
                    .addShutdownHook(new Thread(
                            () -> {
                                lab.toHandle().destroy();
                                statusOf(lab);
                            },
                            "stop-lab"));
            return statusOf(lab);
        } catch (IOException e) {
            throw new Failure(Exit.USAGE, "no-lab", "cannot start the lab: " + e.getMessage(), e);
        }
    }

    private static int statusOf(Process lab) {
        try {
            return lab.waitFor();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Failure(Exit.REFUSED, "interrupted", "the wait for the lab was interrupted", e);
        }
    }

    /** A class of its own, so that parsing loads nothing of the dev stack. */
    private static final class Jvm {
        static List<String> command(List<String> arguments) {
            List<String> command = new ArrayList<>(List.of(
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    "-XX:+UseSerialGC",
                    "--sun-misc-unsafe-memory-access=allow"));
            System.getProperties().stringPropertyNames().stream()
                    .filter(name -> name.startsWith("pqtrust."))
                    .forEach(name -> command.add("-D" + name + "=" + System.getProperty(name)));
            try {
                command.addAll(List.of("-jar", Programs.lab().toString()));
            } catch (DevStackException e) {
                throw new Failure(Exit.USAGE, "no-lab", e.getMessage(), e);
            }
            command.addAll(arguments);
            return command;
        }
    }
}
