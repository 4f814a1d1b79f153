package io.pqtrust.cli.issuer;

import io.pqtrust.api.ca.v1.AlgorithmEntry;
import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Fields;
import io.pqtrust.cli.command.Table;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.pki.AlgorithmEntries;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "algorithms",
        description = "Show the algorithms, with their levels, sizes and status.",
        footer = {"pqtrust algorithms", "pqtrust algorithms ML-DSA-65 ML-KEM-768 --issuer default"})
public final class AlgorithmsCommand implements Action {
    @Parameters(paramLabel = "ALG", description = "Only these, by name or alias.")
    private List<Algorithm> only = List.of();

    @Option(
            names = "--issuer",
            paramLabel = "ISSUER",
            description = "Ask the CA which of them this issuer would certify.")
    private @Nullable String issuer;

    @Override
    public Exit run(Context context) {
        List<String> wanted = only.stream().map(Algorithm::name).toList();
        Stream<AlgorithmEntry> all = issuer == null
                ? Catalogue.all().stream()
                        .map(algorithm -> AlgorithmEntries.of(algorithm).build())
                : context.client().issuers().algorithms(issuer).getAlgorithmsList().stream();
        List<AlgorithmEntry> entries = all.filter(entry -> wanted.isEmpty() || wanted.contains(entry.getName()))
                .toList();
        var table = new Table<>(entries)
                .column("NAME", AlgorithmEntry::getName)
                .column("KIND", AlgorithmEntry::getKind)
                .column("STATUS", AlgorithmEntry::getStatus)
                .column("LEVEL", entry -> entry.getLevel() == 0 ? "-" : entry.getLevel())
                .column("KEY", AlgorithmEntry::getPublicKeyBytes)
                .column(
                        "OUTPUT",
                        entry -> entry.hasSignatureBytes() ? entry.getSignatureBytes() : entry.getCiphertextBytes())
                .column("OID", AlgorithmEntry::getOid)
                .column(issuer == null ? "ALIASES" : "ISSUABLE", AlgorithmsCommand::remark);
        context.result(Fields.of("algorithms", entries), table);
        context.note("KEY is a public key's size in bytes, and OUTPUT that of a signature or a ciphertext.");
        return Exit.SUCCESS;
    }

    private static String remark(AlgorithmEntry entry) {
        if (!entry.hasIssuable()) {
            return String.join(", ", entry.getAliasesList());
        }
        return entry.getIssuable().getValid()
                ? "yes"
                : "no: " + entry.getIssuable().getReason();
    }
}
