package io.pqtrust.devstack.kafka;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import io.pqtrust.devstack.DevStackException;
import io.pqtrust.devstack.FreePorts;
import io.pqtrust.devstack.PrivateFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicBoolean;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.slf4j.LoggerFactory;

/** A Kafka broker inside this JVM, on loopback, with no authentication. Its data outlives it. */
public final class KafkaBroker implements AutoCloseable {
    private static final String HOST = "127.0.0.1";

    private final KafkaRaftServer server;
    private final int port;
    private final AtomicBoolean closed = new AtomicBoolean();

    private KafkaBroker(KafkaRaftServer server, int port) {
        this.server = server;
        this.port = port;
    }

    /** Returns when the broker serves. Its data is in {@code DIR/kafka}. */
    public static KafkaBroker start(Path dir, int port, int controllerPort) {
        quietenUnlessConfigured();
        FreePorts.require(port, "Kafka");
        FreePorts.require(controllerPort, "Kafka's controller");
        Path data = dir.toAbsolutePath().resolve("kafka");
        if (data.toString().contains(",")) {
            throw new DevStackException("Kafka cannot keep its data in a path with a comma: " + data
                    + "; choose another directory with --dir");
        }
        formatOnce(data);
        KafkaRaftServer server =
                new KafkaRaftServer(KafkaConfig.fromProps(settings(data, port, controllerPort), false), Time.SYSTEM);
        try {
            server.startup();
        } catch (RuntimeException e) {
            server.shutdown();
            throw new DevStackException("Kafka did not start: " + e.getMessage(), e);
        }
        return new KafkaBroker(server, port);
    }

    public String bootstrapServers() {
        return address(port);
    }

    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            server.shutdown();
            server.awaitShutdown();
        }
    }

    static String address(int port) {
        return HOST + ":" + port;
    }

    private static Properties settings(Path data, int port, int controllerPort) {
        Properties settings = new Properties();
        try (InputStream fixed = KafkaBroker.class.getResourceAsStream("broker.properties")) {
            settings.load(Objects.requireNonNull(fixed));
        } catch (IOException e) {
            throw new DevStackException("cannot read Kafka's settings: " + e, e);
        }
        settings.setProperty("log.dirs", data.toString());
        settings.setProperty("listeners", "PLAINTEXT://" + address(port) + ",CONTROLLER://" + address(controllerPort));
        settings.setProperty("advertised.listeners", "PLAINTEXT://" + address(port));
        // A static quorum stores no address, so the ports may differ from one start to the next.
        settings.setProperty("controller.quorum.voters", "1@" + address(controllerPort));
        return settings;
    }

    private static void formatOnce(Path data) {
        if (Files.exists(data.resolve("meta.properties"))) {
            return;
        }
        try {
            new Formatter()
                    .setPrintStream(new PrintStream(OutputStream.nullOutputStream()))
                    .setNodeId(1)
                    .setClusterId(Uuid.randomUuid().toString())
                    .setControllerListenerName("CONTROLLER")
                    .addDirectory(PrivateFiles.directory(data).toString())
                    .setMetadataLogDirectory(data.toString())
                    .run();
        } catch (Exception e) {
            throw new DevStackException("cannot prepare " + data + " for Kafka: " + e.getMessage(), e);
        }
    }

    /** With no configuration Logback prints everything, which from a broker is megabytes. */
    private static void quietenUnlessConfigured() {
        for (String name : List.of("kafka", "org.apache.kafka", "state.change.logger")) {
            if (LoggerFactory.getLogger(name) instanceof Logger logger && logger.getLevel() == null) {
                logger.setLevel(Level.WARN);
            }
        }
    }
}
