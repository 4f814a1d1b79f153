package io.pqtrust.devstack.kafka;

import io.pqtrust.devstack.PrivateFiles;
import io.pqtrust.devstack.Programs;
import io.pqtrust.devstack.process.ChildProcess;
import io.pqtrust.devstack.process.ChildSpec;
import io.pqtrust.devstack.process.Supervisor;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A {@link KafkaBroker} in a JVM of its own, as the child {@code kafka} of a supervisor. */
public final class KafkaProcess {
    private static final int HEAP_MEGABYTES = 320;

    private KafkaProcess() {}

    /** Returns when the broker serves. */
    public static ChildProcess start(Path dir, int port, int controllerPort, Supervisor supervisor) {
        // The broker's port opens well before it serves, so the child says when.
        Path serving = servingMarker(dir);
        PrivateFiles.delete(serving);
        List<String> command = Programs.java(
                HEAP_MEGABYTES,
                KafkaProcess.class.getName(),
                dir.toAbsolutePath().toString(),
                Integer.toString(port),
                Integer.toString(controllerPort));
        ChildProcess child =
                supervisor.start(new ChildSpec("kafka", command, Map.of("CLASSPATH", ownClassPath()), dir));
        supervisor.awaitReady(child, Duration.ofMinutes(4), () -> Files.exists(serving));
        PrivateFiles.delete(serving);
        return child;
    }

    public static String bootstrapServers(int port) {
        return KafkaBroker.address(port);
    }

    /** Takes the directory, the port and the controller's port. */
    public static void main(String[] arguments) {
        Path dir = Path.of(arguments[0]);
        try {
            KafkaBroker broker = KafkaBroker.start(dir, Integer.parseInt(arguments[1]), Integer.parseInt(arguments[2]));
            Runtime.getRuntime().addShutdownHook(new Thread(broker::close, "stop-kafka"));
            System.out.println("Kafka serves on " + broker.bootstrapServers());
            servingMarker(dir).toFile().deleteOnExit();
            PrivateFiles.write(servingMarker(dir), "");
        } catch (RuntimeException e) {
            // Threads of a half-started broker would keep the JVM alive.
            Thread.currentThread().getUncaughtExceptionHandler().uncaughtException(Thread.currentThread(), e);
            System.exit(1);
        }
    }

    private static Path servingMarker(Path dir) {
        return dir.resolve("run").resolve(".kafka.serving");
    }

    /** A jar that only lists others in its manifest, as the CLI's and Failsafe's do, works here too. */
    private static String ownClassPath() {
        return Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .map(entry -> Path.of(entry).toAbsolutePath().toString())
                .collect(Collectors.joining(File.pathSeparator));
    }
}
