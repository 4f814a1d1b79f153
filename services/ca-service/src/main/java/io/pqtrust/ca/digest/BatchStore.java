package io.pqtrust.ca.digest;

import com.google.protobuf.ByteString;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.ca.store.CertificateStore;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.database.Wakeups;
import io.pqtrust.kit.outbox.Outbox;
import io.pqtrust.pki.record.Records;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The digest batches. */
@Component
public final class BatchStore {
    /** The key of {@link Wakeups} that each new batch wakes. */
    public static final String WAKE_KEY = "digest batch";

    /** A batch's record, and the SHA-256 of each certificate under it. */
    public record Stored(LedgerRecord record, List<ByteString> leaves) {}

    private final JdbcClient jdbc;
    private final Outbox outbox;
    private final CertificateStore certificates;
    private final Wakeups wakeups;

    BatchStore(JdbcClient jdbc, Outbox outbox, CertificateStore certificates, Wakeups wakeups) {
        this.jdbc = jdbc;
        this.outbox = outbox;
        this.certificates = certificates;
        this.wakeups = wakeups;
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

    void saveAndAnnounce(LedgerRecord record, List<CertificateStore.Unbatched> covered) {
        ByteString id = outbox.add(record, CallContext.internal());
        String[] serials =
                covered.stream().map(CertificateStore.Unbatched::serial).toArray(String[]::new);
        jdbc.sql(
                        "INSERT INTO digest_batches (record_id, record, serials, leaves) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING")
                .params(
                        id.toByteArray(),
                        record.toByteArray(),
                        serials,
                        covered.stream().map(each -> each.leaf().toByteArray()).toArray(byte[][]::new))
                .update();
        certificates.noteBatch(serials, id);
        wakeups.wake(List.of(WAKE_KEY));
    }
}
