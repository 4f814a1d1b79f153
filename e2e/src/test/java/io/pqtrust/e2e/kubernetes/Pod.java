package io.pqtrust.e2e.kubernetes;

import static io.pqtrust.e2e.kubernetes.CommandResult.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.devstack.process.ReadinessProbes;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Runs a pod's template as a kubelet would, but never restarts a container: one that dies fails the test. */
final class Pod {
    private static final int ENDED_BY_SIGTERM = 143;

    private final Node node;
    private final String namespace;
    private final String name;
    private final JsonNode template;
    private final Path dir;
    private final String address;
    private final Map<String, Volume> volumes = new HashMap<>();
    private final List<Container> containers = new CopyOnWriteArrayList<>();
    private volatile boolean ready;

    Pod(Node node, String namespace, String name, JsonNode template) throws IOException {
        this.node = node;
        this.namespace = namespace;
        this.name = name;
        this.template = template;
        dir = node.dir().resolve(name);
        address = node.network().link(name);
        for (JsonNode volume : template.at("/spec/volumes")) {
            String called = volume.path("name").asString();
            volumes.put(
                    called,
                    new Volume(
                            dir.resolve("volumes/" + called),
                            volume,
                            security().required("fsGroup").asInt()));
        }
    }

    String namespace() {
        return namespace;
    }

    JsonNode template() {
        return template;
    }

    boolean isReady() {
        return ready;
    }

    boolean isSelectedBy(JsonNode selector) {
        return selector.propertyStream()
                .allMatch(label ->
                        label.getValue().equals(template.at("/metadata/labels").get(label.getKey())));
    }

    void mount(NamespaceConfig stored) throws IOException {
        for (Volume volume : volumes.values()) {
            volume.fill(stored);
        }
    }

    /** Runs the init containers, and starts the main one. */
    void start(NamespaceConfig stored) throws IOException, InterruptedException {
        mount(stored);
        for (JsonNode container : template.at("/spec/initContainers")) {
            launch(container, stored);
            awaitSuccess();
        }
        launch(main(), stored);
    }

    void awaitSuccess() throws InterruptedException {
        assertThat(containers.getLast().exitStatus(CommandResult.PATIENCE))
                .as(this::log)
                .isZero();
    }

    void awaitReady() {
        await(name + " to be ready").until(() -> passes("startupProbe") && passes("readinessProbe"));
        assertThat(passes("livenessProbe")).as("%s is live", name).isTrue();
        ready = true;
    }

    boolean passes(String probe) {
        assertThat(containers.getLast().isRunning())
                .as(() -> name + " runs:\n" + log())
                .isTrue();
        JsonNode check = main().required(probe);
        if (check.has("httpGet")) {
            return get(check.at("/httpGet/port"), check.at("/httpGet/path").asString())
                    .isPresent();
        }
        try (var socket = new Socket()) {
            socket.connect(port(check.at("/tcpSocket/port")));
            return true;
        } catch (IOException closed) {
            return false;
        }
    }

    Optional<String> management(String path) {
        return get(JsonMapper.shared().valueToTree("management"), path);
    }

    InetSocketAddress port(JsonNode portName) {
        return main().path("ports")
                .valueStream()
                .filter(port -> port.path("name").equals(portName))
                .map(port -> new InetSocketAddress(
                        InetAddress.ofLiteral(address),
                        port.path("containerPort").asInt()))
                .findFirst()
                .orElseThrow();
    }

    /** Leaves its Service, serves on for the pause that its template asks for, and must then end by itself. */
    void terminate() throws InterruptedException {
        ready = false;
        Duration pause =
                Duration.ofSeconds(main().at("/lifecycle/preStop/sleep/seconds").asInt(0));
        Thread.sleep(pause);
        containers.getLast().signal("TERM");
        Duration grace = Duration.ofSeconds(
                template.at("/spec/terminationGracePeriodSeconds").asInt());
        assertThat(containers.getLast().exitStatus(grace.minus(pause)))
                .as(this::log)
                .isEqualTo(ENDED_BY_SIGTERM);
    }

    void kill() throws InterruptedException {
        ready = false;
        for (Container container : containers) {
            container.signal("KILL");
            container.exitStatus(CommandResult.PATIENCE);
        }
    }

    String log() {
        return containers.stream().map(Container::log).collect(Collectors.joining());
    }

    private Optional<String> get(JsonNode portName, String path) {
        return ReadinessProbes.get("http://" + address + ":" + port(portName).getPort() + path);
    }

    private JsonNode main() {
        assertThat(template.at("/spec/containers").size()).isOne();
        return template.at("/spec/containers/0");
    }

    private JsonNode security() {
        return template.at("/spec/securityContext");
    }

    private void launch(JsonNode container, NamespaceConfig stored) throws IOException {
        Map<String, String> environment = new LinkedHashMap<>(stored.environment(container));
        environment.put("KUBERNETES_SERVICE_HOST", ApiServer.ADDRESS);
        environment.put("KUBERNETES_SERVICE_PORT", "443");
        List<Container.Mount> mounts =
                new ArrayList<>(List.of(new Container.Mount(node.network().hosts(), "/etc/hosts", true)));
        for (JsonNode mount : container.path("volumeMounts")) {
            mounts.add(new Container.Mount(
                    volumes.get(mount.path("name").asString()).dir(),
                    mount.path("mountPath").asString(),
                    mount.path("readOnly").asBoolean(false)));
        }
        if (template.at("/spec/automountServiceAccountToken").asBoolean(true)) {
            mounts.add(new Container.Mount(account(), "/var/run/secrets/kubernetes.io/serviceaccount", true));
        }
        containers.add(new Container(
                dir.resolve(container.path("name").asString()),
                node.images().pull(container.path("image").asString()),
                container,
                new Container.Sandbox(name, security(), environment, mounts)));
    }

    private Path account() throws IOException {
        Path files = Files.createDirectories(dir.resolve("account"));
        String account = template.at("/spec/serviceAccountName").asString("default");
        Files.writeString(files.resolve("token"), node.api().kubectl(namespace, "create", "token", account));
        Files.writeString(files.resolve("namespace"), namespace);
        Files.writeString(files.resolve("ca.crt"), Files.readString(node.api().certificate()));
        return files;
    }
}
