package io.pqtrust.kit.messaging;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.protobuf.StringValue;
import io.pqtrust.devstack.FreePorts;
import io.pqtrust.kit.AccessFixture;
import io.pqtrust.kit.TestDatabases;
import io.pqtrust.kit.TestService;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.StringReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicInteger;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.policy.CreateTopicPolicy;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Clusters unlike the dev stack's one broker. They keep Kafka's default of one replica, and refuse short sessions. */
@Tag("slow")
class ClusterTest {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final String cluster = Uuid.randomUuid().toString();
    private final int ports = FreePorts.find();
    private final List<KafkaRaftServer> brokers = new ArrayList<>();
    private final TestService service = AccessFixture.service();

    /** Refuses any topic that has settings, as a serverless cluster may. */
    public static final class NoSettings implements CreateTopicPolicy {
        @Override
        public void validate(RequestMetadata topic) {
            if (topic.topic().startsWith("managed") && !topic.configs().isEmpty()) {
                throw new PolicyViolationException("a topic takes no settings here");
            }
        }

        @Override
        public void configure(Map<String, ?> settings) {}

        @Override
        public void close() {}
    }

    @AfterEach
    void stop() {
        service.close();
        brokers.reversed().forEach(KafkaRaftServer::shutdown);
    }

    @Test
    void topics_get_as_many_replicas_as_there_are_brokers_and_outlast_the_loss_of_one() throws Exception {
        startBroker(1, ports + 1);
        service.with("spring.kafka.bootstrap-servers", "127.0.0.1:" + (ports + 1))
                .start();
        try (Admin kafka = Admin.create(Map.of("bootstrap.servers", "127.0.0.1:" + (ports + 1)))) {
            TopicCreation.ensure(kafka, Map.of("one", 1, "managed", 1));
            startBroker(2, ports + 2);
            TopicCreation.ensure(kafka, Map.of("one", 1, "two", 1));
            startBroker(3, ports + 3);
            brokers.removeLast().shutdown();
            // The third broker is down, as in a rolling restart.
            publish("first");

            assertThat(List.of("one", "managed", "two", "pqtrust.records", "pqtrust.committed", "pqtrust.replays"))
                    .map(topic -> replication(kafka, topic))
                    .containsExactly("1 of 1", "1 of 1", "1 of 2", "2 of 3", "2 of 3", "2 of 3");
        }
        try (Consumer<String, byte[]> consumer =
                service.bean(Topics.class).subscribe(Topic.RECORDS, "").consumer()) {
            await().atMost(PATIENCE)
                    .pollInSameThread()
                    .until(() -> !consumer.poll(Duration.ofSeconds(1)).isEmpty());
        }
    }

    @Test
    void a_connection_that_vanishes_is_given_up_long_before_the_producer_would() throws Exception {
        var generation = new AtomicInteger();
        try (var relay = new ServerSocket(ports + 9, 50, InetAddress.getLoopbackAddress())) {
            Thread.startVirtualThread(() -> relay(relay, generation));
            startBroker(1, ports + 9);
            service.with("spring.kafka.bootstrap-servers", "127.0.0.1:" + (ports + 9))
                    .with("spring.kafka.producer.properties.request.timeout.ms", "3600000")
                    .with("spring.kafka.producer.properties.delivery.timeout.ms", "7200000")
                    .start();
            publish("first");
            publish("second");

            generation.incrementAndGet();

            assertThatThrownBy(() -> send("lost")).hasMessageContaining("acknowledged nothing");
            send("again");
        }
    }

