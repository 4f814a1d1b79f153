package io.pqtrust.loadtest;

import io.pqtrust.devstack.PrivateFiles;
import io.pqtrust.devstack.RunningStack;
import io.pqtrust.devstack.process.Supervisor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A run's temporary directory, with its users' wallets and perhaps a stack. All goes when it ends, by a signal too. */
final class Workspace implements AutoCloseable {
    private final Path dir;
    private final Supervisor supervisor;

    Workspace(Consumer<String> progress) {
        dir = PrivateFiles.directory(
                Path.of(System.getProperty("java.io.tmpdir"), "pqtrust-load-" + PrivateFiles.randomHex(8)));
        supervisor = new Supervisor(dir, progress);
        Runtime.getRuntime().addShutdownHook(new Thread(this::close, "clear-stage"));
    }

    Path home() {
        return dir.resolve("home");
    }

    RunningStack startStack(String javaOptions) {
        return RunningStack.start(dir.resolve("stack"), supervisor, javaOptions);
    }

    /** Saves the logs of its own stack, if it has one. */
    void keepLogs(Path destination) throws IOException {
        Path logs = dir.resolve("stack").resolve("logs");
        if (Files.isDirectory(logs)) {
            try (Stream<Path> files = Files.list(logs)) {
                for (Path log : files.toList()) {
                    Files.copy(log, Files.createDirectories(destination).resolve(log.getFileName()));
                }
            }
        }
    }

    @Override
    public synchronized void close() {
        supervisor.close();
        PrivateFiles.delete(dir);
    }
}
