package io.pqtrust.e2e.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.devstack.Programs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import tools.jackson.databind.json.JsonMapper;

/** The one cluster of these tests. Its state and logs stay in {@code e2e/target/kubernetes} after a run. */
final class Cluster implements AutoCloseable {
    /** Gives it to a test's constructor. */
    static final class Shared implements ParameterResolver {
        @Override
        public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
            return parameter.getParameter().getType() == Cluster.class;
        }

        @Override
        public Cluster resolveParameter(ParameterContext parameter, ExtensionContext context) {
            return context.getRoot()
                    .getStore(ExtensionContext.Namespace.GLOBAL)
                    .computeIfAbsent(Cluster.class, _ -> new Cluster(), Cluster.class);
        }
    }

    private static final Path DIR = CommandResult.CHECKOUT.resolve("e2e/target/kubernetes");

    final Network network = new Network();
    final ApiServer api;
    final Node node;

    private Cluster() {
        CommandResult.run("rm", "-rf", DIR);
        try {
            api = new ApiServer(directory("control-plane"), network);
            node = new Node(directory("pods"), api, network);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Path directory(String name) throws IOException {
        return Files.createDirectories(DIR.resolve(name));
    }

    /** The settings of a client of the release {@code pqtrust}, but for its trust list. */
    Map<String, String> client(String namespace) throws IOException {
        Path home = directory(namespace + "/home");
        Map<String, String> settings = new HashMap<>();
        Map.of("CA", "ca-service", "KEX", "kex-service", "LEDGER", "ledger-adapter")
                .forEach((variable, service) -> {
                    settings.put(
                            "PQTRUST_" + variable + "_TOKEN",
                            api.secret(namespace, "pqtrust-" + service + "-admin-token", "token")
                                    .strip());
                    String host = "https://pqtrust-" + service + "." + namespace + ".svc";
                    settings.put("PQTRUST_" + variable + "_URL", host + ":8080");
                    settings.put("PQTRUST_" + variable + "_GRPC", host + ":9090");
                });
        settings.put("PQTRUST_HOME", home.toString());
        settings.put(
                "PQTRUST_TLS_TRUST",
                Files.writeString(
                                home.resolve("tls-ca.pem"), api.secret(namespace, "pqtrust-kex-service-tls", "ca.crt"))
                        .toString());
        return settings;
    }

    static String pqtrust(Map<String, String> settings, Object... arguments) {
        return CommandResult.attempt(
                        settings,
                        "",
                        Programs.command(Programs.cli(), 256),
                        arguments,
                        "--timeout",
                        CommandResult.PATIENCE.toSeconds())
                .succeeded();
    }

    static void tellStory(Map<String, String> settings) {
        assertThat(JsonMapper.shared()
                        .readTree(pqtrust(settings, "demo", "--use-stack", "--json"))
                        .path("passed")
                        .asBoolean())
                .isTrue();
    }

    @Override
    public void close() throws IOException {
        api.close();
        network.close();
    }
}