    @Test
    void what_is_acknowledged_after_a_wipe_is_written_though_producer_ids_are_handed_out_again() throws Exception {
        String address = "127.0.0.1:" + (ports + 1);
        startBroker(1, ports + 1);
        service.with("spring.kafka.bootstrap-servers", address).start();
        publish("before");
        brokers.removeLast().shutdown();
        startBroker(1, ports + 1);
        try (Admin kafka = Admin.create(Map.of("bootstrap.servers", address));
                var other = new KafkaProducer<>(
                        Map.of("bootstrap.servers", address), new StringSerializer(), new StringSerializer())) {
            TopicCreation.ensure(kafka, Map.of("pqtrust.records", 1));
            // It gets the first id, and uses the sequence numbers that the service would use next.
            for (int batch = 0; batch < 3; batch++) {
                other.send(new ProducerRecord<>("pqtrust.records", "other")).get();
            }

            publish("after");

            var records = new TopicPartition("pqtrust.records", 0);
            assertThat(kafka.listOffsets(Map.of(records, OffsetSpec.latest()))
                            .partitionResult(records)
                            .get()
                            .offset())
                    .isEqualTo(4);
        }
    }

    /** Tries again, as the services' workers do. */
    private void publish(String text) {
        await().atMost(PATIENCE).ignoreExceptions().untilAsserted(() -> send(text));
    }

    private void send(String text) {
        service.bean(Topics.class).publish(Topic.RECORDS, "key", List.of(StringValue.of(text)));
    }

    private static String replication(Admin kafka, String topic) throws Exception {
        var resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        return kafka.describeConfigs(List.of(resource))
                        .all()
                        .get()
                        .get(resource)
                        .get("min.insync.replicas")
                        .value()
                + " of "
                + kafka.describeTopics(List.of(topic))
                        .allTopicNames()
                        .get()
                        .get(topic)
                        .partitions()
                        .getFirst()
                        .replicas()
                        .size();
    }

    private void startBroker(int id, int advertisedPort) throws Exception {
        String data = TestDatabases.scratch("kafka").toString();
        var settings = new Properties();
        settings.load(new StringReader("""
                controller.listener.names=CONTROLLER
                listener.security.protocol.map=PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT
                auto.create.topics.enable=false
                offsets.topic.num.partitions=1
                offsets.topic.replication.factor=1
                group.initial.rebalance.delay.ms=0
                group.min.session.timeout.ms=20000
                log.cleaner.dedupe.buffer.size=4194304
                """));
        settings.put("node.id", String.valueOf(id));
        settings.put("log.dirs", data);
        settings.put("process.roles", id == 1 ? "broker,controller" : "broker");
        settings.put("controller.quorum.voters", "1@127.0.0.1:" + ports);
        settings.put(
                "listeners",
                "PLAINTEXT://127.0.0.1:" + (ports + id) + (id == 1 ? ",CONTROLLER://127.0.0.1:" + ports : ""));
        settings.put("advertised.listeners", "PLAINTEXT://127.0.0.1:" + advertisedPort);
        settings.put("create.topic.policy.class.name", NoSettings.class.getName());
        new Formatter()
                .setPrintStream(new PrintStream(OutputStream.nullOutputStream()))
                .setNodeId(id)
                .setClusterId(cluster)
                .setControllerListenerName("CONTROLLER")
                .addDirectory(data)
                .setMetadataLogDirectory(data)
                .run();
        brokers.add(new KafkaRaftServer(KafkaConfig.fromProps(settings, false), Time.SYSTEM));
        brokers.getLast().startup();
    }

    /** A connection from an earlier generation stays open, and carries nothing more. */
    private void relay(ServerSocket relay, AtomicInteger generation) {
        try {
            while (true) {
                Socket client = relay.accept();
                var broker = new Socket(InetAddress.getLoopbackAddress(), ports + 1);
                int born = generation.get();
                for (List<Socket> way : List.of(List.of(client, broker), List.of(broker, client))) {
                    Thread.startVirtualThread(() -> {
                        byte[] bytes = new byte[8192];
                        try (Socket from = way.getFirst();
                                Socket to = way.getLast()) {
                            for (int read; (read = from.getInputStream().read(bytes)) > 0; ) {
                                to.getOutputStream().write(bytes, 0, generation.get() == born ? read : 0);
                            }
                        } catch (IOException ended) {
                            // One side has gone, and the other follows.
                        }
                    });
                }
            }
        } catch (IOException closed) {
            // The test is over.
        }
    }
}
