package io.pqtrust.cli.dev;

import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Failure;
import io.pqtrust.client.PqTrust;
import io.pqtrust.client.PqTrustBuilder;
import io.pqtrust.client.WalletPasswords;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.Secret;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "demo",
        description = "Enrol, log in, exchange a key and revoke, on a temporary stack, checking each step.",
        footer = {"pqtrust demo", "pqtrust demo --ledger fabric"})
public final class DemoCommand implements Action {
    @Option(
            names = "--ledger",
            paramLabel = "local|fabric",
            description = "The local single-node ledger (default), or a Fabric network.")
    private @Nullable LedgerChoice ledger;

    @Option(
            names = "--use-stack",
            description = "Use the configured stack instead. Two users stay on its ledger for good.")
    private boolean useStack;

    @Override
    public Exit run(Context context) {
        if (useStack && ledger != null) {
            throw Failure.usage("--ledger chooses a temporary stack's ledger, so it cannot go with --use-stack");
        }
        var reporter = new DemoReporter(context.output());
        try (DemoStack stack = DemoStack.create(context.output())) {
            try {
                PqTrustBuilder settings = useStack
                        ? context.settings()
                        : reporter.step("A temporary stack starts", details -> {
                            var started = stack.startStack(Objects.requireNonNullElse(ledger, LedgerChoice.LOCAL));
                            details.add("PostgreSQL, Kafka and three services, on loopback");
                            return PqTrust.builder().environment(started);
                        });
                tell(settings, stack.home(), reporter);
            } catch (RuntimeException e) {
                throw stack.keepLogs(Failure.of(e));
            }
        }
        reporter.finish();
        return Exit.SUCCESS;
    }

    private static void tell(PqTrustBuilder settings, Path home, DemoReporter reporter) {
        char[] password =
                HexFormat.of().formatHex(Randomness.bytes(Secret.KEY_BYTES)).toCharArray();
        try (PqTrust client = settings.home(home)
                .walletPasswords(WalletPasswords.of(password))
                .build()) {
            new DemoScenario(client, reporter).tell();
        }
    }
}
