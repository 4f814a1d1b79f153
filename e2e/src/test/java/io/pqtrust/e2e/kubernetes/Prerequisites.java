package io.pqtrust.e2e.kubernetes;

import io.pqtrust.devstack.postgres.Database;
import io.pqtrust.devstack.postgres.Postgres;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What a member has before it installs the chart: PostgreSQL with TLS, Kafka with TLS, SCRAM and ACLs, and the Secrets. */
final class Prerequisites implements AutoCloseable {
    static final List<String> SERVICES = List.of("ca-service", "kex-service", "ledger-adapter");
    static final String KAFKA_PASSWORD = "a \"hard\" one; \\ to quote";

    private static final String OPENSSL = System.getenv("OPENSSL");
    private static final List<String> NEW_CERTIFICATE =
            List.of(OPENSSL, "req", "-x509", "-noenc", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256");

    private final Cluster cluster;
    private final String name;
    private final Path dir;
    private final Postgres postgres;
    private final Broker kafka;

    /**
     * @param name its namespace, and its domain under example.com
     * @param port the first of four on loopback
     * @param fabric how the dev stack's adapter would reach this member's peer
     */
    Prerequisites(Cluster cluster, String name, int port, Map<String, String> fabric) throws Exception {
        this.cluster = cluster;
        this.name = name;
        dir = cluster.directory(name);
        cluster.api.namespace(name);
        certify();
        postgres = startPostgres(port);
        kafka = startKafka(port + 1);
        int peer = URI.create("//" + fabric.get("PQTRUST_FABRIC_PEER")).getPort();
        cluster.network.publish(host("peer0"), 7051, peer);
        cluster.network.publish(host("peer1"), 7051, peer);
        storeSecrets(fabric);
    }

    void stopKafka() {
        kafka.close();
    }

    @Override
    public void close() {
        kafka.close();
        postgres.close();
    }

    private String host(String machine) {
        return machine + "." + name + ".example.com";
    }

    /** One CA, and under it a certificate for each service, and one for PostgreSQL and Kafka. */
    private void certify() throws IOException {
        CommandResult.run(
                NEW_CERTIFICATE,
                "-subj",
                "/CN=" + name,
                "-keyout",
                dir.resolve("ca.key"),
                "-out",
                dir.resolve("ca.crt"));
        SERVICES.forEach(service -> certify(service, "pqtrust-" + service + "." + name + ".svc"));
        certify("tls", host("postgresql"), host("kafka"));
        Files.writeString(
                dir.resolve("both.pem"),
                Files.readString(dir.resolve("tls.key")) + Files.readString(dir.resolve("tls.crt")));
    }

    private void certify(String file, String... hosts) {
        CommandResult.run(
                NEW_CERTIFICATE,
                "-subj",
                "/CN=" + file,
                "-keyout",
                dir.resolve(file + ".key"),
                "-out",
                dir.resolve(file + ".crt"),
                "-CA",
                dir.resolve("ca.crt"),
                "-CAkey",
                dir.resolve("ca.key"),
                "-addext",
                "subjectAltName=DNS:" + String.join(",DNS:", hosts),
                "-addext",
                "basicConstraints=CA:FALSE");
    }

    private Postgres startPostgres(int port) throws Exception {
        Postgres started = Postgres.start(dir, port);
        Files.setAttribute(dir.resolve("tls.key"), "unix:uid", Files.getAttribute(dir.resolve("postgres"), "unix:uid"));
        try (Connection admin = superuser(dir, port);
                Statement sql = admin.createStatement()) {
            sql.execute("ALTER SYSTEM SET ssl_cert_file = '../tls.crt'");
            sql.execute("ALTER SYSTEM SET ssl_key_file = '../tls.key'");
            sql.execute("ALTER SYSTEM SET ssl = on");
            sql.execute("SELECT pg_reload_conf()");
        }
        cluster.network.publish(host("postgresql"), 5432, port);
        return started;
    }

    static Connection superuser(Path postgresDir, int port) throws IOException, SQLException {
        String password = Files.readString(postgresDir.resolve("secrets/postgres.database-password"))
                .strip();
        return new Database("jdbc:postgresql://127.0.0.1:" + port + "/postgres", "postgres", password).connect();
    }

    private Broker startKafka(int port) throws Exception {
        var started = new Broker(cluster.directory(name + "/kafka"), """
                process.roles=broker,controller
                node.id=1
                listeners=SASL_SSL://127.0.0.1:%1$d,PLAINTEXT://127.0.0.1:%2$d,CONTROLLER://127.0.0.1:%3$d
                advertised.listeners=SASL_SSL://%4$s:9093,PLAINTEXT://127.0.0.1:%2$d
                listener.security.protocol.map=SASL_SSL:SASL_SSL,PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT
                controller.listener.names=CONTROLLER
                controller.quorum.voters=1@127.0.0.1:%3$d
                sasl.enabled.mechanisms=SCRAM-SHA-512
                listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required;
                ssl.keystore.type=PEM
                ssl.keystore.location=%5$s
                authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer
                super.users=User:ANONYMOUS
                auto.create.topics.enable=false
                offsets.topic.num.partitions=1
                offsets.topic.replication.factor=1
                group.initial.rebalance.delay.ms=0
                log.cleaner.dedupe.buffer.size=4194304
                """.formatted(
                        port, port + 1, port + 2, host("kafka"), dir.resolve("both.pem")));
        cluster.network.publish(host("kafka"), 9093, port);
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", "127.0.0.1:" + (port + 1)))) {
            provision(admin);
        }
        return started;
    }

