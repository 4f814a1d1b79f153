package io.pqtrust.adapter.local;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import io.pqtrust.adapter.ledger.Block;
import io.pqtrust.adapter.ledger.HashedBlock;
import io.pqtrust.adapter.ledger.LedgerException;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.ledger.v1.LocalTransaction;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.crypto.Transcript;
import io.pqtrust.pki.record.Records;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;

/** One channel's blocks and state. Each block holds one transaction and the hash of the block before it. */
final class LocalChain {
    /** A key within one contract, or within one of its private collections, which is written {@code CONTRACT/COLLECTION}. */
    record StateKey(String contract, String name) {}

    /** The first few of a contract's keys, from one up to, but not including, another. */
    record Range(String contract, String from, String to, int limit) {}

    /** The newest block. */
    record Head(long number, ByteString hash) {}

    /** Part of the state, as it is after that block. */
    record Entries(Head head, Map<StateKey, ByteString> entries) {}

    /** One statement sees one snapshot, so the entries are those of the head. */
    private static final String WITH_HEAD = """
            SELECT head.number, head.hash, entry.contract, entry.key, entry.value
            FROM (SELECT number, hash FROM local_blocks WHERE channel = ? ORDER BY number DESC LIMIT 1) head
            LEFT JOIN (%s) entry ON true""";

    /** The limit makes each key an index lookup, even in a plan that was made while the table was small. */
    private static final String GET = WITH_HEAD.formatted("""
            SELECT found.* FROM unnest(?::text[], ?::text[]) wanted (contract, key), LATERAL (
                SELECT contract, key, value FROM local_state
                WHERE channel = ? AND contract = wanted.contract AND key = wanted.key LIMIT 1) found""");

    private static final String SCAN = WITH_HEAD.formatted("""
            SELECT contract, key, value FROM local_state
            WHERE channel = ? AND contract = ? AND key >= ? AND key < ? ORDER BY key LIMIT ?""");

    /** Writers take turns by the lock on block 0. The state changes only if the block is inserted. */
    private static final String APPEND = """
            WITH block AS (
                INSERT INTO local_blocks (channel, number, hash, data)
                SELECT channel, number + 1, ?, ? FROM local_blocks previous
                WHERE channel = ? AND number = ? AND hash = ?
                    AND EXISTS (SELECT FROM local_blocks WHERE channel = previous.channel AND number = 0 FOR UPDATE)
                ON CONFLICT DO NOTHING RETURNING channel
            ), written AS (
                SELECT * FROM block, unnest(?::text[], ?::text[], ?::bytea[]) entry (contract, key, value)
            ), stored AS (
                INSERT INTO local_state (channel, contract, key, value) SELECT * FROM written WHERE value <> ''
                ON CONFLICT (channel, contract, key) DO UPDATE SET value = excluded.value
            ), deleted AS (
                DELETE FROM local_state WHERE ctid = ANY (ARRAY(
                    SELECT (SELECT ctid FROM local_state
                            WHERE channel = written.channel AND contract = written.contract AND key = written.key)
                    FROM written WHERE value = ''))
            )
            SELECT count(*) FROM block""";

    private final String channel;
    private final JdbcClient jdbc;

    LocalChain(String channel, JdbcClient jdbc) {
        this.channel = channel;
        this.jdbc = jdbc;
        jdbc.sql("INSERT INTO local_blocks (channel, number, hash, data) VALUES (?, 0, ?, '') ON CONFLICT DO NOTHING")
                .params(channel, hash(0, new byte[0], new byte[0]))
                .update();
    }

    /** Absent keys are left out. */
    Entries get(List<StateKey> keys) {
        return entries(GET, channel, contracts(keys), names(keys), channel);
    }

    Entries scan(Range range) {
        return entries(SCAN, channel, channel, range.contract(), range.from(), range.to(), range.limit());
    }

    long newest() {
        return jdbc.sql("SELECT max(number) FROM local_blocks WHERE channel = ?")
                .param(channel)
                .query(Long.class)
                .single();
    }

