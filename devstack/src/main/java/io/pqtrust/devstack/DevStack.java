package io.pqtrust.devstack;

import io.pqtrust.devstack.fabric.FabricNetwork;
import io.pqtrust.devstack.kafka.KafkaProcess;
import io.pqtrust.devstack.postgres.Database;
import io.pqtrust.devstack.postgres.Postgres;
import io.pqtrust.devstack.process.Supervisor;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * PostgreSQL, Kafka, a ledger and the three services, as child processes on loopback. A service is named {@code
 * ca-service}, {@code kex-service} or {@code ledger-adapter}.
 *
 * <p>A stack stops when it is closed, or when this JVM exits, even in the middle of {@link #start}.
 */
public final class DevStack implements AutoCloseable {
    public enum Ledger {
        LOCAL,
        FABRIC
    }

    /**
     * Where a stack runs, and on which ledger.
     *
     * @param dir holds all state, and is created if need be
     * @param port the first of {@value FreePorts#RUN}
     * @param moreChannels where the CA anchors besides {@value FabricNetwork#CHANNEL}
     * @param secondMember whether Org2 runs its own services, named {@code org2-kex-service} and {@code org2-ledger-adapter}
     * @param move whether a directory made for the local ledger may move to Fabric
     */
    public record Options(
            Path dir, int port, Ledger ledger, List<String> moreChannels, boolean secondMember, boolean move) {
        public Options {
            for (String channel : moreChannels) {
                if (!channel.matches("[a-z][a-z0-9.-]{0,99}")) {
                    throw new DevStackException(
                            "a channel's name is a lower-case letter, then up to 99 letters, digits, dots and dashes, not '"
                                    + channel + "'");
                }
            }
            if (secondMember && ledger != Ledger.FABRIC) {
                throw new DevStackException("a second member needs Fabric, since the local ledger has one node");
            }
        }

        public Options(Path dir, int port, Ledger ledger) {
            this(dir, port, ledger, List.of(), false, false);
        }

        List<String> channels() {
            return Stream.concat(Stream.of(FabricNetwork.CHANNEL), moreChannels.stream())
                    .distinct()
                    .toList();
        }
    }

    /** Gives the settings with which one of Org1's services starts. */
    public interface SettingsOverride {
        Map<String, String> of(String service, Map<String, String> settings);
    }

    private final StackDirectory dir;
    private final Ports ports;
    private final ShutdownGuard lifetime;
    private final Startup.Running running;
    private final Map<String, String> environment;

    private DevStack(
            StackDirectory dir,
            Ports ports,
            ShutdownGuard lifetime,
            Startup.Running running,
            Map<String, String> environment) {
        this.dir = dir;
        this.ports = ports;
        this.lifetime = lifetime;
        this.running = running;
        this.environment = environment;
    }

    /**
     * Returns when every service is fully useful and {@code DIR/env} is written.
     *
     * @param progress hears of each step, and later of restarts, from any thread
     * @throws DevStackException after stopping whatever had started
     */
    public static DevStack start(Options options, Consumer<String> progress) {
        return start(options, progress, (_, settings) -> settings);
    }

    /** The same, for a test that changes a service's settings, as to put something between it and its database. */
    public static DevStack start(Options options, Consumer<String> progress, SettingsOverride override) {
        Ports ports = new Ports(options.port());
        StackDirectory dir = StackDirectory.claim(options.dir());
        ShutdownGuard lifetime = ShutdownGuard.begin(
                new Supervisor(dir.path(), progress),
                List.of(dir.env(), dir.secondMember().env()));
        try {
            dir.requireCompatible(options.ledger(), options.move());
            ports.requireFree();
            Startup.Running running = new Startup(dir, ports, options, lifetime.supervisor(), progress, override).run();
            Map<String, String> environment = new ConnectionSettings(dir, ports).forClients();
            if (options.secondMember()) {
                // Org2 has no CA, so its users enrol at this one.
                Map<String, String> ca = Map.of("PQTRUST_CA_URL", ports.url(Service.CA));
                lifetime.announce(
                        dir.secondMember().env(), EnvFile.marked(new SecondMember(dir, ports).forClients(), ca));
            }
            lifetime.announce(dir.env(), EnvFile.marked(environment, Map.of()));
            return new DevStack(dir, ports, lifetime, running, environment);
        } catch (RuntimeException | Error e) {
            lifetime.end();
            throw e;
        }
    }

    /** The settings in {@code DIR/env}. They are not marked as a stack's, so a test may put a relay in place of an address. */
    public Map<String, String> environment() {
        return environment;
    }

    /** What {@code DIR/org2/env} holds, in a stack with a second member. */
    public Map<String, String> secondMemberEnvironment() {
        return new SecondMember(dir, ports).forClients();
    }

    public Database database(String service) {
        return running(service).database();
    }

    /** The server behind {@link #database}, for tests that need a further database. */
    public Postgres postgres() {
        return running.postgres();
    }

    public String kafkaBootstrapServers() {
        return KafkaProcess.bootstrapServers(ports.kafka());
    }

    /** Empty on the local ledger. */
    public Optional<FabricNetwork> fabric() {
        return running.fabric();
    }

    /** The directory with a {@code NAME.log} for each child. */
    public Path logs() {
        return lifetime.supervisor().logs();
    }

    /** The settings that the service was given, secrets included. */
    public Map<String, String> serviceEnvironment(String service) {
        return running(service).spec().environment();
    }

    public List<String> serviceCommand(String service) {
        return running(service).spec().command();
    }

    /** Stops the services and then what they depend on. Returns when all have ended, whichever thread asked first. */
    @Override
    public void close() {
        lifetime.end();
    }

    private Startup.RunningService running(String service) {
        Startup.RunningService found = running.services().get(service);
        if (found == null) {
            throw new IllegalArgumentException(
                    "the services are " + running.services().keySet() + ", not " + service);
        }
        return found;
    }
}
