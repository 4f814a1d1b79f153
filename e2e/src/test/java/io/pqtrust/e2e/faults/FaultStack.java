package io.pqtrust.e2e.faults;

import io.pqtrust.client.PqTrust;
import io.pqtrust.client.PqTrustBuilder;
import io.pqtrust.client.Protocol;
import io.pqtrust.client.Service;
import io.pqtrust.client.WalletPasswords;
import io.pqtrust.devstack.DevStack;
import io.pqtrust.devstack.FreePorts;
import io.pqtrust.devstack.PrivateFiles;
import io.pqtrust.devstack.postgres.Database;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** A stack with a {@link FaultProxy} in each of its services' connections. Its logs stay in {@code e2e/target/stack-faults}. */
final class FaultStack implements AutoCloseable {
    /** Short, so that a view goes stale within a fault. */
    static final Duration MAX_STATUS_AGE = Duration.ofSeconds(15);

    /** It ends a hang, and measures nothing. */
    static final Duration PATIENCE = Duration.ofMinutes(6);

    /** Small, so that a fault soon fills it. */
    static final int OUTBOX_WINDOW = 40;

    static final String CLIENTS = "clients";
    private static final Pattern PORT = Pattern.compile("(?<=127\\.0\\.0\\.1:)\\d+");

    final Path dir = Path.of(System.getProperty("pqtrust.checkout"), "e2e/target/stack-faults");
    final ServiceClocks clocks = new ServiceClocks(dir.getParent());
    final DevStack stack;
    final SmallDisk disk;
    final Optional<Replicas> replicas;
    private final Map<List<String>, FaultProxy> links = new ConcurrentHashMap<>();
    private final Map<String, String> clientSettings;

    FaultStack() {
        SmallDisk.unmount(dir);
        PrivateFiles.delete(dir);
        var ledger =
                DevStack.Ledger.valueOf(System.getProperty("pqtrust.ledger").toUpperCase(Locale.ROOT));
        stack = DevStack.start(new DevStack.Options(dir, FreePorts.find(), ledger), _ -> {}, this::rewire);
        disk = new SmallDisk(this);
        replicas =
                Integer.getInteger("faults.replicas", 1) > 1 ? Optional.of(new Replicas(stack, dir)) : Optional.empty();
        clientSettings = new HashMap<>(stack.environment());
        // A login names the service, not the link that leads to it.
        clientSettings.put("PQTRUST_KEX_PUBLIC_URL", clientSettings.get("PQTRUST_KEX_URL"));
        for (Service service : List.of(Service.CA, Service.KEX)) {
            clientSettings.compute(
                    service.variable(Protocol.REST),
                    (_, url) -> through(CLIENTS, service.toString(), url, FaultProxy::opaque));
            replicas.ifPresent(second -> link(CLIENTS, service.toString()).addServer(second.port(service)));
        }
    }

