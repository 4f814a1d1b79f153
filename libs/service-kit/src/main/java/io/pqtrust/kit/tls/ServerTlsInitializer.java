package io.pqtrust.kit.tls;

import io.pqtrust.kit.StartupException;
import io.pqtrust.kit.tls.ServerSettings.Cleartext;
import java.net.InetAddress;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.actuate.autoconfigure.web.server.ManagementPortType;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;

/** Before anything is opened, turns TLS on, or makes sure that the service may do without. */
final class ServerTlsInitializer implements ApplicationContextInitializer<GenericApplicationContext> {
    private static final Logger LOG = LoggerFactory.getLogger(ServerTlsInitializer.class);
    private static final String MANAGEMENT_ADDRESS = "management.server.address";

    @Override
    public void initialize(GenericApplicationContext context) {
        ConfigurableEnvironment environment = context.getEnvironment();
        Binder binder = Binder.get(environment);
        ServerSettings settings = binder.bindOrCreate(ServerSettings.PREFIX, ServerSettings.class);
        boolean ownManagementPort = ManagementPortType.get(environment) == ManagementPortType.DIFFERENT;
        if (ownManagementPort) {
            // Left to itself, Spring Boot binds that port on every interface.
            environment
                    .getPropertySources()
                    .addLast(new MapPropertySource(
                            "management address", Map.of(MANAGEMENT_ADDRESS, "${server.address}")));
        }
        if (settings.tls().isHalfSet()) {
            throw new StartupException(
                    "There are TLS settings, but no certificate, so TLS would be off.",
                    "Set PQTRUST_SERVER_TLS_CERTIFICATE.");
        }
        if (settings.tls().isOn()) {
            var tls = new ServerTls(settings.tls().load(), settings.cleartext() != Cleartext.MANAGEMENT);
            context.registerBean(ServerTls.class, () -> tls);
            context.registerBean(GrpcTls.class);
            return;
        }
        check(binder, "REST", "server.address", settings.cleartext() == Cleartext.ALL);
        check(binder, "gRPC", "spring.grpc.server.address", settings.cleartext() == Cleartext.ALL);
        if (ownManagementPort) {
            check(binder, "management", MANAGEMENT_ADDRESS, settings.cleartext() != Cleartext.NONE);
        }
    }

    private static void check(Binder binder, String port, String setting, boolean allowed) {
        Optional<InetAddress> address =
                Optional.ofNullable(binder.bind(setting, InetAddress.class).orElse(null));
        if (address.filter(InetAddress::isLoopbackAddress).isPresent()) {
            return;
        }
        String where = address.map(InetAddress::getHostAddress).orElse("every address");
        if (!allowed) {
            throw new StartupException(
                    "The " + port + " port would listen on " + where
                            + " without TLS, where others can read and alter its traffic.",
                    "Set PQTRUST_SERVER_TLS_CERTIFICATE and PQTRUST_SERVER_TLS_KEY. If something else protects the"
                            + " connections, set PQTRUST_SERVER_CLEARTEXT to all, or to management for that port alone.");
        }
        LOG.warn("Insecure: the {} port listens on {} without TLS", port, where);
    }
}
