package io.pqtrust.lab.rotation;

import static java.util.Objects.requireNonNullElse;

import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Output;
import io.pqtrust.cli.command.Progress;
import io.pqtrust.lab.bench.Budget;
import io.pqtrust.lab.ledger.LedgerExperiment.Kind;
import io.pqtrust.lab.ledger.Testbed;
import io.pqtrust.lab.report.ReportOptions;
import io.pqtrust.lab.report.ResultCollector;
import io.pqtrust.lab.result.Column;
import io.pqtrust.lab.result.Machine;
import io.pqtrust.lab.result.Row;
import io.pqtrust.lab.result.Section;
import io.pqtrust.lab.tdue.Parameters;
import io.pqtrust.lab.tdue.Tdue;
import io.pqtrust.pki.vault.VaultId;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "rotation",
        description =
                "Time updatable encryption, alone and in a contract: the vault's, and on request the insecure TDUE.",
        footer = "pqtrust lab rotation --ledger fabric --budget 20")
public final class RotationCommand implements Action {
    @Option(names = Tdue.FLAG, description = "Also run TDUE, which protects nothing with these parameters.")
    private boolean insecure;

    @Option(
            names = "--ledger",
            paramLabel = "local|fabric",
            description = "Run the contract in this process (default), or on a Fabric network.")
    private Kind ledger = Kind.LOCAL;

    @Option(
            names = "--budget",
            paramLabel = "SECONDS",
            description = "The time for each row, warm-up included (default ${DEFAULT-VALUE}).")
    private double budget = 6;

    @Mixin
    private ReportOptions reports = new ReportOptions();

    @Override
    public Exit run(Context context) {
        Duration each = Budget.duration("--budget", budget);
        return reports.record(
                context, "Key rotation", Machine.here(""), collector -> measure(each, context.output(), collector));
    }

    private void measure(Duration each, Output output, ResultCollector collector) {
        List<Scheme<?, ?, ?>> schemes = List.of(
                new VaultScheme("32 B", 32, VaultId.random(UUID.randomUUID())),
                new VaultScheme("64 KB", 64 * 1024, VaultId.random(UUID.randomUUID())),
                new TdueScheme(Parameters.ONE_UPDATE),
                new TdueScheme(Parameters.TWO_UPDATES));
        try (var testbed = new Testbed()) {
            ContractHost host = ledger == Kind.FABRIC
                    ? FabricHost.start(testbed, insecure, output::note)
                    : new MemoryHost(RotationChaincode.contract(insecure));
            try (Progress progress = Progress.of(output, "rotation", schemes.size())) {
                for (Scheme<?, ?, ?> scheme : schemes) {
                    Row row = row(scheme, host, each);
                    testbed.requireRunning();
                    collector.accept(layout(), row);
                    progress.advance(1);
                }
            }
        }
    }

    private Row row(Scheme<?, ?, ?> scheme, ContractHost host, Duration each) {
        if (scheme.updater() == Updater.TDUE && !insecure) {
            return Row.notMeasured(scheme.subject(), "refused. " + Tdue.REFUSAL);
        }
        try {
            return new Rotation<>(scheme).measure(host, each);
        } catch (RuntimeException e) {
            return Row.failed(scheme.subject(), requireNonNullElse(e.getMessage(), e.toString()));
        }
    }

    private Section layout() {
        return Section.of(
                "rotation",
                "Updatable encryption",
                List.of(
                        "The vault's scheme is nested AES-256-GCM. TDUE-1 bears one update and TDUE-2 two, and both are insecure.",
                        "Decryption is after one update. The ciphertext's size is before it.",
                        ledger == Kind.FABRIC
                                ? "In contract is the update's endorsement by two peers, with the calls to them. Commit is ordering and validation, with a batch timeout of 200 ms."
                                : "In contract is the update with its decoding and encoding, in this process and with the state in memory.",
                        "The contract is the lab's own, and the same for both schemes. Unlike the vault's, it verifies no user's signature."),
                Column.millis("keygen", "keygen"),
                Column.millis("encrypt", "encrypt"),
                Column.millis("token", "token"),
                Column.millis("update", "update"),
                Column.millis(Rotation.CONTRACT, "in contract"),
                Column.millis(Rotation.COMMIT, "commit"),
                Column.millis("decrypt", "decrypt"),
                Column.bytes("messageBytes", "message"),
                Column.bytes("ciphertextBytes", "ciphertext"),
                Column.bytes("tokenBytes", "token"));
    }
}
