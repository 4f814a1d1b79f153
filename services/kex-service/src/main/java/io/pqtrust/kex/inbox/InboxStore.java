package io.pqtrust.kex.inbox;

import com.google.protobuf.ByteString;
import io.pqtrust.api.kex.v1.Exchange;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.kex.directory.Directory;
import io.pqtrust.kit.Sql;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.database.BatchLoader;
import io.pqtrust.kit.database.BulkStatement;
import io.pqtrust.kit.database.GroupCommit;
import io.pqtrust.kit.database.Wakeups;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.chain.Device;
import io.pqtrust.pki.chain.Person;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.envelope.KeyConfirmation;
import io.pqtrust.pki.envelope.PrekeyId;
import io.pqtrust.pki.envelope.SignedPrekeys;
import io.pqtrust.pki.record.Records;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * The recipients of each envelope, and their confirmations. An inbox belongs to a device, whichever of its certificates
 * was addressed.
 *
 * <p>A row is found by its envelope, and its recipient compared with {@code IS NOT DISTINCT FROM}, which no index serves.
 * With {@code =}, a plan that was made while the table was small may read the recipient's whole inbox instead.
 */
@Component
final class InboxStore {
    private static final BulkStatement DELIVER = new BulkStatement("""
            INSERT INTO inboxes (envelope, recipient, position, serial, subject, device, prekey)
            SELECT * FROM unnest(?::text[], ?::text[], ?::bigint[], ?::text[], ?::text[], ?::uuid[], ?::bytea[])
            ON CONFLICT DO NOTHING""");

    private static final BulkStatement LOSE = new BulkStatement("""
            UPDATE inboxes SET prekey_lost = true FROM unnest(?::text[], ?::bigint[], ?::bytea[]) AS loss (device, position, kept)
            WHERE recipient = loss.device AND inboxes.position < loss.position AND confirmation IS NULL
                AND position(prekey IN kept) = 0""");

    /**
     * Once a device's confirmation is anchored, no other replaces it. The array keeps any plan for the join from reading
     * the whole table.
     */
    private static final BulkStatement CONFIRM = new BulkStatement("""
            WITH given (envelope, recipient, record_id, signed) AS (
                SELECT * FROM unnest(?::text[], ?::text[], ?::bytea[], ?::bytea[]))
            UPDATE inboxes SET confirmation_id = given.record_id, confirmation = given.signed FROM given
            WHERE inboxes.envelope = ANY (ARRAY (SELECT envelope FROM given)) AND confirmation IS NULL
                AND inboxes.envelope = given.envelope AND inboxes.recipient IS NOT DISTINCT FROM given.recipient""");

    private static final String DELIVERED = """
            SELECT envelope, position, serial, confirmation_id, prekey_lost, summary, record_id
            FROM inboxes, LATERAL (SELECT summary, record_id, expires_at FROM envelopes WHERE id = envelope LIMIT 1) sent
            """;

    /** An envelope's place in one device's inbox. */
    record Address(EnvelopeId envelope, Device recipient) {}

    /**
     * An envelope in an inbox, at its position on the ledger.
     *
     * @param serial of the identity that it was addressed to
     * @param confirmationId the record id of the device's confirmation, which may not be anchored
     */
    record Delivered(
            EnvelopeId id,
            long position,
            String serial,
            Exchange summary,
            ByteString recordId,
            Optional<ByteString> confirmationId,
            boolean prekeyLost) {}

    /**
     * One device that an envelope is for.
     *
     * @param confirmation present once it is anchored
     * @param acknowledged true from when the confirmation is sent
     */
    record Slot(
            Device device,
            String serial,
            String subject,
            Optional<Signed> confirmation,
            boolean acknowledged,
            boolean prekeyLost) {}

    /** An anchored envelope, for the holder of one identity. */
    record Arrival(EnvelopeId envelope, Chain recipient, long position, Optional<PrekeyId> prekey) {}

    /** A device's statement, at this position on the ledger, that it has lost its earlier prekeys but these. */
    record Loss(Device device, long position, ByteString kept) {}

    record Confirmed(ByteString recordId, KeyConfirmation confirmation) {}

    private final JdbcClient jdbc;
    private final JdbcTemplate bulk;
    private final GroupCommit commits;
    private final Wakeups wakeups;
    private final Clock clock;
    private final BatchLoader<Address, Delivered> shared = new BatchLoader<>(this::findAll);

    InboxStore(JdbcClient jdbc, JdbcTemplate bulk, GroupCommit commits, Wakeups wakeups, Clock clock) {
        this.jdbc = jdbc;
        this.bulk = bulk;
        this.commits = commits;
        this.wakeups = wakeups;
        this.clock = clock;
    }

