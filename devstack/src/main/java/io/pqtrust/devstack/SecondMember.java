package io.pqtrust.devstack;

import io.pqtrust.devstack.fabric.FabricNetwork;
import io.pqtrust.devstack.kafka.KafkaProcess;
import io.pqtrust.devstack.postgres.Database;
import io.pqtrust.devstack.postgres.Postgres;
import io.pqtrust.devstack.process.ChildProcess;
import io.pqtrust.devstack.process.ChildSpec;
import io.pqtrust.devstack.process.ReadinessProbes;
import io.pqtrust.devstack.process.Supervisor;
import java.time.Duration;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Org2's kex-service and ledger-adapter. They use the stack's servers, but have their own databases, topics, secrets and
 * copy of the trust list, so all that they learn of Org1 comes through Fabric.
 */
final class SecondMember {
    private static final String PREFIX = "org2-";

    private static final List<Service> SERVICES = List.of(Service.LEDGER, Service.KEX);
    private static final String AUDIENCE = "org2";
    private static final Duration TIMEOUT = Duration.ofMinutes(5);

    private final StackDirectory stack;
    private final Ports shared;
    private final ConnectionSettings wiring;

    SecondMember(StackDirectory stack, Ports shared) {
        this.stack = stack;
        this.shared = shared;
        this.wiring = new ConnectionSettings(stack.secondMember(), shared.ofSecondMember());
    }

    /** Joins the consortium, which must have been founded. */
    Map<String, Startup.RunningService> start(Postgres postgres, FabricNetwork fabric, Supervisor supervisor) {
        Map<String, Startup.RunningService> running = new HashMap<>();
        Map<Service, ChildProcess> children = new EnumMap<>(Service.class);
        for (Service service : SERVICES) {
            String name = PREFIX + service.program();
            FreePorts.require(wiring.ports().rest(service), name);
            FreePorts.require(wiring.ports().grpc(service), name + "'s gRPC");
            Database database = postgres.database(name.replace('-', '_'));
            ChildSpec spec =
                    new ChildSpec(name, service.command(), settings(service, database, fabric), supervisor.logs());
            ChildProcess child = supervisor.start(spec);
            children.put(service, child);
            running.put(name, new Startup.RunningService(child, spec, database));
        }
        PrivateFiles.write(wiring.dir().trustList(), PrivateFiles.read(stack.trustList()) + "\n");
        children.forEach((service, child) -> supervisor.awaitReady(
                child,
                TIMEOUT,
                () -> ReadinessProbes.get(wiring.ports().url(service) + "/actuator/health")
                        .isPresent()));
        return running;
    }

    /** Its users' settings, which name no CA. */
    Map<String, String> forClients() {
        Map<String, String> settings = new LinkedHashMap<>(wiring.forClients());
        settings.keySet().removeIf(name -> name.startsWith("PQTRUST_CA_") || name.equals("PQTRUST_GOVERNANCE_KEY"));
        settings.put("PQTRUST_TRUST", wiring.dir().trustList().toString());
        settings.put("PQTRUST_KEX_AUDIENCE", AUDIENCE);
        return Collections.unmodifiableMap(settings);
    }

    private Map<String, String> settings(Service service, Database database, FabricNetwork fabric) {
        PrivateFiles.write(wiring.dir().consortiumFile(), stack.consortium() + "\n");
        Map<String, String> own = service == Service.LEDGER
                ? fabric.adapterEnvironment(FabricNetwork.ORG2)
                : Map.of("PQTRUST_KEX_AUDIENCE", AUDIENCE);
        Map<String, String> settings = new HashMap<>(wiring.forService(service, database, own));
        settings.put("SPRING_KAFKA_BOOTSTRAP_SERVERS", KafkaProcess.bootstrapServers(shared.kafka()));
        settings.put("PQTRUST_TOPIC_PREFIX", "org2.");
        return settings;
    }
}
