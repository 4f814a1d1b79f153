package io.pqtrust.ca.inventory;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.protobuf.ByteString;
import com.google.protobuf.Timestamp;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.ca.v1.*;
import io.pqtrust.api.ca.v1.BatchRow;
import io.pqtrust.api.ca.v1.CertificateRow;
import io.pqtrust.api.ca.v1.InventoryKind;
import io.pqtrust.api.ca.v1.InventoryRow;
import io.pqtrust.api.ca.v1.ListInventoryResponse;
import io.pqtrust.api.ca.v1.StatusRow;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.api.v1.AnchorState;
import io.pqtrust.api.v1.ChannelAnchor;
import io.pqtrust.ca.digest.BatchStore;
import io.pqtrust.ca.profile.ProfileRules;
import io.pqtrust.ca.store.IssuerKeyStore;
import io.pqtrust.kit.Sql;
import io.pqtrust.kit.serving.Page;
import io.pqtrust.pki.record.Purpose;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.stream.Stream;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Reads rows without parsing them, so that one which was tampered with reaches the auditor and stops nothing. */
@Component
final class Inventory {
    private static final int PAGE_BYTES = 2_000_000;

    /** One statement reads a row, the outbox and the anchor, so a record is never seen between the last two. */
    private static final String PAGE = """
            WITH next AS (SELECT * FROM (ROWS) source WHERE key >= :from ORDER BY key LIMIT :fetch),
            sized AS (SELECT *, sum(size) OVER (ORDER BY key) - size AS before, lead(key) OVER (ORDER BY key) AS following FROM next)
            SELECT sized.*, a.tx_id, a.block, a.reason AS rejection,
                EXISTS (SELECT FROM kit.outbox o WHERE o.record_id = sized.record_id AND o.channel = :channel) AS queued
            FROM sized LEFT JOIN kit.anchors a ON a.record_id = sized.record_id AND a.channel = :channel
            WHERE before < :bytes ORDER BY key LIMIT :limit""";

    private static final String CERTIFICATES = """
            SELECT c.number AS key, length(c.der) + coalesce(length(i.der), 0) AS size, c.record_id, c.serial, c.ref, c.issuer_ref,
                c.identity_ref, c.der, i.der AS identity_der, c.authority, c.digest, c.not_after
            FROM certificates c LEFT JOIN certificates i ON i.serial = split_part(c.identity_ref, '/', 1)""";

    private static final String STATUSES = """
            SELECT s.position AS key, s.*, c.der, i.der AS identity_der,
                   length(s.payload) + length(s.signature) + coalesce(length(c.der) + length(i.der), 0) AS size,
                   (SELECT p.payload FROM statuses p WHERE p.certificate = s.certificate AND p.sequence < s.sequence
                    ORDER BY p.sequence DESC LIMIT 1) AS previous_payload
            FROM statuses s
            LEFT JOIN certificates c ON c.serial = split_part(s.certificate, '/', 1) AND c.issuer_ref = c.identity_ref
            LEFT JOIN certificates i ON i.serial = split_part(c.identity_ref, '/', 1)""";

    private record Source(String query, RowMapper<InventoryRow.Builder> reader) {}

    private final JdbcClient jdbc;
    private final IssuerKeyStore keys;

    Inventory(JdbcClient jdbc, IssuerKeyStore keys) {
        this.jdbc = jdbc;
        this.keys = keys;
    }

    ListInventoryResponse.Builder page(InventoryKind kind, String channel, Page page) {
        Source source = source(kind);
        var answer = ListInventoryResponse.newBuilder();
        jdbc.sql(PAGE.replace("ROWS", source.query()))
                // Not from 0, or a row that was given a negative number would hide.
                .param("from", page.after().orElse(Long.MIN_VALUE))
                .param("fetch", page.fetch())
                .param("limit", page.limit())
                .param("bytes", PAGE_BYTES)
                .param("channel", channel)
                .param("keys", keys.serials())
                .query(row -> {
                    answer.addRows(requireNonNull(source.reader().mapRow(row, 0))
                            .setRecordId(bytes(row, "record_id"))
                            .setAnchor(anchor(row).setChannel(channel)));
                    long following = row.getLong("following");
                    if (row.wasNull()) {
                        answer.clearNextCursor();
                    } else {
                        answer.setNextCursor(Page.cursor(following));
                    }
                });
        if (page.after().isEmpty()) {
            answer.setTotal(jdbc.sql("SELECT count(*) FROM (" + source.query() + ") source")
                    .param("keys", keys.serials())
                    .query(Long.class)
                    .single());
        }
        if (kind == InventoryKind.INVENTORY_KIND_ISSUERS) {
            answer.addAllOutsideRecords(jdbc.sql("SELECT record FROM outside_certificates")
                    .query((row, index) -> bytes(row, "record"))
                    .list());
        }
        return answer;
    }

