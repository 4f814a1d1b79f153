package io.pqtrust.devstack.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqtrust.devstack.DevStackException;
import io.pqtrust.devstack.FreePorts;
import io.pqtrust.devstack.process.Supervisor;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KafkaBrokerTest {
    private static final String TOPIC = "notes";

    private final int port = FreePorts.find();

    @TempDir
    Path dir;

    @Test
    void a_four_megabyte_record_survives_a_restart_as_a_child_on_other_ports() throws Exception {
        byte[] large = new byte[4 << 20];
        new Random(1).nextBytes(large);
        try (KafkaBroker broker = KafkaBroker.start(dir, port, port + 1)) {
            send(broker.bootstrapServers(), large);
        }

        try (Supervisor supervisor = new Supervisor(dir, message -> {})) {
            KafkaProcess.start(dir, port + 2, port + 3, supervisor);
            assertThat(receive(KafkaProcess.bootstrapServers(port + 2))).isEqualTo(large);
        }
    }

    @Test
    void a_port_in_use_is_named() throws Exception {
        try (ServerSocket _ = new ServerSocket(port, 1, InetAddress.ofLiteral("127.0.0.1"))) {
            assertThatThrownBy(() -> KafkaBroker.start(dir, port, port + 1))
                    .isInstanceOf(DevStackException.class)
                    .hasMessageContaining("port " + port);
        }
    }

    private static void send(String servers, byte[] value) throws Exception {
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", servers))) {
            admin.createTopics(List.of(new NewTopic(TOPIC, 1, (short) 1))).all().get();
        }
        Map<String, Object> settings = Map.of("bootstrap.servers", servers, "max.request.size", 5 << 20);
        try (var producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer())) {
            producer.send(new ProducerRecord<>(TOPIC, value)).get();
        }
    }

    private static byte[] receive(String servers) {
        Map<String, Object> settings = Map.of(
                "bootstrap.servers",
                servers,
                "group.id",
                "readers",
                "auto.offset.reset",
                "earliest",
                "session.timeout.ms",
                3000,
                "heartbeat.interval.ms",
                500);
        try (var consumer = new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
            consumer.subscribe(List.of(TOPIC));
            ConsumerRecords<byte[], byte[]> records = consumer.poll(Duration.ofMinutes(2));
            assertThat(records).hasSize(1);
            return records.iterator().next().value();
        }
    }
}
