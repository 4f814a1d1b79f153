package io.pqtrust.kit.database;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.SqlTypeValue;
import org.springframework.jdbc.core.StatementCreatorUtils;

/** A statement with its rows. Unless it is a {@link BulkStatement}, it runs once for each. */
record Write(String sql, @Nullable BulkStatement bulk, List<@Nullable Object[]> rows) {
    /** The driver does nothing more when it is then asked to commit. */
    static final Write COMMIT = of("COMMIT", new Object[0]);

    /** Keeps a round trip's parameters well under the protocol's limit. */
    private static final int MAX_STATEMENTS = 64;

    static Write of(String sql, @Nullable Object[] values) {
        return new Write(sql, null, List.<@Nullable Object[]>of(values));
    }

    static Write of(BulkStatement bulk, @Nullable Object[] values) {
        return new Write(bulk.sql(), bulk, List.<@Nullable Object[]>of(values));
    }

    /** Gathers the rows of each statement, at the place where it first appears. */
    static List<Write> merge(Collection<Write> writes) {
        Map<String, Write> merged = new LinkedHashMap<>();
        for (Write write : writes) {
            merged.computeIfAbsent(write.sql, _ -> new Write(write.sql, write.bulk, new ArrayList<>()))
                    .rows
                    .addAll(write.rows);
        }
        return new ArrayList<>(merged.values());
    }

    /** Runs them in order, in one round trip. Only a statement that must run several times takes one of its own. */
    static void runAll(JdbcTemplate jdbc, List<Write> writes) {
        List<Write> trip = new ArrayList<>();
        for (Write write : writes) {
            boolean repeats = write.bulk == null && write.rows.size() > 1;
            if (repeats || trip.size() == MAX_STATEMENTS) {
                send(jdbc, trip);
                trip.clear();
            }
            if (repeats) {
                jdbc.batchUpdate(write.sql, write.rows);
            } else {
                trip.add(write);
            }
        }
        send(jdbc, trip);
    }

    private static void send(JdbcTemplate jdbc, List<Write> trip) {
        if (trip.isEmpty()) {
            return;
        }
        String script = trip.stream().map(Write::sql).collect(Collectors.joining(";\n"));
        jdbc.execute(script, (PreparedStatement statement) -> {
            int next = 1;
            for (Write write : trip) {
                next = write.bind(statement, next);
            }
            return statement.execute();
        });
    }

    private int bind(PreparedStatement statement, int first) throws SQLException {
        if (bulk != null) {
            return bulk.bind(statement, first, rows);
        }
        int next = first;
        for (Object value : rows.getFirst()) {
            StatementCreatorUtils.setParameterValue(statement, next++, SqlTypeValue.TYPE_UNKNOWN, value);
        }
        return next;
    }
}
