package io.pqtrust.e2e.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.client.Service;
import io.pqtrust.devstack.PrivateFiles;
import io.pqtrust.e2e.faults.Fault.Kind;
import io.pqtrust.e2e.faults.Journal.View;
import io.pqtrust.e2e.faults.Sabotage.Way;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Every fault that a rig can have. */
record Faults(Rig rig, Clients clients, Random random) {
    private static final String CA = Service.CA.toString();
    private static final String KEX = Service.KEX.toString();
    private static final String ADAPTER = Service.LEDGER.toString();

    /** The writes that promises rest on. A spell of sabotage lasts until it has failed each of them, and fails all others too. */
    private static final Map<String, Set<String>> VITAL = Map.of(
            CA,
            Set.of(
                    "INSERT INTO certificates",
                    "INSERT INTO statuses",
                    "INSERT INTO digest_batches",
                    "INSERT INTO kit.outbox",
                    "INSERT INTO kit.answers",
                    "DELETE FROM kit.outbox",
                    "INSERT INTO kit.anchors",
                    "UPDATE kit.cursors"),
            KEX,
            Set.of(
                    "INSERT INTO envelopes",
                    "INSERT INTO inboxes",
                    "INSERT INTO certificates",
                    "INSERT INTO statuses",
                    "INSERT INTO kit.outbox",
                    "DELETE FROM kit.outbox",
                    "UPDATE kit.cursors"),
            ADAPTER,
            Set.of("INSERT INTO pending", "DELETE FROM pending", "INSERT INTO placements", "UPDATE checkpoints"));

    /** So many, in a seeded order: first one of each kind, then all the others, and then all of them again. */
    List<Fault> draw(int count, String only) {
        List<Fault> drawn = new ArrayList<>();
        while (drawn.size() < count) {
            List<Fault> deck = new ArrayList<>(all().stream()
                    .filter(fault -> fault.toString().matches(only))
                    .toList());
            assertThat(deck).as("the faults that match " + only).isNotEmpty();
            Collections.shuffle(deck, random);
            Set<Kind> seen = new HashSet<>();
            List<Fault> firsts =
                    deck.stream().filter(fault -> seen.add(fault.kind())).toList();
            deck.sort(Comparator.comparing(fault -> !firsts.contains(fault)));
            drawn.addAll(deck);
        }
        return drawn.subList(0, count);
    }

    private List<Fault> all() {
        List<Fault> all = new ArrayList<>();
        List.of(CA, KEX, ADAPTER, "postgres", "kafka").forEach(child -> all.addAll(ofProcess(child)));
        for (String service : List.of(CA, KEX, ADAPTER)) {
            all.addAll(ofLink(service, "postgres"));
            all.addAll(ofLink(service, "kafka"));
            all.addAll(ofWrites(service, "postgres", VITAL.get(service)));
            all.addAll(ofWrites(service, "kafka", Set.of("Produce", "OffsetCommit")));
        }
        all.addAll(ofLink(Rig.CLIENTS, CA));
        all.addAll(ofLink(Rig.CLIENTS, KEX));
        if (rig.isOnFabric()) {
            List.of("fabric-peer-org1", "fabric-peer-org2", "fabric-orderer", "fabric-chaincode-org1")
                    .forEach(child -> all.addAll(ofProcess(child)));
            all.addAll(ofLink(ADAPTER, "peer"));
        }
        all.add(new Fault(Kind.DUPLICATE, "events", true, this::duplicate));
        all.add(new Fault(Kind.WIPE, "kafka", true, this::wipe));
        all.add(new Fault(Kind.STARVE, KEX, true, this::starve));
        return all;
    }

    /** The supervisor starts again whatever ends. */
    private List<Fault> ofProcess(String child) {
        boolean spares = !child.equals(CA) && !child.equals("postgres");
        return List.of(
                new Fault(Kind.KILL, child, false, _ -> end("KILL", rig.freeze(child))),
                new Fault(
                        Kind.RESTART,
                        child,
                        false,
                        _ -> end(
                                child.equals("postgres") ? "INT" : "TERM",
                                rig.processes(child).subList(0, 1))),
                new Fault(Kind.FREEZE, child, spares, meanwhile -> {
                    List<ProcessHandle> frozen = rig.freeze(child);
                    try {
                        meanwhile.run();
                    } finally {
                        Rig.signal("CONT", frozen);
                    }
                }));
    }

