package io.pqtrust.devstack;

import io.pqtrust.devstack.kafka.KafkaProcess;
import io.pqtrust.devstack.postgres.Database;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** The addresses and secrets with which a stack's services and clients connect. */
record ConnectionSettings(StackDirectory dir, Ports ports) {
    static final String ORGANISATION = "Org1MSP";

    /** @param own what only this service is told */
    Map<String, String> forService(Service service, Database database, Map<String, String> own) {
        Map<String, String> settings = new HashMap<>(own);
        settings.putAll(tracing(System.getenv()));
        settings.put("SERVER_PORT", Integer.toString(ports.rest(service)));
        settings.put("SPRING_GRPC_SERVER_PORT", Integer.toString(ports.grpc(service)));
        settings.put("SPRING_DATASOURCE_URL", database.jdbcUrl());
        settings.put("SPRING_DATASOURCE_USERNAME", database.username());
        settings.put("SPRING_DATASOURCE_PASSWORD", database.password());
        settings.put("SPRING_KAFKA_BOOTSTRAP_SERVERS", KafkaProcess.bootstrapServers(ports.kafka()));
        settings.put("PQTRUST_MASTER_KEY", dir.masterKey(service));
        settings.put("PQTRUST_ADMIN_TOKEN", dir.adminToken());
        settings.put("PQTRUST_CONSORTIUM", dir.consortium());
        settings.put("PQTRUST_TRUST_LIST", dir.trustList().toString());
        if (service == Service.CA) {
            settings.put("PQTRUST_CA_KEX_URL", ports.url(Service.KEX));
        }
        return Map.copyOf(settings);
    }

    Map<String, String> forClients() {
        Map<String, String> settings = new LinkedHashMap<>();
        for (Service service : Service.values()) {
            String prefix = "PQTRUST_" + service.name();
            settings.put(prefix + "_URL", ports.url(service));
            settings.put(prefix + "_GRPC", "127.0.0.1:" + ports.grpc(service));
            settings.put(prefix + "_METRICS_URL", ports.url(service) + "/actuator/prometheus");
        }
        settings.put("PQTRUST_TOKEN", dir.adminToken());
        settings.put("PQTRUST_DEV_WALLET_PASSWORD", dir.walletPassword());
        settings.put("PQTRUST_GOVERNANCE_KEY", dir.governanceKey().toString());
        settings.put("PQTRUST_TRUST", dir.rootCertificate().toString());
        settings.put("PQTRUST_TRUST_LIST", dir.trustList().toString());
        return Collections.unmodifiableMap(settings);
    }

    /**
     * OpenTelemetry's settings, from system properties or else variables. The collector is the only peer that may be
     * beyond loopback, so the exemption from TLS for its link is passed on too.
     */
    static Map<String, String> tracing(Map<String, String> environment) {
        Map<String, String> settings = new HashMap<>(environment);
        settings.keySet().removeIf(name -> !name.startsWith("OTEL_") && !name.equals("PQTRUST_UNPROTECTED_LINKS"));
        for (String name : System.getProperties().stringPropertyNames()) {
            if (name.startsWith("otel.")) {
                settings.put(name.toUpperCase(Locale.ROOT).replace('.', '_'), System.getProperty(name));
            }
        }
        return settings;
    }
}
