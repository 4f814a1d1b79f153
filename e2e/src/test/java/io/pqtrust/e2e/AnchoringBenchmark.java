package io.pqtrust.e2e;

import static io.pqtrust.e2e.Timeouts.await;
import static io.pqtrust.e2e.Timing.median;
import static io.pqtrust.e2e.Timing.seconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.FormatMethod;
import com.google.protobuf.ByteString;
import io.pqtrust.api.ca.v1.IssueCertificateRequest;
import io.pqtrust.api.event.v1.RecordEvent;
import io.pqtrust.api.ledger.v1.ChannelSummary;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.client.Protocol;
import io.pqtrust.client.ca.Certificates;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.devstack.DevStack;
import io.pqtrust.devstack.fabric.FabricNetwork;
import io.pqtrust.pki.TestAuthority;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.x509.CertificateDraft;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.Serial;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/**
 * Measures anchoring on two peers with 200 ms blocks, and writes {@code e2e/target/anchoring.txt}. It runs only when
 * named, and fails only if something is not anchored. {@code -Dbenchmark.scale} multiplies its sizes.
 */
@Tag("fabric")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class AnchoringBenchmark {
    private static final double SCALE = Double.parseDouble(System.getProperty("benchmark.scale", "1"));
    private static final int CLIENTS = 16;
    /** Enough single transactions in flight to keep the peers busy while blocks are cut. */
    private static final int SUBMITTERS = 64;

    private final List<String> report = new ArrayList<>();
    private Stack stack;
    private Members fabric;
    private Certificates ca;
    private TestAuthority signer;
    private List<ByteString> requests;

    @BeforeAll
    void start() {
        stack = Stack.fresh("benchmark", DevStack.Ledger.FABRIC);
        fabric = new Members(stack);
        ca = stack.client(Protocol.GRPC).certificates();
        var consortium = new TestConsortium(
                Clock.systemUTC(),
                stack.client().governance().history().getFirst().id());
        new TrustListEditor(stack).admit(consortium.root().certificate());
        fabric.submit(
                FabricNetwork.ORG1,
                consortium.root().record(),
                consortium.issuer().record());
        signer = consortium.issuer();
        requests = Stream.generate(
                        () -> ByteString.copyFrom(stack.request("load").der()))
                .limit(64)
                .toList();
    }

    @AfterAll
    void stop() throws IOException {
        if (stack != null) {
            fabric.close();
            stack.close();
        }
        report.forEach(IO::println);
        Files.write(Stack.CHECKOUT.resolve("e2e/target/anchoring.txt"), report);
    }

    /** Both ways get certificates that are signed beforehand, and end when the adapter has announced them all. */
    @Test
    @Order(1)
    void batches_against_one_certificate_per_transaction() {
        run(scaled(200), this::submitSingly);
        run(scaled(600), this::sendToAdapter);

        Run single = run(scaled(1000), this::submitSingly);
        Run batched = run(scaled(4000), this::sendToAdapter);
        say("one certificate per transaction, %d in flight: %.0f/s", SUBMITTERS, single.rate());
        say("  processor time per certificate, %s", single.cost());
        say(
                "full anchoring, in batches: %.0f/s, %.1f times that (target: 3)",
                batched.rate(), batched.rate() / single.rate());
        say("  processor time per certificate, %s", batched.cost());
    }

    @Test
    @Order(2)
    void a_light_load_against_a_bare_transaction() {

        Runnable empty = () -> fabric.submitBare(List.of());
        List<Double> bare = new ArrayList<>();
        List<Double> anchored = new ArrayList<>();
        IntStream.range(0, scaled(200)).forEach(number -> issue("identity", number));
        stack.awaitSettled();
        for (int round = 0; round < scaled(25); round++) {
            int number = round;
            bare.add(seconds(empty));
            anchored.add(seconds(() -> awaitAnchored(issue("identity", number))));
        }

        say("bare transaction, median: %.0f ms", 1000 * median(bare));
        say(
                "issue to anchored, median: %.0f ms, %.0f ms more (target: 150)",
                1000 * median(anchored), 1000 * (median(anchored) - median(bare)));
    }

    /** If anchoring keeps up, the wait for the last certificate is no longer after a long run than after a short one. */
    @Test
    @Order(3)
    void digests_while_the_ca_is_at_full_load() {
        underLoad("private", Duration.ofMillis(scaled(3000)));
        underLoad("private", Duration.ofMillis(scaled(15_000)));
    }

    private void underLoad(String profile, Duration length) {
        Queue<Serial> issued = new ConcurrentLinkedQueue<>();
        long end = System.nanoTime() + length.toNanos();
        List<Serial> last = IntStream.range(0, CLIENTS)
                .boxed()
                .gather(Gatherers.mapConcurrent(CLIENTS, client -> {
                    Serial serial;
                    do {
                        serial = issue(profile, client);
                        issued.add(serial);
                    } while (System.nanoTime() - end < 0);
                    return serial;
                }))
                .toList();
        double lag = seconds(() -> last.forEach(this::awaitAnchored));
        List<Serial> all = List.copyOf(issued);
        IntStream.iterate(0, at -> at < all.size(), at -> at + 20)
                .mapToObj(all::get)
                .forEach(this::awaitAnchored);

        say(
                "profile %s, %d clients for %.0f s: %.0f/s issued, and the last anchored %.1f s later",
                profile, CLIENTS, length.toMillis() / 1e3, 1e3 * all.size() / length.toMillis(), lag);
    }

    /** The cost includes what the services do after the last announcement. */
    private record Run(double rate, String cost) {}

    private Run run(int count, Consumer<List<LedgerRecord>> way) {
        PublicKey key = PrivateKey.generate(Catalogue.ML_DSA_65).publicKey();
        Instant now = Instant.now();
        List<LedgerRecord> records = IntStream.range(0, count)
                .parallel()
                .mapToObj(number -> CertificateDraft.identity(
                        Name.parse("CN=load " + number), key, UUID.randomUUID(), now, now.plusSeconds(3600)))
                .map(draft -> signer.issue(draft).toRecord())
                .toList();
        stack.awaitSettled();
        long before = channel().getRecords();
        ProcessorTime start = ProcessorTime.of(stack);
        double seconds = seconds(() -> {
            way.accept(records);
            await("every certificate")
                    .until(
                            this::channel,
                            channel -> channel.getRecords() >= before + count && channel.getPending() == 0);
        });
        stack.awaitSettled();
        return new Run(count / seconds, ProcessorTime.of(stack).since(start).per(count));
    }

    private void submitSingly(List<LedgerRecord> records) {
        try (ExecutorService submitters = Executors.newFixedThreadPool(SUBMITTERS)) {
            records.stream()
                    .map(record -> CompletableFuture.runAsync(() -> fabric.submitBare(List.of(record)), submitters))
                    .toList()
                    .forEach(CompletableFuture::join);
        }
    }

    private void sendToAdapter(List<LedgerRecord> records) {
        Map<String, Object> settings = Map.of(
                "bootstrap.servers",
                stack.running().kafkaBootstrapServers(),
                "batch.size",
                128 << 10,
                "enable.metrics.push",
                false);
        try (var producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer())) {
            List<Future<RecordMetadata>> sends = records.stream()
                    .map(record -> producer.send(new ProducerRecord<>(
                            Kafka.RECORDS,
                            RecordEvent.newBuilder().setRecord(record).build().toByteArray())))
                    .toList();
            producer.flush();
            assertThat(sends).allMatch(send -> send.state() == Future.State.SUCCESS);
        }
    }

    private Serial issue(String profile, int number) {
        return Serial.parse(ca.issue(IssueCertificateRequest.newBuilder()
                        .setProfile(profile)
                        .setCsr(requests.get(number % requests.size()))
                        .build())
                .getSerial());
    }

    /** Asks far more often than the SDK does, whose pauses would be counted. */
    private void awaitAnchored(Serial serial) {
        await("certificate " + serial)
                .pollInterval(Duration.ofMillis(10))
                .until(() -> ca.get(serial).getAnchor().hasTxId());
    }

    private ChannelSummary channel() {
        return stack.client().ledger().status().getChannels(0);
    }

    @FormatMethod
    private void say(String format, Object... values) {
        report.add(String.format(Locale.ROOT, format, values));
    }

    private static int scaled(int size) {
        return Math.max(1, (int) (size * SCALE));
    }
}
