package io.pqtrust.cli.dev;

import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Failure;
import io.pqtrust.cli.command.Fields;
import io.pqtrust.cli.command.LabelledLines;
import io.pqtrust.cli.command.Output;
import io.pqtrust.cli.command.Text;
import io.pqtrust.devstack.DevStack;
import io.pqtrust.devstack.FreePorts;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "dev",
        description = "Run a whole stack on loopback, in the foreground, until Ctrl-C.",
        footer = {"pqtrust dev", "pqtrust dev --dir /tmp/stack --port 9400 --ledger fabric"})
public final class DevCommand implements Action {
    private static final int HIGHEST_FIRST_PORT = 65_536 - FreePorts.RUN;

    @Option(names = "--dir", paramLabel = "DIR", description = "Holds the stack's state (default HOME/dev).")
    private @Nullable Path dir;

    @Option(names = "--port", paramLabel = "N", description = "The first of 50 ports (default ${DEFAULT-VALUE}).")
    private int port = 8400;

    @Option(
            names = "--ledger",
            paramLabel = "local|fabric",
            description = "The local single-node ledger (default), or a Fabric network.")
    private LedgerChoice ledger = LedgerChoice.LOCAL;

    @Option(
            names = "--channel",
            paramLabel = "NAME",
            description = "Have the CA anchor to this channel too. Repeatable.")
    private List<String> channels = List.of();

    @Option(names = "--org2", description = "On Fabric, also run Org2's own kex-service and ledger-adapter.")
    private boolean secondMember;

    @Option(names = "--move", description = "Move a stack from the local ledger to Fabric, for good.")
    private boolean move;

    @Override
    public Exit run(Context context) {
        if (port < 1 || port > HIGHEST_FIRST_PORT) {
            throw Failure.usage("--port must be from 1 to " + HIGHEST_FIRST_PORT);
        }
        if ((secondMember || move) && ledger != LedgerChoice.FABRIC) {
            throw Failure.usage("--org2 and --move need --ledger fabric");
        }
        Path usual = context.devDirectory().toAbsolutePath().normalize();
        Path state = dir == null ? usual : dir.toAbsolutePath().normalize();
        Output output = context.output();
        DevStack stack = ledger.start(state, port, new LedgerChoice.Extras(channels, secondMember, move), output);
        Runnable closeStack = stack::close;
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(closeStack, output), "stop-dev"));

        Path env = state.resolve("env");
        Fields json = Fields.of("ledger", ledger.kind()).and("env", env).and("logs", stack.logs());
        var lines = new LabelledLines("Ready, on " + Text.of(ledger.kind()));
        for (String service : List.of("ca", "kex", "ledger")) {
            String url = stack.environment().get("PQTRUST_" + service.toUpperCase(Locale.ROOT) + "_URL");
            json.and(service + "Url", url);
            lines.add(service, String.valueOf(url));
        }
        lines.add("logs", stack.logs());
        lines.add("settings", env + (state.equals(usual) ? "" : " (give it to commands with --env-file)"));
        if (secondMember) {
            Path org2 = state.resolve("org2/env");
            json.and("org2Env", org2);
            lines.add("org2", org2 + " (give it to commands with --env-file)");
        }
        output.result(json, lines);
        output.note(
                "This stack is for development: it has no TLS, and keeps its secrets beside its data. Ctrl-C stops it.");
        new Semaphore(0).acquireUninterruptibly();
        return Exit.SUCCESS;
    }

    /** A signal is this command's normal end, and only halting can give that a status of success. */
    private static void stop(Runnable closeStack, Output output) {
        output.note("Stopping");
        closeStack.run();
        output.note("Stopped");
        Runtime.getRuntime().halt(Exit.SUCCESS.status());
    }
}
