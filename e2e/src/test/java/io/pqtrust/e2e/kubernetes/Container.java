package io.pqtrust.e2e.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A container under runc, with no capabilities. */
final class Container {
    /** @param readOnly whether the container may not write there */
    record Mount(Path source, String destination, boolean readOnly) {}

    /** What a container has from its pod. */
    record Sandbox(String name, JsonNode security, Map<String, String> environment, List<Mount> mounts) {}

    private final String id;
    private final Path bundle;
    private final Process process;

    Container(Path bundle, Images.Image image, JsonNode spec, Sandbox sandbox) throws IOException {
        this.bundle = Files.createDirectories(bundle);
        id = "pqtrust-" + UUID.randomUUID();
        JsonMapper.shared().writeValue(bundle.resolve("config.json"), config(image, spec, sandbox));
        process = new ProcessBuilder("runc", "--root", bundle.resolve("state").toString(), "run", id)
                .directory(bundle.toFile())
                .redirectErrorStream(true)
                .redirectOutput(bundle.resolve("log").toFile())
                .start();
    }

    boolean isRunning() {
        return process.isAlive();
    }

    String log() {
        try {
            return Files.readString(bundle.resolve("log"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void signal(String name) {
        CommandResult.attempt(Map.of(), "", "runc", "--root", bundle.resolve("state"), "kill", id, name);
    }

    int exitStatus(Duration limit) throws InterruptedException {
        assertThat(process.waitFor(limit))
                .as(() -> "the container ends in " + limit + ":\n" + log())
                .isTrue();
        return process.exitValue();
    }

    private static Map<String, Object> config(Images.Image image, JsonNode spec, Sandbox sandbox) {
        assertThat(image.config().path("User").asString())
                .as("the image's own user")
                .matches("[1-9]\\d*:[1-9]\\d*");
        List<String> environment = new ArrayList<>(texts(image.config().path("Env")));
        sandbox.environment().forEach((name, value) -> environment.add(name + "=" + value));
        List<String> arguments = new ArrayList<>(
                texts(spec.has("command") ? spec.get("command") : image.config().get("Entrypoint")));
        arguments.addAll(texts(spec.path("args")));
        List<Object> mounts = new ArrayList<>(List.of(
                Map.of("destination", "/proc", "type", "proc", "source", "proc"),
                Map.of("destination", "/dev", "type", "tmpfs", "source", "tmpfs", "options", List.of("mode=755")),
                Map.of("destination", "/sys", "type", "sysfs", "source", "sysfs", "options", List.of("ro")),
                Map.of(
                        "destination",
                        "/sys/fs/cgroup",
                        "type",
                        "cgroup",
                        "source",
                        "cgroup",
                        "options",
                        List.of("ro"))));
        sandbox.mounts()
                .forEach(mount -> mounts.add(Map.of(
                        "destination", mount.destination(),
                        "source", mount.source().toString(),
                        "options", List.of("bind", mount.readOnly() ? "ro" : "rw"))));
        return Map.of(
                "ociVersion", "1.0.2",
                "hostname", sandbox.name(),
                "root",
                        Map.of(
                                "path",
                                image.root().toString(),
                                "readonly",
                                spec.at("/securityContext/readOnlyRootFilesystem")
                                        .asBoolean()),
                "mounts", mounts,
                "process",
                        Map.of(
                                "args",
                                arguments,
                                "env",
                                environment,
                                "cwd",
                                image.config().path("WorkingDir").asString(),
                                "noNewPrivileges",
                                true,
                                "capabilities",
                                Map.of(),
                                "user",
                                Map.of(
                                        "uid", sandbox.security().required("runAsUser"),
                                        "gid", sandbox.security().required("runAsGroup"),
                                        "additionalGids",
                                                List.of(sandbox.security().required("fsGroup")))),
                "linux",
                        Map.of(
                                "resources",
                                        Map.of(
                                                "memory",
                                                Map.of(
                                                        "limit",
                                                        bytes(spec.at("/resources/limits/memory")
                                                                .asString()))),
                                "namespaces",
                                        List.of(
                                                Map.of("type", "pid"),
                                                Map.of("type", "ipc"),
                                                Map.of("type", "uts"),
                                                Map.of("type", "mount"),
                                                Map.of("type", "network", "path", "/run/netns/" + sandbox.name()))));
    }

    private static long bytes(String quantity) {
        assertThat(quantity).matches("\\d+[MG]i");
        return Long.parseLong(quantity.replaceAll("\\D", "")) << (quantity.endsWith("Gi") ? 30 : 20);
    }

    private static List<String> texts(JsonNode array) {
        return array.valueStream().map(JsonNode::asString).toList();
    }
}
