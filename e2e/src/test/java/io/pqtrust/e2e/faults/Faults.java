package io.pqtrust.e2e.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.client.Service;
import io.pqtrust.devstack.PrivateFiles;
import io.pqtrust.e2e.faults.ClientHistory.View;
import io.pqtrust.e2e.faults.Fault.Kind;
import io.pqtrust.e2e.faults.WriteFaults.Failure;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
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
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Every fault that a rig can have. */
record Faults(FaultStack testbed, Clients clients, Random random) {
    private static final String CA = Service.CA.toString();
    private static final String KEX = Service.KEX.toString();
    private static final String ADAPTER = Service.LEDGER.toString();
    private static final Set<Kind> LASTING = Set.of(Kind.FREEZE, Kind.CUT, Kind.MUTE);
    private static final Set<Kind> SUDDEN = Set.of(Kind.KILL, Kind.RESTART, Kind.STRAND);
    private static final int PAIRS = 10;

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
            Set.of(
                    "INSERT INTO pending",
                    "DELETE FROM pending",
                    "INSERT INTO placements",
                    "UPDATE reader_checkpoints"));

    /** So many, in a seeded order: first one of each kind, then all the others, and then all of them again. */
    List<Fault> draw(int count, String only) {
        List<Fault> drawn = new ArrayList<>();
        boolean mounts = testbed.disk.canBeMounted();
        if (!mounts) {
            IO.println("Skipping " + Kind.FULL_DISK + ": this account may not mount a tmpfs, which takes root.");
        }
        while (drawn.size() < count) {
            List<Fault> deck = new ArrayList<>(all().stream()
                    .filter(fault -> mounts || fault.kind() != Kind.FULL_DISK)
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
        Stream.of(Service.values())
                .flatMap(service -> testbed.children(service).stream())
                .forEach(child -> all.addAll(ofProcess(child)));
        List.of("postgres", "kafka").forEach(child -> all.addAll(ofProcess(child)));
        for (String service : List.of(CA, KEX, ADAPTER)) {
            all.addAll(ofLink(service, "postgres"));
            all.addAll(ofLink(service, "kafka"));
            all.addAll(ofWrites(service, "postgres", VITAL.get(service)));
            all.addAll(ofWrites(service, "kafka", Set.of("Produce", "OffsetCommit")));
        }
        all.addAll(ofLink(FaultStack.CLIENTS, CA));
        all.addAll(ofLink(FaultStack.CLIENTS, KEX));
        if (testbed.isOnFabric()) {
            List.of("fabric-peer-org1", "fabric-peer-org2", "fabric-orderer", "fabric-chaincode-org1")
                    .forEach(child -> all.addAll(ofProcess(child)));
            all.addAll(ofLink(ADAPTER, "peer"));
        }
        all.addAll(pairs(all));
        for (Service service : Service.values()) {
            all.add(fullDisk(service));
            all.add(clockJump(service, "ahead", Duration.ofDays(1)));
            all.add(clockJump(service, "behind", Duration.ofDays(-1)));
            if (testbed.replicas.isPresent()) {
                testbed.children(service).forEach(child -> all.add(failover(child)));
            }
        }
        all.add(backlog("behind Kafka", pile -> during(testbed.link(CA, "kafka"), FaultProxy.Mode.CUT, pile)));
        all.add(backlog(
                "behind " + ADAPTER, pile -> during(testbed.link(ADAPTER, "kafka"), FaultProxy.Mode.CUT, pile)));
        all.add(backlog("behind the ledger", this::withoutLedger));
        all.add(new Fault(Kind.DUPLICATE, "events", true, this::duplicate));
        all.add(new Fault(Kind.WIPE, "kafka", true, this::wipe));
        all.add(new Fault(Kind.STARVE, KEX, true, this::starve));
        return all;
    }

    /** The supervisor starts again whatever ends. */
    private List<Fault> ofProcess(String child) {
        boolean spares = !child.startsWith(CA) && !child.equals("postgres");
        return List.of(
                new Fault(Kind.KILL, child, false, _ -> end("KILL", testbed.freeze(child))),
                new Fault(
                        Kind.RESTART,
                        child,
                        false,
                        _ -> end(
                                child.equals("postgres") ? "INT" : "TERM",
                                testbed.processes(child).subList(0, 1))),
                new Fault(Kind.FREEZE, child, spares, meanwhile -> frozen(child, meanwhile)));
    }

    /** Seeded pairs of these: one that lasts, and within it one of any kind that strikes something else. */
    private List<Fault> pairs(List<Fault> singles) {
        List<Fault> simple = singles.stream()
                .filter(fault -> LASTING.contains(fault.kind()) || SUDDEN.contains(fault.kind()))
                .toList();
        return Stream.generate(() ->
                        List.of(simple.get(random.nextInt(simple.size())), simple.get(random.nextInt(simple.size()))))
                .filter(pair -> LASTING.contains(pair.getFirst().kind())
                        && !pair.getFirst().target().equals(pair.getLast().target()))
                .limit(PAIRS)
                .map(pair -> within(pair.getFirst(), pair.getLast()))
                .toList();
    }

    private static Fault within(Fault outer, Fault inner) {
        return new Fault(
                Kind.TWO_AT_ONCE,
                outer + " + " + inner,
                outer.sparesTheCa() && inner.sparesTheCa(),
                meanwhile -> outer.strike().accept(() -> {
                    inner.strike().accept(meanwhile);
                    if (SUDDEN.contains(inner.kind())) {
                        meanwhile.run();
                    }
                }));
    }

    private Fault fullDisk(Service service) {
        return new Fault(
                Kind.FULL_DISK,
                service.toString(),
                service != Service.CA,
                meanwhile -> testbed.disk.fill(service, meanwhile),
                () -> testbed.disk.vacate(service));
    }

    private Fault clockJump(Service service, String direction, Duration offset) {
        MovableClock clock = testbed.clocks.of(service.toString());
        return new Fault(
                Kind.CLOCK,
                service + " a day " + direction,
                service != Service.CA,
                meanwhile -> {
                    clients.clockFaults.incrementAndGet();
                    clock.setOffset(offset);
                    try {
                        meanwhile.run();
                    } finally {
                        clock.setOffset(Duration.ZERO);
                    }
                },
                clients.clockFaults::incrementAndGet);
    }

    /** One replica is killed, and its successor is frozen before it has started, until the other has brought service back. */
    private Fault failover(String child) {
        return new Fault(
                Kind.FAILOVER,
                "from " + child,
                false,
                _ -> {
                    end("KILL", testbed.freeze(child));
                    FaultStack.await("the next " + child).ignoreExceptions().until(() -> testbed.freeze(child) != null);
                },
                () -> FaultStack.signal("CONT", testbed.processes(child)));
    }

    private Fault backlog(String target, Consumer<Runnable> outage) {
        var backlog = new Backlog(testbed, clients);
        return new Fault(Kind.BACKLOG, target, true, _ -> outage.accept(backlog::pileUp), backlog::assertOvertaken);
    }

    /** The adapter goes on taking records. Each commit to the local ledger locks its first block. */
    private void withoutLedger(Runnable meanwhile) {
        if (testbed.isOnFabric()) {
            frozen("fabric-orderer", meanwhile);
            return;
        }
        try (Connection connection = testbed.stack.database(ADAPTER).connect();
                Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            statement.execute("SELECT FROM local_blocks WHERE number = 0 FOR UPDATE");
            meanwhile.run();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private void frozen(String child, Runnable meanwhile) {
        List<ProcessHandle> frozen = testbed.freeze(child);
        try {
            meanwhile.run();
        } finally {
            FaultStack.signal("CONT", frozen);
        }
    }

    private List<Fault> ofLink(String from, String to) {
        FaultProxy link = testbed.link(from, to);
        String name = from + " to " + to;
        boolean spares = spares(from, to);
        return List.of(
                new Fault(Kind.CUT, name, spares, meanwhile -> during(link, FaultProxy.Mode.CUT, meanwhile)),
                new Fault(Kind.MUTE, name, spares, meanwhile -> during(link, FaultProxy.Mode.MUTE, meanwhile)),
                new Fault(Kind.STRAND, name, false, _ -> link.strand()));
    }

    private List<Fault> ofWrites(String from, String to, Set<String> vital) {
        WriteFaults writes = testbed.link(from, to).writes;
        return Stream.of(Failure.values())
                .map(way -> new Fault(
                        way == Failure.STORED ? Kind.WRITES_STORED : Kind.WRITES_NOT_STORED,
                        from + " to " + to,
                        spares(from, to),
                        meanwhile -> {
                            writes.begin(way);
                            try {
                                meanwhile.run();
                                FaultStack.await("each vital write to have failed")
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
        // After a wipe, Kafka would give this producer an id that a service's producer still has from the old cluster.
        Map<String, Object> settings =
                Map.of("bootstrap.servers", testbed.stack.kafkaBootstrapServers(), "enable.idempotence", false);

        List<ConsumerRecord<byte[], byte[]>> events = new ArrayList<>();
        try (var consumer = new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
                var producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer())) {
            List<TopicPartition> topics = Stream.of("pqtrust.records", "pqtrust.committed")
                    .flatMap(topic -> consumer.partitionsFor(topic).stream())
                    .map(each -> new TopicPartition(each.topic(), each.partition()))
                    .toList();
            consumer.assign(topics);
            Map<TopicPartition, Long> ends = consumer.endOffsets(topics);
            ends.forEach((topic, end) -> consumer.seek(topic, Math.max(0, end - 300)));
            FaultStack.await("the newest events").until(() -> {
                consumer.poll(Duration.ofMillis(200)).forEach(events::add);
                return topics.stream().allMatch(topic -> consumer.position(topic) >= ends.get(topic));
            });
            assertThat(events).isNotEmpty();
            Collections.shuffle(events, new Random(random.nextLong()));
            assertThat(events.stream()
                            .map(event -> producer.send(new ProducerRecord<>(
                                    event.topic(), event.partition(), event.key(), event.value(), event.headers())))
                            .toList())
                    .allSatisfy(sent -> assertThat(sent).succeedsWithin(FaultStack.PATIENCE));
        }
        meanwhile.run();
    }

    /** Kafka comes back as a new cluster, having taken records that nobody has read, and announcements that kex-service has not. */
    private void wipe(Runnable meanwhile) {
        during(testbed.link(KEX, "kafka"), FaultProxy.Mode.CUT, () -> {
            clients.issue("identity");
            meanwhile.run();
            during(testbed.link(ADAPTER, "kafka"), FaultProxy.Mode.CUT, () -> {
                meanwhile.run();
                List<ProcessHandle> broker = testbed.freeze("kafka");
                PrivateFiles.delete(testbed.dir.resolve("kafka"));
                end("KILL", broker);
            });
        });
    }

    /** Keeps a revocation from kex-service until its view is too old to vouch by. */
    private void starve(Runnable meanwhile) {
        String user = clients.enroll().identity().serial().toString();
        during(testbed.link(KEX, "kafka"), FaultProxy.Mode.CUT, () -> {
            clients.revoke(user);
            meanwhile.run();
            FaultStack.await("kex-service to stop vouching")
                    .until(() -> clients.look(View.KEX, user).equals(Optional.of(ProblemCode.STALE_STATUS.text())));
        });
    }

    private static void during(FaultProxy link, FaultProxy.Mode mode, Runnable meanwhile) {
        link.set(mode);
        try {
            meanwhile.run();
        } finally {
            link.set(FaultProxy.Mode.OPEN);
        }
    }

    private static void end(String signal, List<ProcessHandle> processes) {
        FaultStack.signal(signal, processes);
        FaultStack.await("the process to end").until(() -> !processes.getFirst().isAlive());
    }
}
