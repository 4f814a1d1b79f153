package io.pqtrust.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.api.event.v1.RecordEvent;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.client.Service;
import io.pqtrust.devstack.postgres.Database;
import io.pqtrust.pki.record.Records;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** All that the three databases hold and the services have announced, apart from the audit logs and what heartbeats move. */
record Snapshot(List<Item> items) {
    /** They count heartbeats among all else. The world state and the placements show whatever else a block changed. */
    private static final Set<String> MOVED_BY_HEARTBEATS = Set.of(
            "public.heartbeats",
            "public.newest_records",
            "public.reader_checkpoints",
            "public.local_blocks",
            "public.block_positions",
            "public.replay_checkpoints",
            "public.lanes",
            "kit.outbox_answered",
            "kit.cursors");

    /** A refusal is meant to be entered here. The log's head goes to the ledger by itself, as a heartbeat does. */
    private static final Set<String> AUDIT = Set.of("kit.audit_queue", "kit.audit_log", "public.audit_head");

    private static final String STALE_CRLS =
            "SELECT authority FROM crls JOIN issuer_keys ON serial = authority WHERE der IS NULL OR crls.status_count < issuer_keys.status_count";

    record Item(String place, String digest, String recordId, Instant expiry) {}

    static void assertUnchangedBy(Stack stack, Runnable calls) {
        assertThat(changesBy(stack, calls)).as("what changed").isEmpty();
    }

    /** The tables and topics in which the calls added, altered or removed something. */
    static Set<String> changesBy(Stack stack, Runnable calls) {
        Snapshot before = of(stack);
        calls.run();
        Snapshot after = of(stack);
        Instant now = Instant.now();
        return Stream.concat(before.missingFrom(after), after.missingFrom(before))
                // The services clear expired challenges and tokens away whenever they like.
                .filter(item -> item.expiry().isAfter(now))
                .map(Item::place)
                .collect(Collectors.toSet());
    }

    private Stream<Item> missingFrom(Snapshot other) {
        Set<Item> others = Set.copyOf(other.items);
        return items.stream().filter(item -> !others.contains(item));
    }

    private static Snapshot of(Stack stack) {
        stack.awaitSettled();
        // A CRL follows an earlier test's revocation a moment later.
        Timeouts.await("current CRLs")
                .until(() -> Tables.rows(stack.database(Service.CA), STALE_CRLS).isEmpty());
        List<Item> items = new ArrayList<>();
        for (Service service : Service.values()) {
            items.addAll(rows(service, stack.database(service)));
        }
        // Read after the tables, so that every heartbeat in them is known for one.
        Set<String> heartbeats = new HashSet<>();
        for (ConsumerRecord<byte[], byte[]> sent : new Kafka(stack).everythingIn(Kafka.RECORDS)) {
            LedgerRecord record =
                    Records.stored(RecordEvent.parser(), sent.value()).getRecord();
            String id = Records.hex(Records.id(record));
            items.add(new Item(Kafka.RECORDS, "", id, Instant.MAX));
            if (record.hasHeartbeat() || record.hasAuditHead()) {
                heartbeats.add(id);
            }
        }
        items.removeIf(item -> heartbeats.contains(item.recordId()));
        return new Snapshot(items);
    }

    private static List<Item> rows(Service service, Database database) {
        String query = Tables.names(database).stream()
                .filter(table -> !MOVED_BY_HEARTBEATS.contains(table) && !AUDIT.contains(table))
                .map(table -> query(service, table))
                .collect(Collectors.joining(" UNION ALL "));
        return Tables.rows(database, query).stream()
                .map(row -> new Item(
                        row.get("place").toStringUtf8(),
                        row.get("digest").toStringUtf8(),
                        row.get("record").toStringUtf8(),
                        Instant.ofEpochSecond(Long.parseLong(row.get("expiry").toStringUtf8()))))
                .toList();
    }

    private static String query(Service service, String table) {
        // The CA sets a certificate's flag "indexed" in the background, so the digest leaves it out.
        // A deposit's token expires with the user token that it extends.
        String rows = table.equals("public.deposit_tokens")
                ? "(SELECT d.*, expires_at FROM deposit_tokens d JOIN user_tokens USING (hash))"
                : table;
        return """
                SELECT '%s %s' AS place,
                       md5((j - 'heartbeat_at' - 'heartbeat_count' - 'seen_at' - 'indexed')::text) AS digest,
                       coalesce(substr(j->>'record_id', 3), '') AS record,
                       coalesce(extract(epoch FROM (j->>'expires_at')::timestamptz)::bigint, 9999999999) AS expiry
                FROM (SELECT to_jsonb(t) AS j FROM %s t) AS rows
                WHERE j->>'series' IS NULL AND coalesce(j->>'key', '') !~ '^(heartbeat|audit)/'
                    AND (j->>'revision' IS NULL OR j->>'subject' NOT IN ('heartbeats', 'user_tokens'))""".formatted(service, table, rows);
    }
}
