package io.pqtrust.kit.database;

import com.google.protobuf.ByteString;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * A statement that takes many rows at once, as one array for each column: {@code INSERT INTO t (a, b) SELECT * FROM
 * unnest(?::bytea[], ?::text[])}. Its text is the same for any number of rows, so the database parses it once.
 */
public final class BulkStatement {
    private static final Pattern PARAMETER = Pattern.compile("\\?(?:::(\\w+)\\[])?");

    private final String sql;
    private final List<String> types;

    /** Every parameter must be cast to an array. A row gives it bytes, a number, a boolean, or anything else as its text. */
    public BulkStatement(String sql) {
        this.sql = sql;
        types = PARAMETER.matcher(sql).results().map(found -> found.group(1)).toList();
        if (types.isEmpty() || types.stream().anyMatch(Objects::isNull)) {
            throw new IllegalArgumentException("each parameter needs a cast such as ?::text[] in: " + sql);
        }
    }

    /** Runs it now, unless there are no rows. */
    public void run(JdbcTemplate jdbc, List<@Nullable Object[]> rows) {
        if (!rows.isEmpty()) {
            jdbc.execute(sql, (PreparedStatement statement) -> {
                bind(statement, 1, rows);
                return statement.execute();
            });
        }
    }

    /** The same, with a row for each item. */
    public <T> void run(JdbcTemplate jdbc, Collection<T> items, Function<T, @Nullable Object[]> row) {
        run(jdbc, items.stream().map(row).toList());
    }

    String sql() {
        return sql;
    }

    /** Returns the index of the next parameter. */
    int bind(PreparedStatement statement, int first, List<@Nullable Object[]> rows) throws SQLException {
        if (rows.stream().anyMatch(row -> row.length != types.size())) {
            throw new IllegalArgumentException("each row needs " + types.size() + " values for: " + sql);
        }
        for (int column = 0; column < types.size(); column++) {
            statement.setArray(
                    first + column, statement.getConnection().createArrayOf(types.get(column), column(rows, column)));
        }
        return first + types.size();
    }

    private Object[] column(List<@Nullable Object[]> rows, int column) {
        Stream<@Nullable Object> values = rows.stream().map(row -> row[column]);
        return types.get(column).equals("bytea")
                ? values.map(value -> value instanceof ByteString bytes ? bytes.toByteArray() : value)
                        .toArray(byte[][]::new)
                : values.map(value -> value == null ? null : value.toString()).toArray(String[]::new);
    }
}
