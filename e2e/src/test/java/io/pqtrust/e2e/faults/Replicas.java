package io.pqtrust.e2e.faults;

import io.pqtrust.client.Protocol;
import io.pqtrust.client.Service;
import io.pqtrust.devstack.DevStack;
import io.pqtrust.devstack.FreePorts;
import io.pqtrust.devstack.process.ChildProcess;
import io.pqtrust.devstack.process.ChildSpec;
import io.pqtrust.devstack.process.ReadinessProbes;
import io.pqtrust.devstack.process.Supervisor;
import java.net.URI;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A second process of each service, with the first one's settings and so behind the same links. Each is restarted if it ends. */
final class Replicas implements AutoCloseable {
    static final String DIRECTORY = "replicas";
    static final String SUFFIX = "-2";

    private final DevStack stack;
    private final Supervisor supervisor;
    private final Thread atExit;
    private final Map<Service, Integer> ports = new EnumMap<>(Service.class);

    Replicas(DevStack stack, Path dir) {
        this.stack = stack;
        supervisor = new Supervisor(dir.resolve(DIRECTORY), _ -> {});
        atExit = new Thread(supervisor::close);
        Runtime.getRuntime().addShutdownHook(atExit);
        Map<Service, ChildProcess> children = new EnumMap<>(Service.class);
        int first = FreePorts.find();
        for (Service service : Service.values()) {
            ports.put(service, first + 2 * ports.size());
            children.put(service, supervisor.start(spec(service)));
        }
        children.forEach(
                (service, child) -> supervisor.awaitReady(child, FaultStack.PATIENCE, () -> isReady(port(service))));
    }

    int port(Service service) {
        return ports.get(service);
    }

    /** Waits for both processes of every service, since one alone is enough for service to be back. */
    void awaitAll() {
        for (Service service : Service.values()) {
            List<Integer> both = List.of(URI.create(url(service)).getPort(), port(service));
            FaultStack.await("both replicas of " + service)
                    .until(() -> both.stream().allMatch(Replicas::isReady));
        }
    }

    @Override
    public void close() {
        supervisor.close();
        Runtime.getRuntime().removeShutdownHook(atExit);
    }

    private ChildSpec spec(Service service) {
        Map<String, String> settings = new HashMap<>(stack.serviceEnvironment(service.toString()));
        settings.put("SERVER_PORT", String.valueOf(port(service)));
        settings.put("SPRING_GRPC_SERVER_PORT", String.valueOf(port(service) + 1));
        settings.put("PQTRUST_KEX_PUBLIC_URL", url(Service.KEX));
        return new ChildSpec(service + SUFFIX, stack.serviceCommand(service.toString()), settings, supervisor.logs());
    }

    private String url(Service service) {
        return stack.environment().get(service.variable(Protocol.REST));
    }

    private static boolean isReady(int port) {
        return ReadinessProbes.get("http://127.0.0.1:" + port + "/actuator/health/readiness")
                .isPresent();
    }
}
