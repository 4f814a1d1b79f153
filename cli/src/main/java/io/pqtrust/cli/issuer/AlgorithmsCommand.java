package io.pqtrust.cli.issuer;

import io.pqtrust.api.ca.v1.AlgorithmEntry;
import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Fields;
import io.pqtrust.cli.command.Text;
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
    List<Algorithm> only = List.of();

    @Option(
            names = "--issuer",
            paramLabel = "ISSUER",
            description = "Ask the CA which of them this issuer would certify.")
    @Nullable
    String issuer;

    @Override
    public Exit run(Context context) {
        List<String> wanted = only.stream().map(Algorithm::name).toList();
        Stream<AlgorithmEntry> all = issuer == null
                ? Catalogue.all().stream()
                        .map(algorithm -> AlgorithmEntries.of(algorithm).build())
                : context.client().issuers().algorithms(issuer).getAlgorithmsList().stream();
        List<AlgorithmEntry> entries = all.filter(entry -> wanted.isEmpty() || wanted.contains(entry.getName()))
                .toList();
        List<String> heading = List.of(
                "NAME", "KIND", "STATUS", "LEVEL", "KEY", "OUTPUT", "OID", issuer == null ? "ALIASES" : "ISSUABLE");
        context.output()
                .result(
                        Fields.of("algorithms", entries),
                        Text.table(
                                heading,
                                entries.stream().map(AlgorithmsCommand::row).toList()));
        context.output().note("KEY is a public key's size in bytes, and OUTPUT that of a signature or a ciphertext.");
        return Exit.SUCCESS;
    }

    private static List<String> row(AlgorithmEntry entry) {
        String issuable = entry.getIssuable().getValid()
                ? "yes"
                : "no: " + entry.getIssuable().getReason();
        return List.of(
                entry.getName(),
                entry.getKind(),
                entry.getStatus(),
                entry.getLevel() == 0 ? "-" : Integer.toString(entry.getLevel()),
                Integer.toString(entry.getPublicKeyBytes()),
                Integer.toString(entry.hasSignatureBytes() ? entry.getSignatureBytes() : entry.getCiphertextBytes()),
                entry.getOid(),
                entry.hasIssuable() ? issuable : String.join(", ", entry.getAliasesList()));
    }
}
