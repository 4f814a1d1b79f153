package io.pqtrust.adapter.local;

import com.google.protobuf.ByteString;
import io.pqtrust.adapter.ledger.Block;
import io.pqtrust.adapter.ledger.HashedBlock;
import io.pqtrust.adapter.ledger.LedgerException;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.ledger.v1.LocalTransaction;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.crypto.Transcript;
import io.pqtrust.pki.record.Records;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.springframework.jdbc.core.simple.JdbcClient;

/** One channel's blocks and state. Each block holds one transaction and the hash of the block before it. */
final class LocalChain {
    /** A key within one contract, or within one of its private collections, which is written {@code CONTRACT/COLLECTION}. */
    record Key(String contract, String name) {}

    private final String channel;
    private final JdbcClient jdbc;

    LocalChain(String channel, JdbcClient jdbc) {
        this.channel = channel;
        this.jdbc = jdbc;
        jdbc.sql("INSERT INTO local_blocks (channel, number, hash, data) VALUES (?, 0, ?, '') ON CONFLICT DO NOTHING")
                .params(channel, hash(0, new byte[0], new byte[0]))
                .update();
    }

    String channel() {
        return channel;
    }

    Optional<ByteString> get(Key key) {
        return jdbc.sql("SELECT value FROM local_state WHERE channel = ? AND contract = ? AND key = ?")
                .params(channel, key.contract(), key.name())
                .query((row, index) -> ByteString.copyFrom(row.getBytes("value")))
                .optional();
    }

    SortedMap<String, ByteString> range(String contract, String from, String to, int limit) {
        SortedMap<String, ByteString> entries = new TreeMap<>();
        jdbc.sql(
                        "SELECT key, value FROM local_state WHERE channel = ? AND contract = ? AND key >= ? AND key < ? ORDER BY key LIMIT ?")
                .params(channel, contract, from, to, limit)
                .query(row -> {
                    entries.put(row.getString("key"), ByteString.copyFrom(row.getBytes("value")));
                });
        return entries;
    }

    long newest() {
        return jdbc.sql("SELECT max(number) FROM local_blocks WHERE channel = ?")
                .param(channel)
                .query(Long.class)
                .single();
    }

    /** Blocks every other writer, on any replica, until the transaction ends. */
    void lock() {
        jdbc.sql("SELECT FROM local_blocks WHERE channel = ? AND number = 0 FOR UPDATE")
                .param(channel)
                .query()
                .listOfRows();
    }

    /** As on Fabric, an empty value is a deletion. */
    void append(LocalTransaction transaction, Map<Key, ByteString> writes) {
        long newest = newest();
        byte[] previous = jdbc.sql("SELECT hash FROM local_blocks WHERE channel = ? AND number = ?")
                .params(channel, newest)
                .query(byte[].class)
                .single();
        byte[] data = transaction.toByteArray();
        jdbc.sql("INSERT INTO local_blocks (channel, number, hash, data) VALUES (?, ?, ?, ?)")
                .params(channel, newest + 1, hash(newest + 1, previous, data), data)
                .update();
        writes.forEach(this::write);
    }

    private void write(Key key, ByteString value) {
        if (value.isEmpty()) {
            jdbc.sql("DELETE FROM local_state WHERE channel = ? AND contract = ? AND key = ?")
                    .params(channel, key.contract(), key.name())
                    .update();
        } else {
            jdbc.sql("""
                    INSERT INTO local_state (channel, contract, key, value) VALUES (?, ?, ?, ?)
                    ON CONFLICT (channel, contract, key) DO UPDATE SET value = excluded.value""")
                    .params(channel, key.contract(), key.name(), value.toByteArray())
                    .update();
        }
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

    private static Block.Transaction transaction(LocalTransaction stored) {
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
