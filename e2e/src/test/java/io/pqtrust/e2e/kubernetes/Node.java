package io.pqtrust.e2e.kubernetes;

import static io.pqtrust.e2e.kubernetes.CommandResult.await;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** Does, when told to, what the controllers, kube-proxy and a kubelet would do with the API server's objects. */
record Node(Path dir, ApiServer api, Network network, Images images, List<Pod> pods, AtomicInteger started) {
    Node(Path dir, ApiServer api, Network network) {
        this(dir, api, network, new Images(dir.resolve("images")), new CopyOnWriteArrayList<>(), new AtomicInteger());
    }

    /** Gives each Service its name and address. One that is in {@code standIns} leads to its own port on loopback. */
    void serve(String namespace, Set<String> standIns) throws IOException {
        for (JsonNode service : api.list(namespace, "services")) {
            String name = service.at("/metadata/name").asString();
            String address = service.at("/spec/clusterIP").asString();
            network.claim(address, name + "." + namespace + ".svc");
            for (JsonNode port : service.at("/spec/ports")) {
                int number = port.path("port").asInt();
                if (standIns.contains(name)) {
                    network.forward(address, number, number);
                } else {
                    network.balance(
                            address,
                            number,
                            () -> in(namespace).stream()
                                    .filter(pod -> pod.isReady() && pod.isSelectedBy(service.at("/spec/selector")))
                                    .map(pod -> pod.port(port.get("targetPort")))
                                    .toList());
                }
            }
        }
    }

    /** Starts all replicas of all Deployments at once, and returns when they are ready. */
    void deploy(String namespace) throws Exception {
        NamespaceConfig stored = NamespaceConfig.read(api, namespace);
        Map<JsonNode, Integer> scaled = api.list(namespace, "hpa").stream()
                .collect(Collectors.toMap(
                        scaler -> scaler.at("/spec/scaleTargetRef/name"),
                        scaler -> scaler.at("/spec/minReplicas").asInt()));
        for (JsonNode deployment : api.list(namespace, "deployments")) {
            int replicas = scaled.getOrDefault(
                    deployment.at("/metadata/name"),
                    deployment.at("/spec/replicas").asInt());
            for (int replica = 0; replica < replicas; replica++) {
                start(namespace, deployment.at("/spec/template"), stored);
            }
        }
        in(namespace).forEach(Pod::awaitReady);
    }

    /** Runs the template of a Job, or a Pod, to its successful end. */
    void complete(String namespace, JsonNode template) throws Exception {
        Pod pod = start(namespace, template, NamespaceConfig.read(api, namespace));
        pod.awaitSuccess();
        pods.remove(pod);
    }

    /** Starts a pod's successor, and ends the pod once that is ready, as a rolling update does. */
    void replace(Pod pod) throws Exception {
        start(pod.namespace(), pod.template(), NamespaceConfig.read(api, pod.namespace()))
                .awaitReady();
        pod.terminate();
        pods.remove(pod);
    }

    /** Shows running pods what has been stored since they started. */
    void refreshVolumes(String namespace) throws IOException {
        NamespaceConfig stored = NamespaceConfig.read(api, namespace);
        for (Pod pod : in(namespace)) {
            pod.mount(stored);
        }
    }

    /** Runs {@code helm test}, and the pod that it waits for. */
    void helmTest(String namespace, String release) throws Exception {
        var helm = CompletableFuture.supplyAsync(
                () -> api.helm(namespace, "test", release, "--timeout=8m"), Thread::startVirtualThread);
        await("the test's pod")
                .until(() -> helm.isDone() || !api.list(namespace, "pods").isEmpty());
        for (JsonNode pod : api.list(namespace, "pods")) {
            complete(namespace, pod);
            api.kubectl(
                    namespace,
                    "patch",
                    "pod",
                    pod.at("/metadata/name").asString(),
                    "--subresource=status",
                    "--patch",
                    "{\"status\": {\"phase\": \"Succeeded\"}}");
        }
        assertThat(helm.get()).contains("Succeeded");
    }

    List<Pod> in(String namespace) {
        return pods.stream().filter(pod -> pod.namespace().equals(namespace)).toList();
    }

    List<Pod> in(String namespace, String component) {
        return in(namespace).stream()
                .filter(pod -> component(pod.template()).equals(component))
                .toList();
    }

    void clear() throws InterruptedException {
        for (Pod pod : pods) {
            pod.kill();
        }
        pods.clear();
    }

    private Pod start(String namespace, JsonNode template, NamespaceConfig stored) throws Exception {
        String name = namespace + "-" + component(template) + "-" + started.incrementAndGet();
        var pod = new Pod(this, namespace, name, template);
        pods.add(pod);
        pod.start(stored);
        return pod;
    }

    private static String component(JsonNode template) {
        return template.at("/metadata/labels")
                .path("app.kubernetes.io/component")
                .asString();
    }
}
