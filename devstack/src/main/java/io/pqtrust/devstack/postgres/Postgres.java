package io.pqtrust.devstack.postgres;

import io.pqtrust.devstack.DevStackException;
import io.pqtrust.devstack.FreePorts;
import io.pqtrust.devstack.PrivateFiles;
import io.pqtrust.devstack.process.Supervisor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.postgresql.PGConnection;
import org.postgresql.util.PSQLState;

/**
 * A durable PostgreSQL server on loopback that asks everyone for a password. Its data is in {@code DIR/postgres} and
 * its passwords in {@code DIR/secrets}; both outlive it.
 */
public final class Postgres implements AutoCloseable {
    private final Path dir;
    private final int port;
    private final Supervisor supervisor;
    private final Thread stopAtExit;
    private final Map<String, Database> databases = new HashMap<>();

    private Postgres(Path dir, int port, Supervisor supervisor) {
        this.dir = dir;
        this.port = port;
        this.supervisor = supervisor;
        this.stopAtExit = new Thread(supervisor::close, "stop-postgres");
    }

    /** Starts a server of its own, which runs until it is closed or this JVM exits. */
    public static Postgres start(Path dir, int port) {
        Supervisor supervisor = new Supervisor(dir, message -> {});
        try {
            Postgres postgres = start(dir, port, supervisor);
            Runtime.getRuntime().addShutdownHook(postgres.stopAtExit);
            return postgres;
        } catch (RuntimeException e) {
            supervisor.close();
            throw e;
        }
    }

    /** Starts a server as the child {@code postgres} of a supervisor; closing either closes both. */
    public static Postgres start(Path dir, int port, Supervisor supervisor) {
        return start(dir, port, supervisor, OsAccount.choose());
    }

    static Postgres start(Path dir, int port, Supervisor supervisor, OsAccount account) {
        Postgres postgres = new Postgres(realPath(dir), port, supervisor);
        Cluster cluster = new Cluster(postgres.dir, Binaries.install(postgres.dir), account);
        Path passwordFile = postgres.passwordFile(Cluster.SUPERUSER);
        if (cluster.exists() && !Files.exists(passwordFile)) {
            throw new DevStackException(
                    passwordFile + " is missing; restore it, or delete " + dir + " to start afresh");
        }
        Database superuser = postgres.credentials(Cluster.SUPERUSER);
        cluster.prepare(supervisor, passwordFile);
        FreePorts.require(port, "PostgreSQL");
        supervisor.awaitReady(
                supervisor.start(cluster.server(port)), Duration.ofMinutes(3), () -> postgres.accepts(superuser));
        return postgres;
    }

    /** The database of this name, created if need be. It has a role of the same name, and admits no other. */
    public synchronized Database database(String name) {
        if (!name.matches("[A-Za-z][A-Za-z0-9_-]{0,62}") || name.matches("postgres|template[01]|pg_.*")) {
            throw new IllegalArgumentException("a database name is a letter and then up to 62 letters, digits, - or _,"
                    + " and not one of PostgreSQL's own: " + name);
        }
        return databases.computeIfAbsent(name, this::create);
    }

    @Override
    public void close() {
        supervisor.close();
        try {
            Runtime.getRuntime().removeShutdownHook(stopAtExit);
        } catch (IllegalStateException alreadyExiting) {
            // The hook finds nothing left to stop.
        }
    }

    private Database create(String name) {
        Database database = credentials(name);
        String quoted = '"' + name + '"';
        try (Connection admin = credentials(Cluster.SUPERUSER).connect();
                Statement sql = admin.createStatement()) {
            if (!exists(admin, "SELECT FROM pg_roles WHERE rolname = ?", name)) {
                sql.execute("CREATE ROLE " + quoted + " LOGIN");
            }
            // Sends only the SCRAM verifier, so the password cannot end up in the server's log.
            admin.unwrap(PGConnection.class)
                    .alterUserPassword(name, database.password().toCharArray(), "scram-sha-256");
            if (!exists(admin, "SELECT FROM pg_database WHERE datname = ?", name)) {
                sql.execute("CREATE DATABASE " + quoted + " OWNER " + quoted);
            }
            sql.execute("REVOKE ALL ON DATABASE " + quoted + " FROM PUBLIC");
            return database;
        } catch (SQLException e) {
            throw new DevStackException("cannot create the database " + name + ": " + e.getMessage(), e);
        }
    }

    private static boolean exists(Connection admin, String query, String name) throws SQLException {
        try (PreparedStatement statement = admin.prepareStatement(query)) {
            statement.setString(1, name);
            try (ResultSet rows = statement.executeQuery()) {
                return rows.next();
            }
        }
    }

    private boolean accepts(Database superuser) {
        try (Connection _ = superuser.connect()) {
            return true;
        } catch (SQLException e) {
            if (PSQLState.INVALID_PASSWORD.getState().equals(e.getSQLState())) {
                throw new DevStackException(
                        "PostgreSQL refuses the password in " + passwordFile(Cluster.SUPERUSER)
                                + "; restore that file, or delete " + dir + " to start afresh",
                        e);
            }
            return false;
        }
    }

    private Database credentials(String name) {
        String password = PrivateFiles.readOrCreate(passwordFile(name), () -> PrivateFiles.randomHex(24));
        return new Database("jdbc:postgresql://127.0.0.1:" + port + "/" + name, name, password);
    }

    private Path passwordFile(String role) {
        return dir.resolve("secrets").resolve(role + ".database-password");
    }

    private static Path realPath(Path dir) {
        try {
            return PrivateFiles.directory(dir).toRealPath();
        } catch (IOException e) {
            throw new DevStackException("cannot open " + dir + ": " + e, e);
        }
    }
}
