package io.pqtrust.devstack;

import io.pqtrust.devstack.DevStack.Ledger;
import io.pqtrust.devstack.DevStack.SettingsOverride;
import io.pqtrust.devstack.fabric.FabricNetwork;
import io.pqtrust.devstack.kafka.KafkaProcess;
import io.pqtrust.devstack.postgres.Database;
import io.pqtrust.devstack.postgres.Postgres;
import io.pqtrust.devstack.process.ChildProcess;
import io.pqtrust.devstack.process.ChildSpec;
import io.pqtrust.devstack.process.ReadinessProbes;
import io.pqtrust.devstack.process.Supervisor;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Brings a stack up, starting each part as soon as what it needs is there. */
final class Startup {
    private static final Duration TIMEOUT = Duration.ofMinutes(5);

    record RunningService(ChildProcess child, ChildSpec spec, Database database) {}

    record Running(Map<String, RunningService> services, Postgres postgres, Optional<FabricNetwork> fabric) {}

    private final StackDirectory dir;
    private final SettingsOverride override;
    private final Ports ports;
    private final DevStack.Options options;
    private final Supervisor supervisor;
    private final Consumer<String> progress;
    private final AtomicReference<@Nullable RuntimeException> firstFailure = new AtomicReference<>();

    Startup(
            StackDirectory dir,
            Ports ports,
            DevStack.Options options,
            Supervisor supervisor,
            Consumer<String> progress,
            SettingsOverride override) {
        this.dir = dir;
        this.override = override;
        this.ports = ports;
        this.options = options;
        this.supervisor = supervisor;
        this.progress = progress;
    }

    Running run() {
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            return failingTogether(() -> startAll(threads));
        } catch (RuntimeException e) {
            RuntimeException first = firstFailure.get();
            throw first == null ? e : first;
        }
    }

    private Running startAll(ExecutorService threads) {
        progress.accept("Starting PostgreSQL and Kafka");
        var kafka = CompletableFuture.supplyAsync(() -> failingTogether(this::startKafka), threads);
        var network = CompletableFuture.supplyAsync(() -> failingTogether(this::startFabric), threads);
        Postgres postgres = Postgres.start(dir.path(), ports.postgres(), supervisor);
        for (Service service : Service.values()) {
            postgres.database(service.databaseName());
        }
        kafka.join();

        progress.accept("Starting ca-service, kex-service and ledger-adapter");
        Map<Service, RunningService> services = new EnumMap<>(Service.class);
        services.put(
                Service.CA,
                start(
                        Service.CA,
                        postgres,
                        Map.of("PQTRUST_CHANNELS", channels(), "PQTRUST_CA_PUBLIC_URL", ports.url(Service.CA))));
        services.put(Service.KEX, start(Service.KEX, postgres, Map.of()));
        Optional<FabricNetwork> fabric = network.join();
        dir.commitTo(options.ledger());
        services.put(Service.LEDGER, start(Service.LEDGER, postgres, ledgerSettings(fabric)));

        supervisor.await("ca-service", TIMEOUT, () -> answers(Service.CA, "/actuator/health/readiness"));
        ConsortiumBootstrap.complete(dir, rootCertificate());
        // The others are healthy only once ledger-adapter is, so asking it first blames the right one.
        for (Service service : List.of(Service.LEDGER, Service.CA, Service.KEX)) {
            ChildProcess child = Objects.requireNonNull(services.get(service)).child();
            supervisor.awaitReady(child, TIMEOUT, () -> answers(service, "/actuator/health"));
        }
        Map<String, RunningService> named = new TreeMap<>();
        services.forEach((service, running) -> named.put(service.program(), running));
        if (options.secondMember()) {
            progress.accept("Starting Org2's kex-service and ledger-adapter");
            named.putAll(new SecondMember(dir, ports).start(postgres, fabric.orElseThrow(), supervisor));
        }
        return new Running(named, postgres, fabric);
    }

    private ChildProcess startKafka() {
        return KafkaProcess.start(dir.path(), ports.kafka(), ports.kafkaController(), supervisor);
    }

    private Optional<FabricNetwork> startFabric() {
        return options.ledger() == Ledger.FABRIC
                ? Optional.of(FabricNetwork.start(
                        dir.fabric(), ports.firstOfFabric(), options.channels(), supervisor, progress))
                : Optional.empty();
    }

    private Map<String, String> ledgerSettings(Optional<FabricNetwork> fabric) {
        Map<String, String> settings = new HashMap<>();
        settings.put("PQTRUST_LEDGER_KIND", StackDirectory.name(options.ledger()));
        settings.put("PQTRUST_CHANNELS", channels());
        // The directory has allowed any move by now, and one that was interrupted must carry on.
        settings.put("PQTRUST_LEDGER_MOVE_FROM_LOCAL", "true");
        settings.compute("PQTRUST_LEDGER_MOVE_DROPS_ATTESTATIONS", (name, _) -> System.getenv(name));
        settings.put("PQTRUST_LEDGER_ORGANISATION", ConnectionSettings.ORGANISATION);
        fabric.ifPresent(network -> settings.putAll(network.adapterEnvironment(ConnectionSettings.ORGANISATION)));
        return settings;
    }

    private String channels() {
        return String.join(",", options.channels());
    }

    private RunningService start(Service service, Postgres postgres, Map<String, String> own) {
        Database database = postgres.database(service.databaseName());
        Map<String, String> environment =
                override.of(service.program(), new ConnectionSettings(dir, ports).forService(service, database, own));
        // Spring reads settings from its working directory, so that is one which holds none.
        ChildSpec spec = new ChildSpec(service.program(), service.command(), environment, supervisor.logs());
        return new RunningService(supervisor.start(spec), spec, database);
    }

    private boolean answers(Service service, String path) {
        return ReadinessProbes.get(ports.url(service) + path).isPresent();
    }

    private String rootCertificate() {
        String url = ports.url(Service.CA) + "/v1/issuers/root/certificate";
        AtomicReference<String> pem = new AtomicReference<>("");
        supervisor.await(url, TIMEOUT, () -> {
            ReadinessProbes.get(url).ifPresent(pem::set);
            return !pem.get().isEmpty();
        });
        return pem.get();
    }

    /**
     * The first step to fail stops the stack. The other steps then fail too, and only the first failure is reported.
     */
    private <T> T failingTogether(Supplier<T> step) {
        try {
            return step.get();
        } catch (RuntimeException e) {
            firstFailure.compareAndSet(null, e);
            supervisor.close();
            throw e;
        }
    }
}
