package io.pqtrust.loadtest;

import io.pqtrust.client.NotAnchoredException;
import io.pqtrust.client.PqTrust;
import io.pqtrust.client.PqTrustException;
import io.pqtrust.client.SettingsException;
import io.pqtrust.client.UnreachableException;
import io.pqtrust.client.WalletPasswords;
import io.pqtrust.crypto.CryptoException;
import io.pqtrust.devstack.DevStackException;
import io.pqtrust.devstack.PrivateFiles;
import io.pqtrust.devstack.RunningStack;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;

/** The program: finds or starts the stack, and runs each driver against it. */
@Command(
        name = "loadtest/run",
        sortOptions = false,
        usageHelpWidth = 110,
        abbreviateSynopsis = true,
        description = {
            "Puts an open workload on a stack, checks every answer, and reports latency by algorithm.",
            "The stack is the one that PQTRUST_CA_URL and its like name, or else the one that `pqtrust dev` runs. It keeps what is issued, for good."
        },
        footer = {
            "%nAn option such as --warm-up may also be set as PQTRUST_LOAD_WARM_UP.",
            "Exit status: 0 all was right, 1 something failed, 2 wrong usage, 3 unreachable."
        })
public final class LoadTest implements Callable<Integer> {
    private static final int FAILED = 1;
    private static final int USAGE = 2;
    private static final int UNREACHABLE = 3;

    /** The defaults under {@code --compare}. A user's other key has the first algorithm of its kind. */
    private static final Map<String, String> COMPARISON = Map.of(
            "--scenarios", "issuance,login,exchange",
            "--signatures",
                    "ML-DSA-65,ML-DSA-44,ML-DSA-87,ECDSA-P256,SLH-DSA-SHA2-128f,Falcon-512,MLDSA65-ECDSA-P256-SHA512",
            "--kems", "ML-KEM-768,ML-KEM-512,ML-KEM-1024,X-Wing,HQC-128",
            "--profile", "private",
            "--issuer-per-algorithm", "true",
            "--warm-up", "90",
            "--seconds", "7");

    @Mixin
    private final LoadOptions load = new LoadOptions();

    @Option(
            names = "--drivers",
            split = ",",
            paramLabel = "NAME",
            defaultValue = "gatling",
            description = "gatling (REST), the default, or grpc, or both in turn.")
    private List<Driver> drivers = List.of();

    @Option(names = "--stack", paramLabel = "DIR", description = "Load the stack that `pqtrust dev` runs there.")
    private @Nullable Path stackDir;

    @Option(names = "--temporary", description = "Start a stack for this run.")
    private boolean temporary;

    @Option(
            names = "--soak",
            description = "Start a stack with heaps of 256 MB, and fail if a service's live heap grows.")
    private boolean soak;

    @Option(
            names = "--compare",
            description =
                    "Start a stack, load it with one algorithm at a time at half its capacity, and chart the costs.")
    private boolean compare;

    @Option(
            names = "--results",
            paramLabel = "DIR",
            description = "Each run gets a directory in it. Default: ${DEFAULT-VALUE}.")
    private Path results = Path.of(System.getProperty("pqtrust.results", System.getProperty("java.io.tmpdir")));

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this.")
    boolean help;

    private final Map<String, String> environment;

    private LoadTest(Map<String, String> environment) {
        this.environment = environment;
    }

    public static void main(String[] arguments) {
        System.exit(command(System.getenv()).execute(arguments));
    }

    static CommandLine command(Map<String, String> environment) {
        var program = new LoadTest(environment);
        return new CommandLine(program)
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setDefaultValueProvider(argument -> argument instanceof OptionSpec option
                        ? Optional.ofNullable(environment.get(variable(option)))
                                .filter(value -> !value.isEmpty())
                                .orElse(
                                        program.compare || Boolean.parseBoolean(environment.get("PQTRUST_LOAD_COMPARE"))
                                                ? COMPARISON.get(option.longestName())
                                                : null)
                        : null)
                .setParameterExceptionHandler(
                        (e, _) -> fail(e.getCommandLine(), e.getMessage() + "; see --help", USAGE))
                .setExecutionExceptionHandler((e, command, _) -> fail(
                        command,
                        e instanceof IOException ? e.toString() : e.getMessage(),
                        switch (e) {
                            case IllegalArgumentException _, CryptoException _, SettingsException _ -> USAGE;
                            case UnreachableException _, NotAnchoredException _ -> UNREACHABLE;
                            case PqTrustException _, DevStackException _, IOException _ -> FAILED;
                            default -> throw e;
                        }));
    }