    private static Source source(InventoryKind kind) {
        return switch (kind) {
            case INVENTORY_KIND_CERTIFICATES -> new Source(CERTIFICATES, (row, index) -> certificate(row));
            case INVENTORY_KIND_ISSUERS ->
                new Source(
                        CERTIFICATES + " WHERE c.profile = '" + ProfileRules.AUTHORITY + "' OR c.serial = ANY (:keys)",
                        (row, index) -> certificate(row));
            case INVENTORY_KIND_STATUSES -> new Source(STATUSES, (row, index) -> status(row));
            case INVENTORY_KIND_BATCHES ->
                new Source(
                        "SELECT number AS key, 80 * cardinality(leaves) AS size, record_id, serials, leaves FROM digest_batches",
                        (row, index) -> batch(row));
            case INVENTORY_KIND_UNSPECIFIED, UNRECOGNIZED ->
                throw new ProblemException(
                        ProblemCode.INVALID_REQUEST, "the kind must be certificates, issuers, statuses or batches");
        };
    }

    private static InventoryRow.Builder certificate(ResultSet row) throws SQLException {
        return InventoryRow.newBuilder()
                .setCertificate(CertificateRow.newBuilder()
                        .setSerial(row.getString("serial"))
                        .setRef(row.getString("ref"))
                        .setIssuerRef(row.getString("issuer_ref"))
                        .setIdentityRef(requireNonNullElse(row.getString("identity_ref"), ""))
                        .setDer(bytes(row, "der"))
                        .setIdentityDer(bytes(row, "identity_der"))
                        .setAuthority(row.getString("authority"))
                        .setDigest(row.getBoolean("digest"))
                        .setNotAfter(time(row, "not_after")));
    }

    private static InventoryRow.Builder status(ResultSet row) throws SQLException {
        return InventoryRow.newBuilder()
                .setStatus(StatusRow.newBuilder()
                        .setSigned(Signed.newBuilder()
                                .setVersion(Purpose.VERSION)
                                .setPayload(bytes(row, "payload"))
                                .setSignature(bytes(row, "signature")))
                        .setRef(row.getString("certificate"))
                        .setSequence(row.getLong("sequence"))
                        .setAuthority(row.getString("authority"))
                        .setNumber(row.getLong("number"))
                        .setSerial(row.getString("serial"))
                        .setState(row.getString("state"))
                        .setReason(row.getInt("reason"))
                        .setTime(time(row, "time"))
                        .setPreviousPayload(bytes(row, "previous_payload"))
                        .addAllDelegation(Stream.of(bytes(row, "der"), bytes(row, "identity_der"))
                                .filter(der -> !der.isEmpty())
                                .toList()));
    }

    private static InventoryRow.Builder batch(ResultSet row) throws SQLException {
        return InventoryRow.newBuilder()
                .setBatch(BatchRow.newBuilder()
                        .addAllSerials(
                                Stream.of((String[]) row.getArray("serials").getArray())
                                        .map(String::valueOf)
                                        .toList())
                        .addAllLeaves(BatchStore.leaves(row)));
    }

    private static ChannelAnchor.Builder anchor(ResultSet row) throws SQLException {
        var anchor = ChannelAnchor.newBuilder();
        if (row.getString("tx_id") != null) {
            return anchor.setState(AnchorState.ANCHOR_STATE_ANCHORED)
                    .setTxId(row.getString("tx_id"))
                    .setBlock(row.getLong("block"));
        }
        if (row.getString("rejection") != null) {
            return anchor.setState(AnchorState.ANCHOR_STATE_REJECTED).setReason(row.getString("rejection"));
        }
        return row.getBoolean("queued") ? anchor.setState(AnchorState.ANCHOR_STATE_PENDING) : anchor;
    }

    /** PostgreSQL has times, such as infinity, that no answer can hold. */
    private static Timestamp time(ResultSet row, String column) throws SQLException {
        Instant time = Sql.instant(row, column);
        return Timestamps.of(
                time.isBefore(Instant.EPOCH) || time.isAfter(Instant.parse("9999-12-31T23:59:59Z"))
                        ? Instant.EPOCH
                        : time);
    }

    private static ByteString bytes(ResultSet row, String column) throws SQLException {
        byte[] bytes = row.getBytes(column);
        return bytes == null ? ByteString.EMPTY : ByteString.copyFrom(bytes);
    }
}
