package io.pqtrust.cli;

import io.pqtrust.cli.admin.ClusterCommands;
import io.pqtrust.cli.admin.LedgerCommands;
import io.pqtrust.cli.admin.MasterKeyCommands;
import io.pqtrust.cli.admin.RecoveryCommand;
import io.pqtrust.cli.admin.TokenCommands;
import io.pqtrust.cli.audit.AuditCommands;
import io.pqtrust.cli.audit.ReceiptCommands;
import io.pqtrust.cli.bulk.BulkCommand;
import io.pqtrust.cli.cert.CertCommands;
import io.pqtrust.cli.cert.InspectCommand;
import io.pqtrust.cli.cert.ProfileCommands;
import io.pqtrust.cli.contract.AttestCommands;
import io.pqtrust.cli.contract.ProofCommands;
import io.pqtrust.cli.contract.VaultCommands;
import io.pqtrust.cli.dev.DemoCommand;
import io.pqtrust.cli.dev.DevCommand;
import io.pqtrust.cli.enroll.CodeCommands;
import io.pqtrust.cli.enroll.DeviceCommands;
import io.pqtrust.cli.enroll.EnrollCommand;
import io.pqtrust.cli.enroll.KeyCommands;
import io.pqtrust.cli.enroll.RenewCommands;
import io.pqtrust.cli.enroll.WalletCommands;
import io.pqtrust.cli.exchange.ExchangeCommands;
import io.pqtrust.cli.exchange.FileKeyCommands;
import io.pqtrust.cli.exchange.HostedCommands;
import io.pqtrust.cli.exchange.IntrospectCommand;
import io.pqtrust.cli.exchange.LoginCommand;
import io.pqtrust.cli.exchange.LookupCommand;
import io.pqtrust.cli.exchange.OpenCommand;
import io.pqtrust.cli.exchange.SealCommand;
import io.pqtrust.cli.exchange.SearchCommand;
import io.pqtrust.cli.issuer.AlgorithmsCommand;
import io.pqtrust.cli.issuer.IssuerCommands;
import io.pqtrust.cli.trust.TrustCommands;
import java.util.List;
import picocli.CommandLine.Command;

/** The top-level commands. Building a parser for them all takes longer than most take to run. */
final class Commands {
    private static final List<Class<?>> ALL = List.of(
            DemoCommand.class,
            DevCommand.class,
            EnrollCommand.class,
            RenewCommands.Renew.class,
            RenewCommands.Rekey.class,
            WalletCommands.class,
            DeviceCommands.class,
            CodeCommands.class,
            BulkCommand.class,
            LoginCommand.class,
            IntrospectCommand.class,
            LookupCommand.class,
            SearchCommand.class,
            ExchangeCommands.class,
            SealCommand.class,
            OpenCommand.class,
            FileKeyCommands.class,
            HostedCommands.class,
            AttestCommands.class,
            VaultCommands.class,
            ProofCommands.class,
            KeyCommands.class,
            CertCommands.class,
            ReceiptCommands.class,
            InspectCommand.class,
            IssuerCommands.class,
            ProfileCommands.class,
            TokenCommands.class,
            MasterKeyCommands.class,
            AuditCommands.class,
            RecoveryCommand.class,
            TrustCommands.class,
            AlgorithmsCommand.class,
            LedgerCommands.class,
            ClusterCommands.class,
            LabLauncher.class,
            CompletionCommand.class);

    private Commands() {}

    /** Just the one that the arguments start with, if they do. */
    static List<Class<?>> neededFor(List<String> arguments) {
        List<String> words =
                arguments.stream().filter(word -> !word.equals("--json")).toList();
        if (words.equals(List.of("--version"))) {
            return List.of();
        }
        if (words.isEmpty() || words.getFirst().equals(CompletionCommand.NAME)) {
            return ALL;
        }
        return ALL.stream()
                .filter(command -> command.getAnnotation(Command.class).name().equals(words.getFirst()))
                .findFirst()
                .<List<Class<?>>>map(List::of)
                .orElse(ALL);
    }
}
