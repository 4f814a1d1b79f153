package io.pqtrust.loadtest;

import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.Catalogue;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What load to make. */
final class LoadOptions {
    private static final String MIX = "mix";
    private static final int MAX_VISITS = 500_000;

    @Option(
            names = "--scenarios",
            split = ",",
            paramLabel = "NAME",
            defaultValue = MIX,
            description =
                    "Of issuance, verification, login, exchange, revocation, custody and hosted; or mix, the default, for all.")
    private List<String> scenarios = List.of();

    @Option(
            names = "--signatures",
            split = ",",
            paramLabel = "ALG",
            defaultValue = "ML-DSA-65",
            description = "Default: ${DEFAULT-VALUE}.")
    private List<String> signatures = List.of();

    @Option(
            names = "--kems",
            split = ",",
            paramLabel = "ALG",
            defaultValue = "ML-KEM-768",
            description = "Default: ${DEFAULT-VALUE}.")
    private List<String> kems = List.of();

    @Option(names = "--rate", paramLabel = "N", description = "Visits a second, in all. Default: ${DEFAULT-VALUE}.")
    private double rate = 20;

    @Option(names = "--seconds", paramLabel = "N", description = "How long to measure. Default: 60, or 900 for a soak.")
    private @Nullable Integer seconds;

    @Option(
            names = "--warm-up",
            paramLabel = "SECONDS",
            description = "The same load first, checked but not timed. Default: ${DEFAULT-VALUE}.")
    private int warmUp = 20;

    @Option(
            names = "--users",
            paramLabel = "N",
            description = "For each algorithm, from 2 to 1,000. Default: ${DEFAULT-VALUE}.")
    private int users = 8;

    @Option(
            names = "--profile",
            paramLabel = "NAME",
            description = "Of the certificates issued from requests. Default: ${DEFAULT-VALUE}.")
    private String profile = "identity";

    @Option(names = "--issuer", paramLabel = "NAME", description = "Default: ${DEFAULT-VALUE}.")
    private String issuer = "default";

    @Option(
            names = "--issuer-per-algorithm",
            description = "Have the CA sign with each algorithm too, by an issuer load-ALG that is made if need be.")
    private boolean issuerPerAlgorithm;

    @Option(
            names = "--organisation",
            paramLabel = "NAME",
            description = "The O of every subject. Default: ${DEFAULT-VALUE}.")
    private String organisation = "Example";

    /** @throws IllegalArgumentException naming the option that is wrong */
    Workload workload(boolean soak) {
        int length = Objects.requireNonNullElse(seconds, soak ? 900 : 60);
        require(length >= 1 && length <= 86_400, "--seconds is from 1 to 86,400");
        require(warmUp >= 0 && warmUp <= 3600, "--warm-up is from 0 to 3,600");
        require(rate > 0, "--rate must be more than 0");
        require(
                rate * (length + warmUp) <= MAX_VISITS,
                "a run has at most 500,000 visits, since all are prepared beforehand; lower --rate or --seconds");
        return new Workload(
                scenarios.stream()
                        .flatMap(name -> scenarios(name.strip()))
                        .distinct()
                        .toList(),
                Stream.concat(algorithms(signatures, Algorithm.Kind.SIGNATURE), algorithms(kems, Algorithm.Kind.KEM))
                        .distinct()
                        .toList(),
                rate,
                Duration.ofSeconds(warmUp),
                Duration.ofSeconds(length));
    }

    Population.Settings settings() {
        require(users >= 2 && users <= 1000, "--users is from 2 to 1,000");
        return new Population.Settings(
                organisation,
                profile,
                issuer,
                issuerPerAlgorithm,
                users,
                algorithms(signatures, Algorithm.Kind.SIGNATURE).findFirst().orElseThrow(),
                algorithms(kems, Algorithm.Kind.KEM).findFirst().orElseThrow());
    }

    private static Stream<Scenario> scenarios(String name) {
        List<Scenario> named = Stream.of(Scenario.values())
                .filter(scenario -> name.equalsIgnoreCase(MIX) || name.equalsIgnoreCase(scenario.name()))
                .toList();
        require(
                !named.isEmpty(),
                "there is no scenario '" + name + "'; choose " + MIX + " or among " + List.of(Scenario.values()));
        return named.stream();
    }

    private static Stream<Algorithm> algorithms(List<String> names, Algorithm.Kind kind) {
        require(!names.isEmpty(), "--signatures and --kems each need an algorithm");
        return names.stream()
                .map(name -> Catalogue.named(name.strip()).require(kind).requirePrivateKeys());
    }

    static void require(boolean holds, String message) {
        if (!holds) {
            throw new IllegalArgumentException(message);
        }
    }
}
