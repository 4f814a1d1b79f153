package io.pqtrust.ca.digest;

import com.google.protobuf.ByteString;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.kit.outbox.Outbox;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.x509.Serial;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The digest batches, and the certificates that wait for one. */
@Component
public final class BatchStore {
    /** A batch's record, and the SHA-256 of each certificate under it. */
    public record Stored(LedgerRecord record, List<ByteString> leaves) {}

    record Waiting(String serial, ByteString leaf) {}

    private final JdbcClient jdbc;
    private final Outbox outbox;

    BatchStore(JdbcClient jdbc, Outbox outbox) {
        this.jdbc = jdbc;
        this.outbox = outbox;
    }

    public Optional<Stored> find(ByteString recordId) {
        return jdbc.sql("SELECT record, leaves FROM digest_batches WHERE record_id = ?")
                .param(recordId.toByteArray())
                .query((row, index) ->
                        new Stored(Records.stored(LedgerRecord.parser(), row.getBytes("record")), leaves(row)))
                .optional();
    }

    public static List<ByteString> leaves(ResultSet row) throws SQLException {
        return Stream.of((byte[][]) row.getArray("leaves").getArray())
                .map(leaf -> leaf == null ? ByteString.EMPTY : ByteString.copyFrom(leaf))
                .toList();
    }

    List<Serial> authoritiesAwaited() {
        return jdbc.sql("""
                SELECT serial FROM issuer_keys k
                WHERE EXISTS (SELECT FROM certificates WHERE digest AND record_id IS NULL AND authority = k.serial)""")
                .query((row, index) -> Serial.parse(row.getString("serial")))
                .list();
    }

    /** The oldest that no other transaction holds. They are this one's until it ends. */
    List<Waiting> claim(Serial authority, int limit) {
        return jdbc.sql("""
                SELECT serial, sha256(der) AS leaf FROM certificates WHERE digest AND record_id IS NULL AND authority = ?
                ORDER BY number LIMIT ? FOR NO KEY UPDATE SKIP LOCKED""")
                .params(authority.toString(), limit)
                .query((row, index) -> new Waiting(row.getString("serial"), ByteString.copyFrom(row.getBytes("leaf"))))
                .list();
    }

    void saveAndAnnounce(LedgerRecord record, List<Waiting> covered) {
        jdbc.sql("""
                WITH batch AS (
                    INSERT INTO digest_batches (record_id, record, serials, leaves) VALUES (:id, :record, :serials, :leaves)
                    ON CONFLICT DO NOTHING
                )
                UPDATE certificates SET record_id = :id WHERE serial = ANY (:serials)""")
                .param("id", outbox.add(record).toByteArray())
                .param("record", record.toByteArray())
                .param("serials", covered.stream().map(Waiting::serial).toArray(String[]::new))
                .param(
                        "leaves",
                        covered.stream()
                                .map(waiting -> waiting.leaf().toByteArray())
                                .toArray(byte[][]::new))
                .update();
    }
}