    /**
     * Commits a block and its writes in one statement, unless the head has moved. As on Fabric, an empty value is a
     * deletion.
     *
     * @return the new head and the writes, whose values no longer share their bytes with the transaction
     */
    Optional<Entries> append(Head head, LocalTransaction transaction, Map<StateKey, ByteString> writes) {
        byte[] previous = head.hash().toByteArray();
        byte[] data = transaction.toByteArray();
        byte[] hash = hash(head.number() + 1, previous, data);
        List<StateKey> keys = new ArrayList<>();
        List<byte[]> values = new ArrayList<>();
        Map<StateKey, ByteString> written = new HashMap<>();
        writes.forEach((key, value) -> {
            keys.add(key);
            values.add(value.toByteArray());
            written.put(key, UnsafeByteOperations.unsafeWrap(values.getLast()));
        });
        long blocks = jdbc.sql(APPEND)
                .params(hash, data, channel, head.number(), previous)
                .params(contracts(keys), names(keys), values.toArray(byte[][]::new))
                .query(Long.class)
                .single();
        return blocks == 0
                ? Optional.empty()
                : Optional.of(new Entries(new Head(head.number() + 1, ByteString.copyFrom(hash)), written));
    }

    /** Reads a block, and checks it against the hash chain. */
    Optional<Block> block(long number) {
        return hashed(number).map(hashed -> {
            if (!hashed.intact()) {
                throw new LedgerException(
                        LedgerException.Stage.BLOCKS,
                        "block " + number + " of the local ledger does not match its hash",
                        null);
            }
            return hashed.block();
        });
    }

    /** A block that does not match its hash is given without its transaction. */
    Optional<HashedBlock> hashed(long number) {
        return jdbc.sql("""
                        SELECT block.hash, block.data, coalesce(previous.hash, '') AS previous FROM local_blocks block
                        LEFT JOIN local_blocks previous ON previous.channel = block.channel AND previous.number = block.number - 1
                        WHERE block.channel = ? AND block.number = ?""")
                .params(channel, number)
                .query((row, index) -> {
                    byte[] data = row.getBytes("data");
                    byte[] hash = row.getBytes("hash");
                    byte[] previous = row.getBytes("previous");
                    boolean intact = Arrays.equals(hash, hash(number, previous, data));
                    List<Block.Transaction> transactions = number == 0 || !intact
                            ? List.of()
                            : List.of(transaction(Records.stored(LocalTransaction.parser(), data)));
                    return new HashedBlock(
                            new Block(number, transactions),
                            ByteString.copyFrom(hash),
                            ByteString.copyFrom(previous),
                            intact);
                })
                .optional();
    }

    private Entries entries(String query, Object... parameters) {
        return jdbc.sql(query).params(parameters).query(rows -> {
            if (!rows.next()) {
                throw new LedgerException(
                        LedgerException.Stage.EVALUATE, "the local ledger has lost every block of " + channel, null);
            }
            var head = new Head(rows.getLong("number"), ByteString.copyFrom(rows.getBytes("hash")));
            Map<StateKey, ByteString> entries = new HashMap<>();
            do {
                byte[] value = rows.getBytes("value");
                if (value != null) {
                    entries.put(
                            new StateKey(rows.getString("contract"), rows.getString("key")),
                            UnsafeByteOperations.unsafeWrap(value));
                }
            } while (rows.next());
            return new Entries(head, entries);
        });
    }

    private static String[] contracts(List<StateKey> keys) {
        return keys.stream().map(StateKey::contract).toArray(String[]::new);
    }

    private static String[] names(List<StateKey> keys) {
        return keys.stream().map(StateKey::name).toArray(String[]::new);
    }

    static Block.Transaction transaction(LocalTransaction stored) {
        return new Block.Transaction(
                stored.getId(),
                Timestamps.toInstant(stored.getTime()),
                stored.getCaller(),
                stored.getContract(),
                stored.getFunction(),
                stored.getArgumentsList(),
                stored.getEvent());
    }

    private byte[] hash(long number, byte[] previous, byte[] data) {
        return Transcript.of("local block")
                .add(1)
                .add(channel)
                .add(number)
                .add(previous)
                .add(Sha256.of(data))
                .hash();
    }
}
