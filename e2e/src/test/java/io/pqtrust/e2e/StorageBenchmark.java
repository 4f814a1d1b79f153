package io.pqtrust.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.client.Service;
import io.pqtrust.client.Session;
import io.pqtrust.client.SharedKey;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.devstack.DevStack;
import io.pqtrust.devstack.postgres.Database;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Measures what a user and an exchange add to each database and to a peer's blocks, for docs/reference/performance.md. Its name
 * keeps it out of the ordinary build.
 */
class StorageBenchmark {
    private static final int USERS = 64;
    private static final int BUSY_USERS = 4;
    private static final int EXCHANGES = 256;
    private static final int CLIENTS = 8;

    @Test
    void measure() throws IOException {
        try (Stack stack = Stack.fresh("storage", DevStack.Ledger.FABRIC)) {
            // The first rows of a table also pay for its empty pages.
            List<UnlockedWallet> first = enroll(stack, 2);
            exchange(stack, first, 2);
            Map<String, Long> empty = sizes(stack);
            List<UnlockedWallet> users = enroll(stack, USERS);
            Map<String, Long> enrolled = sizes(stack);
            exchange(stack, users, EXCHANGES);
            Map<String, Long> exchanged = sizes(stack);
            // Users who receive many keys publish their prekeys in fewer, larger batches.
            exchange(stack, users.subList(0, BUSY_USERS), EXCHANGES);
            Map<String, Long> busy = sizes(stack);

            List<String> report =
                    new ArrayList<>(List.of("%-50s %10s %10s %10s".formatted("bytes", "user", "exchange", "busy")));
            exchanged.forEach((place, size) -> report.add("%-50s %10d %10d %10d"
                    .formatted(
                            place,
                            (enrolled.get(place) - empty.get(place)) / USERS,
                            (size - enrolled.get(place)) / EXCHANGES,
                            (busy.get(place) - size) / EXCHANGES)));
            Files.write(Stack.CHECKOUT.resolve("e2e/target/storage.txt"), report);
            assertThat(exchanged.get("peer blocks")).isGreaterThan(enrolled.get("peer blocks"));
        }
    }

    private static List<UnlockedWallet> enroll(Stack stack, int count) {
        return IntStream.range(0, count)
                .boxed()
                .gather(Gatherers.mapConcurrent(CLIENTS, _ -> {
                    UnlockedWallet user = stack.enroll("user");
                    stack.session(user).topUpPrekeys();
                    return user;
                }))
                .toList();
    }

    /** Each user sends to the next, who acknowledges. */
    private static void exchange(Stack stack, List<UnlockedWallet> users, int count) {
        List<Session> sessions = users.stream().map(stack::session).toList();
        long done = IntStream.range(0, count)
                .boxed()
                .gather(Gatherers.mapConcurrent(CLIENTS, index -> {
                    Session recipient = sessions.get((index + 1) % sessions.size());
                    SharedKey sent = sessions.get(index % sessions.size())
                            .send(recipient.wallet().identity().serial());
                    recipient.acknowledge(recipient.receive(sent.id()));
                    return sent;
                }))
                .count();
        assertThat(done).isEqualTo(count);
    }

    private static Map<String, Long> sizes(Stack stack) throws IOException {
        stack.awaitSettled();
        Map<String, Long> sizes = new TreeMap<>();
        for (Service service : Service.values()) {
            Database database = stack.database(service);
            try (Connection connection = database.connect();
                    Statement sql = connection.createStatement()) {
                sql.execute("VACUUM FULL");
            } catch (SQLException e) {
                throw new IllegalStateException(e);
            }
            for (var table : Tables.rows(
                    database, "SELECT relname, pg_total_relation_size(relid) AS size FROM pg_stat_user_tables")) {
                long size = Long.parseLong(table.get("size").toStringUtf8());
                sizes.merge(service + " " + table.get("relname").toStringUtf8(), size, Long::sum);
                sizes.merge(service.toString(), size, Long::sum);
            }
        }
        Path ledger = stack.dir().resolve("fabric/org1/data/ledgersData");
        sizes.put("peer blocks", bytes(ledger.resolve("chains/chains")));
        sizes.put("peer state", bytes(ledger.resolve("stateLeveldb")));
        return sizes;
    }

    private static long bytes(Path directory) throws IOException {
        try (Stream<Path> tree = Files.walk(directory)) {
            return tree.filter(Files::isRegularFile)
                    .mapToLong(file -> file.toFile().length())
                    .sum();
        }
    }
}