    /** Delivers envelopes, and wakes the calls that wait for them on any replica. */
    void deliver(List<Arrival> arrivals) {
        DELIVER.run(bulk, arrivals, arrival -> new @Nullable Object[] {
            arrival.envelope().toString(),
            Device.of(arrival.recipient()).toString(),
            arrival.position(),
            arrival.recipient().certificate().serial().toString(),
            arrival.recipient().certificate().subject().toString(),
            Device.of(arrival.recipient()).id().map(UUID::toString).orElse(null),
            arrival.prekey()
                    .map(id -> id.bytes().substring(0, SignedPrekeys.KEPT_ID_BYTES))
                    .orElse(null)
        });
        wakeups.wake(arrivals.stream()
                .map(arrival ->
                        Directory.wakeupKey(Person.of(arrival.recipient()).userId()))
                .collect(Collectors.toSet()));
    }

    void markLost(List<Loss> losses) {
        LOSE.run(bulk, losses, loss -> new Object[] {loss.device().toString(), loss.position(), loss.kept()});
    }

    /** Returns what {@code look} finds, now or after an envelope has arrived for this user. */
    <T> Optional<T> await(Person recipient, Duration wait, Supplier<Optional<T>> look, CallContext call) {
        return wakeups.await(Directory.wakeupKey(recipient.userId()), wait, call, look);
    }

    Optional<Delivered> find(Address address) {
        return shared.load(address);
    }

    List<Delivered> after(Device recipient, OptionalLong position, int limit, boolean onlyWaiting) {
        return jdbc.sql(DELIVERED + """
                        WHERE recipient = ? AND position > ? AND expires_at > ?
                            AND (confirmation_id IS NULL AND NOT prekey_lost OR NOT ?)
                        ORDER BY position LIMIT ?""")
                .params(recipient.toString(), position.orElse(0), Sql.time(clock.instant()), onlyWaiting, limit)
                .query((row, index) -> delivered(row))
                .list();
    }

    /** By the envelope's id. One that is not anchored has none. */
    Map<String, List<Slot>> slots(List<String> ids) {
        Map<String, List<Slot>> found = new HashMap<>();
        jdbc.sql("""
                        SELECT found.* FROM unnest((SELECT ?::text[])) AS asked, LATERAL (
                            SELECT * FROM inboxes WHERE envelope = asked OFFSET 0) found
                        ORDER BY subject, device NULLS FIRST, serial""").param(ids.toArray(String[]::new)).query(row -> {
            found.computeIfAbsent(row.getString("envelope"), _ -> new ArrayList<>())
                    .add(slot(row));
        });
        return found;
    }

    /** Notes a confirmation that is on its way to the ledger. */
    void acknowledge(Address address, ByteString confirmationId, CallContext call) {
        commits.add(
                call,
                CONFIRM,
                address.envelope().toString(),
                address.recipient().toString(),
                confirmationId.toByteArray(),
                null);
    }

    void confirm(Map<Address, Confirmed> anchored) {
        CONFIRM.run(bulk, anchored.entrySet(), entry -> new Object[] {
            entry.getKey().envelope().toString(),
            entry.getKey().recipient().toString(),
            entry.getValue().recordId().toByteArray(),
            entry.getValue().confirmation().signed().toByteArray()
        });
    }

    private Map<Address, Delivered> findAll(Set<Address> addresses) {
        List<Address> asked = List.copyOf(addresses);
        Map<Address, Delivered> found = new HashMap<>();
        jdbc.sql("""
                        SELECT number, found.* FROM unnest((SELECT ?::text[]), (SELECT ?::text[])) WITH ORDINALITY AS asked (id, device, number),
                        LATERAL (""" + DELIVERED
                        + "WHERE envelope = asked.id AND recipient IS NOT DISTINCT FROM asked.device LIMIT 1) found")
                .param(asked.stream()
                        .map(address -> address.envelope().toString())
                        .toArray(String[]::new))
                .param(asked.stream()
                        .map(address -> address.recipient().toString())
                        .toArray(String[]::new))
                .query(row -> {
                    found.put(asked.get(row.getInt("number") - 1), delivered(row));
                });
        return found;
    }

    private static Delivered delivered(ResultSet row) throws SQLException {
        return new Delivered(
                EnvelopeId.parse(row.getString("envelope")),
                row.getLong("position"),
                row.getString("serial"),
                EnvelopeStore.summary(row.getBytes("summary")),
                ByteString.copyFrom(row.getBytes("record_id")),
                Optional.ofNullable(row.getBytes("confirmation_id")).map(ByteString::copyFrom),
                row.getBoolean("prekey_lost"));
    }

    private static Slot slot(ResultSet row) throws SQLException {
        String recipient = row.getString("recipient");
        Optional<UUID> device = Optional.ofNullable(row.getObject("device", UUID.class));
        return new Slot(
                new Device(
                        Person.parse(device.isEmpty() ? recipient : recipient.substring(0, recipient.lastIndexOf('/'))),
                        device),
                row.getString("serial"),
                row.getString("subject"),
                Optional.ofNullable(row.getBytes("confirmation"))
                        .map(signed -> Records.stored(Signed.parser(), signed)),
                row.getBytes("confirmation_id") != null,
                row.getBoolean("prekey_lost"));
    }
}
