package io.pqtrust.compatibility;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pqtrust.client.Service;
import io.pqtrust.devstack.FreePorts;
import io.pqtrust.devstack.postgres.Database;
import io.pqtrust.devstack.postgres.Postgres;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.Objects;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.XZInputStream;
import org.tukaani.xz.XZOutputStream;

/** Takes the three databases out of a stopped stack's directory, and puts them into a new one. */
final class Dumps {
    private Dumps() {}

    static void take(Path stack, DataSet data) throws IOException {
        String pgDump = Objects.requireNonNull(System.getenv("PG_DUMP"), "compatibility/record sets PG_DUMP");
        try (Postgres postgres = Postgres.start(stack, FreePorts.find())) {
            for (Service service : Service.values()) {
                Database database = database(postgres, service);
                // As INSERT statements, so that restoring needs no program.
                String sql = Tools.succeed(
                        stack,
                        Map.of("PGUSER", database.username(), "PGPASSWORD", database.password()),
                        pgDump,
                        "--inserts",
                        "--no-owner",
                        "--no-privileges",
                        "--no-comments",
                        // The answers kept for retries are large, and have lapsed by the day that this is opened.
                        "--exclude-table-data=kit.answers",
                        database.jdbcUrl().substring("jdbc:".length()));
                Files.createDirectories(data.dump(service).getParent());
                try (OutputStream out =
                        new XZOutputStream(Files.newOutputStream(data.dump(service)), new LZMA2Options())) {
                    out.write(sql.getBytes(UTF_8));
                }
            }
        }
    }

    static void restore(DataSet data, Path stack) throws IOException, SQLException {
        try (Postgres postgres = Postgres.start(stack, FreePorts.find())) {
            for (Service service : Service.values()) {
                try (InputStream dump = new XZInputStream(Files.newInputStream(data.dump(service)));
                        Connection connection = database(postgres, service).connect();
                        Statement statement = connection.createStatement()) {
                    statement.setEscapeProcessing(false);
                    // These two lines are for psql.
                    statement.execute(
                            new String(dump.readAllBytes(), UTF_8).replaceAll("(?m)^\\\\(un)?restrict \\w+$", ""));
                }
            }
        }
    }

    private static Database database(Postgres postgres, Service service) {
        return postgres.database(service.toString().replace('-', '_'));
    }
}
