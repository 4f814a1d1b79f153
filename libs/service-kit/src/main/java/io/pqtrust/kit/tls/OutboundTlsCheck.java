package io.pqtrust.kit.tls;

import io.pqtrust.kit.StartupException;
import io.pqtrust.kit.messaging.KafkaSecurity;
import io.pqtrust.kit.telemetry.Tracing;
import java.net.InetAddress;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.Environment;

/**
 * Stops a service whose link to PostgreSQL, Kafka or a trace collector would leave this machine without verified TLS. It
 * reads only the settings, before anything is opened, and judges a host by its spelling, so it looks up no name.
 */
final class OutboundTlsCheck implements ApplicationContextInitializer<ConfigurableApplicationContext> {
    /**
     * The links that may go beyond loopback without verified TLS, separated by commas: {@code postgresql}, {@code kafka}
     * and {@code tracing}. Insecure unless a mesh or a tunnel protects them.
     */
    private static final String EXEMPT_SETTING = "pqtrust.unprotected-links";

    private static final Logger LOG = LoggerFactory.getLogger(OutboundTlsCheck.class);

    enum Link {
        POSTGRESQL("PostgreSQL", "Add sslmode=verify-full to SPRING_DATASOURCE_URL, with sslrootcert=FILE for its CA"),
        KAFKA("Kafka", "Set PQTRUST_KAFKA_TLS=true, and leave the check of the brokers' names on"),
        TRACING("the trace collector", "Give OTEL_EXPORTER_OTLP_ENDPOINT an https address");

        private final String peer;
        private final String remedy;

        Link(String peer, String remedy) {
            this.peer = peer;
            this.remedy = remedy;
        }
    }

    @Override
    public void initialize(ConfigurableApplicationContext context) {
        Environment environment = context.getEnvironment();
        Binder binder = Binder.get(environment);
        Set<Link> allowed =
                binder.bind(EXEMPT_SETTING, Bindable.setOf(Link.class)).orElseGet(Set::of);
        Properties pool = new Properties();
        binder.bind("spring.datasource.hikari.data-source-properties", Bindable.mapOf(String.class, String.class))
                .ifBound(pool::putAll);
        for (String setting : List.of("spring.datasource.url", "spring.datasource.hikari.jdbc-url")) {
            binder.bind(setting, String.class)
                    .ifBound(url -> check(Link.POSTGRESQL, unprotectedDatabases(url, pool), allowed));
        }
        binder.bind("spring.flyway.url", String.class)
                .ifBound(url -> check(Link.POSTGRESQL, unprotectedDatabases(url, new Properties()), allowed));
        check(
                Link.KAFKA,
                KafkaSecurity.clients(binder).stream().flatMap(OutboundTlsCheck::unprotectedBrokers),
                allowed);
        check(
                Link.TRACING,
                Tracing.ENDPOINTS.stream()
                        .map(setting -> environment.getProperty(setting, "").strip())
                        .filter(url -> url.toLowerCase(Locale.ROOT).startsWith("http://"))
                        .map(OutboundTlsCheck::host),
                allowed);
    }

    private static void check(Link link, Stream<String> unprotectedHosts, Set<Link> allowed) {
        List<String> remote =
                unprotectedHosts.filter(host -> !isLoopback(host)).distinct().toList();
        if (remote.isEmpty()) {
            return;
        }
        String problem = "The link to " + link.peer + " at " + String.join(", ", remote)
                + " has no verified TLS, so others can read and alter its traffic.";
        if (!allowed.contains(link)) {
            throw new StartupException(
                    problem,
                    link.remedy + ". If something else protects the link, add "
                            + link.name().toLowerCase(Locale.ROOT) + " to PQTRUST_UNPROTECTED_LINKS.");
        }
        LOG.warn("Insecure: {}", problem);
    }

    /** The driver reads the URL itself, so its hosts and parameters count here as they will when it connects. */
    private static Stream<String> unprotectedDatabases(String url, Properties defaults) {
        Map<String, String> settings = new HashMap<>();
        try {
            for (DriverPropertyInfo property : DriverManager.getDriver(url).getPropertyInfo(url, defaults)) {
                if (property.value != null) {
                    settings.put(property.name, property.value);
                }
            }
        } catch (SQLException e) {
            throw new StartupException(
                    "The database's address is not a PostgreSQL JDBC URL.",
                    "Set SPRING_DATASOURCE_URL like jdbc:postgresql://HOST:5432/NAME?sslmode=verify-full.");
        }
        String ssl = settings.getOrDefault("ssl", "false");
        String mode = settings.getOrDefault("sslmode", ssl.isEmpty() || Boolean.parseBoolean(ssl) ? "verify-full" : "");
        boolean verified = mode.equalsIgnoreCase("verify-full")
                && !settings.getOrDefault("sslfactory", "").endsWith("NonValidatingFactory")
                && settings.getOrDefault("sslhostnameverifier", "PGjdbcHostnameVerifier")
                        .endsWith("PGjdbcHostnameVerifier");
        return verified
                ? Stream.empty()
                : Stream.of(settings.getOrDefault("PGHOST", "").split(",", -1));
    }

    private static Stream<String> unprotectedBrokers(Map<String, Object> client) {
        boolean verified = String.valueOf(client.get("security.protocol"))
                        .toUpperCase(Locale.ROOT)
                        .endsWith("SSL")
                && !String.valueOf(client.getOrDefault("ssl.endpoint.identification.algorithm", "https"))
                        .isBlank();
        Object servers = client.getOrDefault("bootstrap.servers", List.of());
        return verified
                ? Stream.empty()
                : (servers instanceof Collection<?> several ? several.stream() : Stream.of(servers))
                        .flatMap(text -> Stream.of(String.valueOf(text).split(",")))
                        .map(OutboundTlsCheck::host);
    }

    /** Of {@code [scheme://][user@]host[:port][/path]}. */
    private static String host(String address) {
        return address.strip()
                .replaceFirst("^\\w+://", "")
                .replaceFirst("[/?#\\\\].*", "")
                .replaceFirst(".*@", "")
                .replaceFirst(":\\d+$", "");
    }

    private static boolean isLoopback(String host) {
        try {
            return host.isEmpty()
                    || host.equalsIgnoreCase("localhost")
                    || InetAddress.ofLiteral(host).isLoopbackAddress();
        } catch (IllegalArgumentException aName) {
            return false;
        }
    }
}
