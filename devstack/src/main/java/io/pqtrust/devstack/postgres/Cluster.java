package io.pqtrust.devstack.postgres;

import io.pqtrust.devstack.DevStackException;
import io.pqtrust.devstack.PrivateFiles;
import io.pqtrust.devstack.process.ChildSpec;
import io.pqtrust.devstack.process.Signal;
import io.pqtrust.devstack.process.Supervisor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** PostgreSQL's files, in {@code DIR/postgres}, and the commands that make and serve them. */
record Cluster(Path dir, Path bin, OsAccount account) {
    static final String SUPERUSER = "postgres";

    private static final Map<String, String> ENVIRONMENT = Map.of("LC_ALL", "C");
    private static final List<String> SETTINGS = List.of(
            "listen_addresses=127.0.0.1",
            "unix_socket_directories=",
            "fsync=on",
            "synchronous_commit=on",
            "full_page_writes=on",
            "max_connections=200",
            // Under load the indexes stay in memory, and few checkpoints mean few whole pages in the WAL.
            "shared_buffers=256MB",
            "max_wal_size=2GB",
            "timezone=UTC",
            // Rows and parameters may hold what must not reach a log.
            "log_error_verbosity=terse",
            "log_parameter_max_length=0");

    boolean exists() {
        return Files.isDirectory(data());
    }

    /** Creates the cluster, or makes an existing one fit to start. */
    void prepare(Supervisor supervisor, Path passwordFile) {
        try {
            if (!exists()) {
                create(supervisor, passwordFile);
            }
            endOrphan();
            account.own(data());
        } catch (IOException e) {
            throw new DevStackException("cannot prepare " + data() + ": " + e, e);
        }
    }

    ChildSpec server(int port) {
        List<String> command = new ArrayList<>(
                List.of(bin.resolve("postgres").toString(), "-D", data().toString(), "-p", Integer.toString(port)));
        SETTINGS.forEach(setting -> command.addAll(List.of("-c", setting)));
        // On TERM it would wait for every client to leave.
        return new ChildSpec("postgres", account.detachedCommand(command), ENVIRONMENT, dir, Signal.INT);
    }

    private void create(Supervisor supervisor, Path passwordFile) throws IOException {
        // Made aside and then renamed, so that an interrupted first start leaves no half-made cluster.
        Path draft = dir.resolve("postgres.new");
        PrivateFiles.delete(draft);
        List<String> initdb = List.of(
                bin.resolve("initdb").toString(),
                "--pgdata=" + draft,
                "--username=" + SUPERUSER,
                "--pwfile=" + passwordFile,
                "--auth=scram-sha-256",
                "--encoding=UTF8",
                "--locale=C",
                "--locale-provider=builtin",
                "--builtin-locale=C.UTF-8",
                "--no-instructions");
        supervisor.run(new ChildSpec("initdb", account.command(initdb), ENVIRONMENT, dir), Duration.ofMinutes(3));
        Files.move(draft, data(), StandardCopyOption.ATOMIC_MOVE);
    }

    /**
     * PostgreSQL mistakes any process with the recorded pid, even an unrelated one or a zombie, for a running server.
     */
    private void endOrphan() throws IOException {
        Path lock = data().resolve("postmaster.pid");
        if (!Files.exists(lock)) {
            return;
        }
        PrivateFiles.read(lock)
                .lines()
                .findFirst()
                .filter(pid -> pid.matches("\\d{1,10}"))
                .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)))
                .filter(this::servesThisCluster)
                .ifPresent(Signal.INT::end);
        Files.deleteIfExists(lock);
    }

    private boolean servesThisCluster(ProcessHandle process) {
        Optional<String> commandLine = process.info().commandLine();
        return commandLine.isPresent() && commandLine.get().contains("/postgres -D " + data() + " -p ");
    }

    private Path data() {
        return dir.resolve("postgres");
    }
}
