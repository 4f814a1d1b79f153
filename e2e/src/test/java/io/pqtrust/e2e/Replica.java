package io.pqtrust.e2e;

import static io.pqtrust.e2e.Timeouts.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.client.PqTrustBuilder;
import io.pqtrust.client.Protocol;
import io.pqtrust.client.Service;
import io.pqtrust.devstack.FreePorts;
import io.pqtrust.devstack.process.Signal;
import io.pqtrust.tls.TlsIdentity;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** One more process of a service of the stack's, on its database, with TLS settings of its own. */
final class Replica implements AutoCloseable {
    private final int port = FreePorts.find();
    private final Stack stack;
    private final Service service;
    private final Path log;
    private final Process process;

    /** Starts it, and does not wait. */
    Replica(Stack stack, Service service, List<TlsIdentity> identities, Map<String, String> settings)
            throws IOException {
        this.stack = stack;
        this.service = service;
        log = stack.dir().resolve(stack.name(service + "-replica") + ".log");
        var builder = new ProcessBuilder(stack.running().serviceCommand(service.toString()))
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        Map<String, String> environment = builder.environment();
        environment.clear();
        environment.putAll(stack.running().serviceEnvironment(service.toString()));
        environment.put("SERVER_PORT", String.valueOf(port(Protocol.REST)));
        environment.put("SPRING_GRPC_SERVER_PORT", String.valueOf(port(Protocol.GRPC)));
        environment.put("MANAGEMENT_SERVER_PORT", String.valueOf(managementPort()));
        environment.put("PQTRUST_SERVER_TLS_CERTIFICATE", list(identities, TlsIdentity::certificate));
        environment.put("PQTRUST_SERVER_TLS_KEY", list(identities, TlsIdentity::key));
        environment.putAll(settings);
        process = builder.start();
    }

    Replica awaitStarted() {
        await(service + " to start").until(() -> !process.isAlive() || log().contains("\"message\":\"Started "));
        assertThat(process.isAlive()).as(this::log).isTrue();
        return this;
    }

    int port(Protocol protocol) {
        return protocol == Protocol.REST ? port : port + 1;
    }

    int managementPort() {
        return port + 2;
    }

    String url(Protocol protocol) {
        return "https://localhost:" + port(protocol);
    }

    PqTrustBuilder client(Protocol protocol) {
        return stack.clientSettings().protocol(protocol).address(service, url(protocol));
    }

    private String log() {
        try {
            return Files.readString(log);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String list(List<TlsIdentity> identities, Function<TlsIdentity, Path> file) {
        return identities.stream().map(file).map(Path::toString).collect(Collectors.joining(","));
    }

    @Override
    public void close() {
        Signal.TERM.end(process.toHandle());
    }
}