    private List<Fault> ofLink(String from, String to) {
        Link link = rig.link(from, to);
        String name = from + " to " + to;
        boolean spares = spares(from, to);
        return List.of(
                new Fault(Kind.CUT, name, spares, meanwhile -> during(link, Link.Mode.CUT, meanwhile)),
                new Fault(Kind.MUTE, name, spares, meanwhile -> during(link, Link.Mode.MUTE, meanwhile)),
                new Fault(Kind.STRAND, name, false, _ -> link.strand()));
    }

    private List<Fault> ofWrites(String from, String to, Set<String> vital) {
        Sabotage writes = rig.link(from, to).writes;
        return Stream.of(Way.values())
                .map(way -> new Fault(
                        way == Way.STORED ? Kind.WRITES_STORED : Kind.WRITES_NOT_STORED,
                        from + " to " + to,
                        spares(from, to),
                        meanwhile -> {
                            writes.begin(way);
                            try {
                                meanwhile.run();
                                Rig.await("each vital write to have failed")
                                        .untilAsserted(() ->
                                                assertThat(writes.struck()).containsAll(vital));
                            } finally {
                                writes.end();
                            }
                        }))
                .toList();
    }

    private static boolean spares(String from, String to) {
        return !to.equals(CA) && !(from.equals(CA) && to.equals("postgres"));
    }

    /** Sends old events again, out of their order. */
    private void duplicate(Runnable meanwhile) {
        Map<String, Object> settings = Map.of("bootstrap.servers", rig.stack.kafkaBootstrapServers());
        List<TopicPartition> topics =
                List.of(new TopicPartition("pqtrust.records", 0), new TopicPartition("pqtrust.committed", 0));
        List<ConsumerRecord<byte[], byte[]>> events = new ArrayList<>();
        try (var consumer = new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
                var producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer())) {
            consumer.assign(topics);
            Map<TopicPartition, Long> ends = consumer.endOffsets(topics);
            ends.forEach((topic, end) -> consumer.seek(topic, Math.max(0, end - 300)));
            Rig.await("the newest events").until(() -> {
                consumer.poll(Duration.ofMillis(200)).forEach(events::add);
                return topics.stream().allMatch(topic -> consumer.position(topic) >= ends.get(topic));
            });
            assertThat(events).isNotEmpty();
            Collections.shuffle(events, new Random(random.nextLong()));
            assertThat(events.stream()
                            .map(event -> producer.send(new ProducerRecord<>(
                                    event.topic(), event.partition(), event.key(), event.value(), event.headers())))
                            .toList())
                    .allSatisfy(sent -> assertThat(sent).succeedsWithin(Rig.PATIENCE));
        }
        meanwhile.run();
    }

    /** Kafka comes back as a new cluster, having taken records that nobody has read, and announcements that kex-service has not. */
    private void wipe(Runnable meanwhile) {
        during(rig.link(KEX, "kafka"), Link.Mode.CUT, () -> {
            clients.issue("identity");
            meanwhile.run();
            during(rig.link(ADAPTER, "kafka"), Link.Mode.CUT, () -> {
                meanwhile.run();
                List<ProcessHandle> broker = rig.freeze("kafka");
                PrivateFiles.delete(rig.dir.resolve("kafka"));
                end("KILL", broker);
            });
        });
    }

    /** Keeps a revocation from kex-service until its view is too old to vouch by. */
    private void starve(Runnable meanwhile) {
        String user = clients.enroll().identity().serial().toString();
        during(rig.link(KEX, "kafka"), Link.Mode.CUT, () -> {
            clients.revoke(user);
            meanwhile.run();
            Rig.await("kex-service to stop vouching")
                    .until(() -> clients.look(View.KEX, user).equals(Optional.of(ProblemCode.STALE_STATUS.text())));
        });
    }

    private static void during(Link link, Link.Mode mode, Runnable meanwhile) {
        link.set(mode);
        try {
            meanwhile.run();
        } finally {
            link.set(Link.Mode.OPEN);
        }
    }

    private static void end(String signal, List<ProcessHandle> processes) {
        Rig.signal(signal, processes);
        Rig.await("the process to end").until(() -> !processes.getFirst().isAlive());
    }
}