    static ConditionFactory await(String what) {
        return Awaitility.await(what)
                .atMost(PATIENCE)
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(200));
    }

    boolean isOnFabric() {
        return stack.fabric().isPresent();
    }

    FaultProxy link(String from, String to) {
        return links.get(List.of(from, to));
    }

    /** For the load, which meets every fault. */
    PqTrustBuilder client() {
        return PqTrust.builder()
                .walletPasswords(WalletPasswords.none())
                .environment(clientSettings)
                .home(dir.resolve("home"))
                .callTimeout(Duration.ofSeconds(10))
                .anchorTimeout(PATIENCE);
    }

    /** For the checks, past the links. */
    PqTrust inspector() {
        return client().environment(stack.environment()).callTimeout(PATIENCE).build();
    }

    URI url(Service service, String path) {
        return URI.create(clientSettings.get(service.variable(Protocol.REST)) + path);
    }

    String token() {
        return clientSettings.get("PQTRUST_TOKEN");
    }

    /** The children that run a service. */
    List<String> children(Service service) {
        return replicas.isPresent()
                ? List.of(service.toString(), service + Replicas.SUFFIX)
                : List.of(service.toString());
    }

    /** A child and its own children. It looks among this JVM's, so that a stale pid file cannot name a stranger. */
    List<ProcessHandle> processes(String child) {
        Path home = child.endsWith(Replicas.SUFFIX) ? dir.resolve(Replicas.DIRECTORY) : dir;
        long pid = Long.parseLong(PrivateFiles.read(home.resolve("run/" + child + ".pid")));
        ProcessHandle parent = ProcessHandle.current()
                .children()
                .filter(process -> process.pid() == pid)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(child + " is not running"));
        return Stream.concat(Stream.of(parent), parent.descendants()).toList();
    }

    /** Stops the child first, so that it starts nothing that escapes. */
    List<ProcessHandle> freeze(String child) {
        signal("STOP", processes(child).subList(0, 1));
        List<ProcessHandle> all = processes(child);
        signal("STOP", all);
        return all;
    }

    static void signal(String name, List<ProcessHandle> processes) {
        run(
                "/bin/sh",
                "-c",
                "kill -s " + name
                        + processes.stream().map(process -> " " + process.pid()).collect(Collectors.joining()));
    }

    static int run(String... command) {
        try {
            return new ProcessBuilder(command)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start()
                    .waitFor();
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Runs a statement past the links, and gives the first column of its rows, if it has any. */
    List<String> sql(Service service, String statement) {
        return sql(stack.database(service.toString()), statement);
    }

    Database superuser() {
        return new Database(
                stack.database(Service.CA.toString()).jdbcUrl().replace("ca_service", "postgres"),
                "postgres",
                PrivateFiles.read(dir.resolve("secrets/postgres.database-password")));
    }

    /** Runs statements as the superuser, while the service is cut off from its database. */
    void offline(Service service, String... statements) {
        FaultProxy link = link(service.toString(), "postgres");
        link.set(FaultProxy.Mode.CUT);
        List.of(statements).forEach(statement -> sql(superuser(), statement));
        link.set(FaultProxy.Mode.OPEN);
    }

    static List<String> sql(Database database, String text) {
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            List<String> values = new ArrayList<>();
            if (statement.execute(text)) {
                try (ResultSet rows = statement.getResultSet()) {
                    while (rows.next()) {
                        values.add(rows.getString(1));
                    }
                }
            }
            return values;
        } catch (SQLException e) {
            throw new IllegalStateException(text, e);
        }
    }

    /** Waits until what the services hold now has been settled by the ledger, and kex-service has followed it that far. */
    void awaitDrained() {
        awaitNone(Service.CA, "certificates WHERE digest AND record_id IS NULL", "number");
        awaitNone(Service.CA, "kit.outbox WHERE series IS NULL", "id");
        awaitNone(Service.KEX, "kit.outbox WHERE true", "id");
        String reached = sql(Service.LEDGER, "SELECT records FROM reader_checkpoints FOR SHARE")
                .getFirst();
        await("kex-service to follow the ledger")
                .until(() -> sql(Service.KEX, "SELECT 1 FROM kit.cursors WHERE applied < " + reached)
                        .isEmpty());
    }

    private void awaitNone(Service service, String rows, String order) {
        String last = sql(service, "SELECT coalesce(max(" + order + "), 0) FROM " + rows)
                .getFirst();
        await(service + "'s backlog to drain")
                .until(() -> sql(service, "SELECT 1 FROM " + rows + " AND " + order + " <= " + last)
                        .isEmpty());
    }

    @Override
    public void close() {
        replicas.ifPresent(Replicas::close);
        stack.close();
        disk.close();
        links.values().forEach(FaultProxy::close);
    }

    private Map<String, String> rewire(String service, Map<String, String> direct) {
        Map<String, String> settings = new HashMap<>(direct);
        settings.compute(
                "SPRING_DATASOURCE_URL",
                (_, url) -> through(service, "postgres", url, PostgresProtocol::new) + "?sslmode=disable");
        settings.compute(
                "SPRING_KAFKA_BOOTSTRAP_SERVERS", (_, broker) -> through(service, "kafka", broker, KafkaProtocol::new));
        settings.computeIfPresent(
                "PQTRUST_FABRIC_PEER", (_, peer) -> through(service, "peer", peer, FaultProxy::opaque));
        settings.put("PQTRUST_CA_HEARTBEAT_INTERVAL", "3s");
        settings.put("PQTRUST_CA_AUDIT_ANCHOR_INTERVAL", "5s");
        settings.put("PQTRUST_KEX_MAX_STATUS_AGE", MAX_STATUS_AGE.toSeconds() + "s");
        settings.put("PQTRUST_OUTBOX_WINDOW", String.valueOf(OUTBOX_WINDOW));
        return clocks.inject(service, settings);
    }

    private String through(
            String from, String to, String address, Function<FaultProxy.Connection, FaultProxy.Protocol> dialect) {
        Matcher port = PORT.matcher(address);
        if (!port.find()) {
            throw new IllegalArgumentException(address + " is not on loopback");
        }
        var link = new FaultProxy(Integer.parseInt(port.group()), dialect);
        links.put(List.of(from, to), link);
        return port.replaceFirst(String.valueOf(link.port()));
    }
}