    @Override
    public Integer call() throws IOException {
        Workload workload = load.workload(soak);
        Population.Settings settings = load.settings();
        LoadOptions.require(!drivers.isEmpty() && !workload.scenarios().isEmpty(), "name a driver and a scenario");
        boolean ownStack = temporary || soak || compare;
        LoadOptions.require(
                stackDir == null || !ownStack,
                "--temporary, --soak and --compare start a stack, so they take no --stack");
        LoadOptions.require(
                !compare
                        || (!soak
                                && drivers.size() == 1
                                && AlgorithmComparison.SCENARIOS.containsAll(workload.scenarios())),
                "--compare takes no --soak, one driver, and scenarios among " + AlgorithmComparison.SCENARIOS);
        Optional<RunningStack> named = ownStack ? Optional.empty() : namedStack();
        String time = DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss-", Locale.ROOT)
                .withZone(ZoneOffset.UTC)
                .format(Instant.now());
        Path dir = Files.createDirectories(results.toAbsolutePath().resolve(time + PrivateFiles.randomHex(2)));
        boolean passed = true;
        try (var workspace = new Workspace(LoadTest::note)) {
            Optional<RunningStack> stack = ownStack ? Optional.of(start(workspace)) : named;
            try {
                for (Driver driver : drivers.stream().distinct().toList()) {
                    try (PqTrust client = PqTrust.builder()
                            .environment(stack.map(RunningStack::environment).orElse(environment))
                            .protocol(driver.protocol())
                            .home(workspace.home())
                            .walletPasswords(WalletPasswords.none())
                            .build()) {
                        var population = new Population(client, settings);
                        passed &= compare
                                ? new AlgorithmComparison(workload, population, stack.orElseThrow(), LoadTest::note)
                                        .run(dir, System.out)
                                : new LoadRun(
                                                driver,
                                                workload,
                                                population,
                                                stack.filter(_ -> soak),
                                                dir,
                                                LoadTest::note)
                                        .run(System.out);
                    }
                }
            } finally {
                workspace.keepLogs(dir.resolve("logs"));
            }
        }
        return passed ? 0 : FAILED;
    }

    /** Empty if the environment names the services. */
    private Optional<RunningStack> namedStack() {
        if (stackDir != null) {
            return Optional.of(RunningStack.in(stackDir));
        }
        if (Stream.of("PQTRUST_CA_URL", "PQTRUST_CA_GRPC")
                .anyMatch(name -> !environment.getOrDefault(name, "").isEmpty())) {
            return Optional.empty();
        }
        Path local = PqTrust.builder().environment(environment).home().resolve("dev");
        LoadOptions.require(
                RunningStack.runsIn(local),
                "there is no stack to load: add --temporary, start `pqtrust dev`, or set PQTRUST_CA_URL");
        return Optional.of(RunningStack.in(local));
    }

    private RunningStack start(Workspace workspace) {
        String options = soak
                ? HeapMonitor.JAVA_OPTIONS
                : environment.getOrDefault("PQTRUST_DEV_JAVA_OPTIONS", RunningStack.PRODUCTION_JAVA_OPTIONS);
        note("Starting a temporary stack, with " + options);
        return workspace.startStack(options);
    }

    private static void note(String progress) {
        System.err.println(progress);
    }

    private static String variable(OptionSpec option) {
        return "PQTRUST_LOAD_"
                + option.longestName().substring(2).replace('-', '_').toUpperCase(Locale.ROOT);
    }

    private static int fail(CommandLine command, @Nullable String message, int status) {
        command.getErr().println("error: " + message);
        return status;
    }
}
