package io.pqtrust.example;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.pqtrust.client.ExpectedSender;
import io.pqtrust.client.OpenedFile;
import io.pqtrust.client.PqTrustException;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.Session;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.Executors;
import javax.sql.DataSource;

/**
 * One replica of Bank B's service. It keeps nothing of its own, and each step can be repeated. So a file whose replica is
 * killed is just posted again, to any other.
 */
record Intake(Session bankB, DataSource database) {
    private static final int MAX_BYTES = 16 << 20;

    void serve(int port) throws IOException, SQLException {
        try (Connection connection = database.getConnection();
                Statement statement = connection.createStatement()) {
            // The lock is for replicas that start together.
            statement.execute("SELECT pg_advisory_xact_lock(1);"
                    + " CREATE TABLE IF NOT EXISTS records (id text PRIMARY KEY, content bytea NOT NULL)");
        }
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
        server.createContext("/ready", call -> answer(call, 200, "Ready"));
        server.createContext("/records", this::handle);
        server.setExecutor(Executors.newFixedThreadPool(8));
        server.start();
    }

    private void handle(HttpExchange call) throws IOException {
        byte[] sealed = call.getRequestBody().readNBytes(MAX_BYTES + 1);
        if (sealed.length > MAX_BYTES) {
            answer(call, 413, "a record has at most " + MAX_BYTES + " bytes");
            return;
        }
        try {
            answer(call, 200, "Stored " + store(sealed).id());
        } catch (RefusedException e) {
            answer(call, 422, e.code() + ": " + e.getMessage());
        } catch (PqTrustException | SQLException e) {
            answer(call, 503, String.valueOf(e.getMessage()));
        }
    }

    private OpenedFile store(byte[] sealed) throws IOException, SQLException {
        var content = new ByteArrayOutputStream();
        OpenedFile file = bankB.files()
                .from(ExpectedSender.named(HandOver.SENDER))
                .open(new ByteArrayInputStream(sealed), content);
        try (Connection connection = database.getConnection();
                PreparedStatement insert =
                        connection.prepareStatement("INSERT INTO records VALUES (?, ?) ON CONFLICT DO NOTHING")) {
            insert.setString(1, file.id().toString());
            insert.setBytes(2, content.toByteArray());
            insert.executeUpdate();
        }
        return file;
    }

    private static void answer(HttpExchange call, int status, String text) throws IOException {
        try (call) {
            byte[] body = (text + "\n").getBytes(UTF_8);
            call.sendResponseHeaders(status, body.length);
            call.getResponseBody().write(body);
        }
    }
}
