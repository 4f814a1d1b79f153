package io.pqtrust.e2e;

import com.google.protobuf.ByteString;
import io.pqtrust.devstack.postgres.Database;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;
import org.postgresql.ds.PGSimpleDataSource;

/** Reads a service's database without knowing its schema, so that a new table is covered from its first day. */
final class Tables {
    /** Logging in costs both ends far more than a query does, so a connection is kept for the next. */
    private static final Map<Database, Connection> IDLE = new ConcurrentHashMap<>();

    private Tables() {}

    /** With no pool. */
    static DataSource source(Database database) {
        var source = new PGSimpleDataSource();
        source.setUrl(database.jdbcUrl());
        source.setUser(database.username());
        source.setPassword(database.password());
        return source;
    }

    static List<String> names(Database database) {
        return rows(database, """
                SELECT format('%I.%I', schemaname, tablename) AS name FROM pg_tables
                WHERE schemaname NOT IN ('pg_catalog', 'information_schema')""").stream()
                .map(row -> row.get("name").toStringUtf8())
                .toList();
    }

    /** Each row's columns, without the nulls: a {@code bytea} as its bytes, and any other as its text. */
    static List<Map<String, ByteString>> rows(Database database, String query) {
        try {
            Connection idle = IDLE.remove(database);
            Connection connection = idle != null && idle.isValid(0) ? idle : database.connect();
            try {
                return rows(connection, query);
            } finally {
                if (IDLE.putIfAbsent(database, connection) != null) {
                    connection.close();
                }
            }
        } catch (SQLException e) {
            throw new IllegalStateException(query, e);
        }
    }

    private static List<Map<String, ByteString>> rows(Connection connection, String query) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet results = statement.executeQuery(query)) {
            List<Map<String, ByteString>> rows = new ArrayList<>();
            while (results.next()) {
                rows.add(row(results));
            }
            return rows;
        }
    }

    private static Map<String, ByteString> row(ResultSet results) throws SQLException {
        Map<String, ByteString> row = new HashMap<>();
        for (int column = 1; column <= results.getMetaData().getColumnCount(); column++) {
            Object value = results.getObject(column);
            if (value != null) {
                row.put(
                        results.getMetaData().getColumnName(column),
                        value instanceof byte[] bytes
                                ? ByteString.copyFrom(bytes)
                                : ByteString.copyFromUtf8(results.getString(column)));
            }
        }
        return row;
    }
}