    /** Makes the topics, the users and the ACLs of the Strimzi example, and no others. */
    private void provision(Admin admin) throws Exception {
        for (JsonNode object : ApiServer.items(cluster.api.kubectl(
                name,
                "apply",
                "--dry-run=server",
                "-o",
                "json",
                "-f",
                CommandResult.CHECKOUT.resolve("k8s/strimzi/topics.yaml")))) {
            String called = object.at("/metadata/name").asString();
            if (object.path("kind").asString().equals("KafkaTopic")) {
                admin.createTopics(List.of(new NewTopic(
                                called, object.at("/spec/partitions").asInt(), (short) 1)))
                        .all()
                        .get();
                continue;
            }
            var credential = new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_512, 4096);
            admin.alterUserScramCredentials(
                            List.of(new UserScramCredentialUpsertion(called, credential, KAFKA_PASSWORD + called)))
                    .all()
                    .get();
            for (JsonNode acl : object.at("/spec/authorization/acls")) {
                var resource = new ResourcePattern(
                        ResourceType.fromString(acl.at("/resource/type").asString()),
                        acl.at("/resource/name").asString(),
                        PatternType.LITERAL);
                admin.createAcls(acl.path("operations")
                                .valueStream()
                                .map(operation -> new AclBinding(
                                        resource,
                                        new AccessControlEntry(
                                                "User:" + called,
                                                "*",
                                                AclOperation.fromString(operation.asString()),
                                                AclPermissionType.ALLOW)))
                                .toList())
                        .all()
                        .get();
            }
        }
    }

    private void storeSecrets(Map<String, String> fabric) throws IOException {
        String ca = Files.readString(dir.resolve("ca.crt"));
        Path msp = Path.of(fabric.get("PQTRUST_FABRIC_MSP_DIR"));
        secret(
                "master-keys",
                SERVICES.stream()
                        .collect(Collectors.toMap(
                                service -> service, _ -> CommandResult.run(OPENSSL, "rand", "-base64", 32))));
        secret("database-ca", Map.of("ca.crt", ca));
        for (String service : SERVICES) {
            Database database = postgres.database(service.replace('-', '_'));
            secret(service + "-database", Map.of("username", database.username(), "password", database.password()));
            secret(service + "-admin-token", Map.of("token", CommandResult.run(OPENSSL, "rand", "-hex", 32)));
            secret(
                    service + "-tls",
                    Map.of(
                            "ca.crt",
                            ca,
                            "tls.crt",
                            Files.readString(dir.resolve(service + ".crt")),
                            "tls.key",
                            Files.readString(dir.resolve(service + ".key"))));
            secret(service + "-kafka", Map.of("password", KAFKA_PASSWORD + "pqtrust-" + service));
        }
        secret("kafka-ca", Map.of("ca.crt", ca));
        secret("fabric-ca", Map.of("ca.crt", Files.readString(Path.of(fabric.get("PQTRUST_FABRIC_TLS_ROOT")))));
        secret(
                "fabric-client-tls",
                Map.of(
                        "tls.crt",
                        Files.readString(Path.of(fabric.get("PQTRUST_FABRIC_TLS_CERT"))),
                        "tls.key",
                        Files.readString(Path.of(fabric.get("PQTRUST_FABRIC_TLS_KEY")))));
        secret(
                "fabric-identity",
                Map.of("tls.crt", onlyFile(msp.resolve("signcerts")), "tls.key", onlyFile(msp.resolve("keystore"))));
    }

    private void secret(String suffix, Map<String, String> data) {
        var secret = Map.of(
                "apiVersion",
                "v1",
                "kind",
                "Secret",
                "metadata",
                Map.of("name", "pqtrust-" + suffix),
                "stringData",
                data);
        cluster.api
                .attempt(
                        JsonMapper.shared().writeValueAsString(secret),
                        "kubectl",
                        "-n",
                        name,
                        "create",
                        "--validate=false",
                        "-f-")
                .succeeded();
    }

    private static String onlyFile(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return Files.readString(files.findFirst().orElseThrow());
        }
    }
}
