package io.pqtrust.lab.pki;

import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.Engines;
import io.pqtrust.lab.algorithms.Implementation;
import io.pqtrust.lab.algorithms.Implementations;
import io.pqtrust.lab.algorithms.Selection;
import io.pqtrust.lab.bench.Bench;
import io.pqtrust.lab.bench.Budget;
import io.pqtrust.lab.bench.Experiment;
import io.pqtrust.lab.bench.Preset;
import io.pqtrust.lab.papers.Omissions;
import io.pqtrust.lab.report.ReportOptions;
import io.pqtrust.lab.result.Machine;
import io.pqtrust.lab.result.Subject;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "pki",
        description =
                "Time a key, a CSR, issuance and verification, for classical, post-quantum and hybrid certificates.",
        footer = "pqtrust lab pki --level 3")
public final class PkiCommand implements Action {
    private static final Set<String> USUAL = Set.of(
            "ECDSA-P256",
            "RSA-3072",
            "ML-DSA-44",
            "Dilithium2",
            "Falcon-512",
            "SLH-DSA-SHA2-128f",
            "MLDSA44-ECDSA-P256-SHA256",
            "P256+Falcon-512",
            "ECDSA-P384",
            "ML-DSA-65",
            "Dilithium3",
            "MLDSA65-ECDSA-P384-SHA512",
            "Rainbow-III-Classic",
            "P384+Rainbow-III-Classic",
            "ECDSA-P521",
            "ML-DSA-87",
            "Dilithium5",
            "Falcon-1024",
            "MLDSA87-ECDSA-P521-SHA512",
            "P521+Dilithium5",
            "P521+Falcon-1024");

    @Mixin
    private Selection selection = new Selection();

    @Mixin
    private Budget budget = new Budget(2);

    @Mixin
    private ReportOptions reports = new ReportOptions();

    /** A stateful key would run out, and a certificate of the catalogue is made with the engine that pqtrust prefers. */
    public static boolean suits(Implementation implementation) {
        return implementation.kind() == Algorithm.Kind.SIGNATURE
                && !Set.of("xmss", "lms").contains(implementation.subject().family())
                && implementation
                        .issued()
                        .map(row -> Engines.of(row)
                                .name()
                                .equals(implementation.subject().engine()))
                        .orElse(true);
    }

    public static List<Implementation> byLevel(List<Implementation> implementations) {
        return Implementations.preferred(implementations).stream()
                .sorted(Comparator.comparingInt(
                        implementation -> Subject.band(implementation.subject().level())))
                .toList();
    }

    @Override
    public Exit run(Context context) {
        List<Implementation> chosen =
                byLevel(selection.choose(PkiCommand::suits, implementation -> USUAL.contains(implementation.name())));
        var bench = new Bench(context.output(), Preset.PLAIN, budget);
        return reports.record(context, "Certificates", Machine.here(""), collector -> {
            bench.measure(Experiment.PKI, chosen, collector);
            if (selection.isUsual() || selection.isAll()) {
                collector.add(Omissions.section());
            }
        });
    }
}
