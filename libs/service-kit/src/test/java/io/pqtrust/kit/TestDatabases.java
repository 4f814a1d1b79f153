package io.pqtrust.kit;

import io.pqtrust.devstack.FreePorts;
import io.pqtrust.devstack.postgres.Database;
import io.pqtrust.devstack.postgres.Postgres;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;

/** One real PostgreSQL server for all of a module's tests, under its {@code target} directory. */
public final class TestDatabases {
    private static final AtomicInteger COUNT = new AtomicInteger();
    private static Postgres server;

    private TestDatabases() {}

    public static synchronized Database create() {
        if (server == null) {
            server = Postgres.start(scratch("postgres"), FreePorts.find());
            Runtime.getRuntime().addShutdownHook(new Thread(server::close));
        }
        return server.database("test" + COUNT.incrementAndGet());
    }

    public static Path scratch(String name) {
        try {
            return Files.createTempDirectory(
                    Files.createDirectories(Path.of("target", "scratch").toAbsolutePath()), name);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
