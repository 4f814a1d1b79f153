package io.pqtrust.lab.ledger;

import com.zaxxer.hikari.HikariDataSource;
import io.pqtrust.adapter.fabric.FabricConnection;
import io.pqtrust.adapter.fabric.FabricSettings;
import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.adapter.ledger.LedgerSettings;
import io.pqtrust.adapter.local.LocalLedgers;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Failure;
import io.pqtrust.devstack.DevStackException;
import io.pqtrust.devstack.FreePorts;
import io.pqtrust.devstack.PrivateFiles;
import io.pqtrust.devstack.fabric.ChaincodePackage;
import io.pqtrust.devstack.fabric.FabricNetwork;
import io.pqtrust.devstack.postgres.Database;
import io.pqtrust.devstack.postgres.Postgres;
import io.pqtrust.devstack.process.Supervisor;
import io.pqtrust.kit.messaging.Channels;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.flywaydb.core.Flyway;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.support.JdbcTransactionManager;

/** An empty ledger in a temporary directory, reached with the adapter's own code. No service runs, and no Kafka. */
public final class Testbed implements AutoCloseable {
    static final String ORGANISATION = FabricNetwork.ORG1;

    /** A chaincode besides pqtrust's, with a private collection of both members. */
    public record Guest(String name, List<String> command, String collection) {}

    private final Path dir;
    private final Supervisor supervisor;
    private final Thread onSignal = new Thread(this::clear, "clear-testbed");
    private Runnable disconnect = () -> {};
    private volatile boolean cleared;

    public Testbed() {
        // gRPC's log would break into the progress bar.
        java.util.logging.LogManager.getLogManager().reset();
        try {
            dir = Files.createTempDirectory("pqtrust-lab");
        } catch (IOException e) {
            throw new Failure(Exit.USAGE, "unwritable-file", "cannot make a temporary directory: " + e.getMessage(), e);
        }
        supervisor = new Supervisor(dir, _ -> {});
        Runtime.getRuntime().addShutdownHook(onSignal);
    }

    Ledger local() {
        return starting(this::startLocal);
    }

    Ledger fabric(Consumer<String> progress) {
        return starting(() -> connect(startFabric(progress)));
    }

    public Ledger fabric(Guest guest, Consumer<String> progress) {
        return starting(() -> {
            FabricNetwork network = startFabric(progress);
            for (String member : List.of(FabricNetwork.ORG1, FabricNetwork.ORG2)) {
                writePackage(guest.name(), network.site(member, guest.name()));
            }
            network.host(guest.name(), guest.command(), Optional.of(guest.collection()));
            return connect(network);
        });
    }

    private Ledger starting(Supplier<Ledger> start) {
        try {
            return start.get();
        } catch (DevStackException e) {
            requireRunning();
            throw new Failure(
                    Exit.REFUSED,
                    "stack-failed",
                    String.valueOf(e.getMessage()).lines().findFirst().orElse(""),
                    e);
        }
    }

    private Ledger startLocal() {
        Database database = Postgres.start(dir, FreePorts.find(), supervisor).database("lab");
        var source = new HikariDataSource();
        disconnect = source::close;
        source.setJdbcUrl(database.jdbcUrl());
        source.setUsername(database.username());
        source.setPassword(database.password());
        source.setMaximumPoolSize(2);
        source.addDataSourceProperty("socketTimeout", Database.TIMEOUT_SECONDS);
        Flyway.configure().dataSource(source).load().migrate();
        var settings = new LedgerSettings(LedgerSettings.Kind.LOCAL, ORGANISATION, false, false);
        return new LocalLedgers(
                        settings,
                        new Channels(FabricNetwork.CHANNEL),
                        JdbcClient.create(source),
                        new JdbcTransactionManager(source),
                        Clock.systemUTC())
                .open(FabricNetwork.CHANNEL);
    }

    private FabricNetwork startFabric(Consumer<String> progress) {
        return FabricNetwork.start(dir.resolve("fabric"), FreePorts.find(), supervisor, progress);
    }

    private static void writePackage(String label, FabricNetwork.Site site) {
        try {
            var parts = new ChaincodePackage(
                    label,
                    site.address(),
                    Files.readString(site.serverRoot()),
                    Files.readString(site.peerCertificate()),
                    Files.readString(site.peerKey()));
            Files.write(site.packageFile(), parts.archive());
        } catch (IOException e) {
            throw new Failure(Exit.USAGE, "unwritable-file", "cannot package " + label + ": " + e.getMessage(), e);
        }
    }

    private Ledger connect(FabricNetwork network) {
        var connection = new FabricConnection(FabricSettings.read(network.adapterEnvironment(ORGANISATION)::get));
        disconnect = connection::close;
        return connection.ledger(FabricNetwork.CHANNEL);
    }

    /** After a signal, failures are caused by the shutdown and must not be reported against an algorithm. */
    public void requireRunning() {
        if (cleared) {
            throw new CancellationException();
        }
    }

    @Override
    public void close() {
        disconnect.run();
        clear();
        try {
            Runtime.getRuntime().removeShutdownHook(onSignal);
        } catch (IllegalStateException alreadyExiting) {
            // The hook finds nothing left to clear.
        }
    }

    private synchronized void clear() {
        if (!cleared) {
            cleared = true;
            supervisor.close();
            PrivateFiles.delete(dir);
        }
    }
}
