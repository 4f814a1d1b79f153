package io.pqtrust.kex.prekey;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.protobuf.ByteString;
import io.pqtrust.api.record.v1.EnvelopeEntry;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.api.v1.AnchorState;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.kit.Sql;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.database.BulkStatement;
import io.pqtrust.kit.database.GroupCommit;
import io.pqtrust.kit.outbox.Anchors;
import io.pqtrust.pki.chain.PrekeyRegistry.Published;
import io.pqtrust.pki.envelope.PrekeyId;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.envelope.SignedPrekeys;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Records;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The prekeys on the ledger, and which of them are spent. Only committed records change this. */
@Component
public final class PrekeyStore {
    private static final long CACHE_BYTES = 4 * 1024 * 1024;

    private static final BulkStatement ADD_BATCH = new BulkStatement(
            "INSERT INTO prekey_batches (record_id, signed) SELECT * FROM unnest(?::bytea[], ?::bytea[])");

    private static final BulkStatement WITHDRAW =
            new BulkStatement("UPDATE prekeys SET available = false WHERE holder = ANY (?::text[]) AND available");

    private static final BulkStatement SPEND =
            new BulkStatement("UPDATE prekeys SET available = false WHERE id = ANY (?::bytea[])");

    private static final BulkStatement ADD_PREKEY = new BulkStatement("""
            INSERT INTO prekeys (id, holder, batch, ciphertext_bytes, expires_at, available)
            SELECT * FROM unnest(?::bytea[], ?::text[], ?::bytea[], ?::integer[], ?::timestamptz[], ?::boolean[])""");

    private static final BulkStatement RESTOCK = new BulkStatement("""
            WITH stocked AS (
                INSERT INTO prekey_stocks (holder, share) SELECT * FROM unnest(?::text[], ?::integer[])
                ON CONFLICT (holder) DO UPDATE SET share = excluded.share RETURNING holder)
            DELETE FROM prekey_spending WHERE holder = ANY (ARRAY (SELECT holder FROM stocked))""");

    private static final BulkStatement SET_SPENDING = new BulkStatement("""
            INSERT INTO prekey_spending (holder, sender, spent, ids)
            SELECT * FROM unnest(?::text[], ?::text[], ?::integer[], ?::bytea[])
            ON CONFLICT (holder, sender) DO UPDATE SET spent = excluded.spent, ids = prekey_spending.ids || excluded.ids""");

    /** A statement may change a row only once, so of one holder's batches it takes the last. */
    private static final BulkStatement SUBMITTED = new BulkStatement("""
            INSERT INTO prekey_submissions (holder, record_id)
            SELECT DISTINCT ON (holder) holder, record_id
            FROM unnest(?::text[], ?::bytea[]) WITH ORDINALITY AS batch (holder, record_id, number)
            ORDER BY holder, number DESC
            ON CONFLICT (holder) DO UPDATE SET record_id = excluded.record_id""");

    private final FallbackPrekeyStore fallbacks;
    private final JdbcClient jdbc;
    private final JdbcTemplate bulk;
    private final GroupCommit commits;
    private final Anchors anchors;

    /** By record id, which is a hash of the batch. */
    private final Cache<ByteString, Signed> batches = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumWeight(CACHE_BYTES)
            .<ByteString, Signed>weigher((_, batch) -> batch.getSerializedSize())
            .build();

    PrekeyStore(
            FallbackPrekeyStore fallbacks, JdbcClient jdbc, JdbcTemplate bulk, GroupCommit commits, Anchors anchors) {
        this.fallbacks = fallbacks;
        this.jdbc = jdbc;
        this.bulk = bulk;
        this.commits = commits;
        this.anchors = anchors;
    }

    /** Reads all that the rules ask about these records. */
    public PrekeyChanges changes(Collection<SignedPrekeys> published, Collection<SealedEnvelope> envelopes) {
        var changes = PrekeyChanges.none();
        Set<PrekeyId> ids = new HashSet<>();
        Set<String> holders = new HashSet<>();
        published.forEach(batch -> ids.addAll(batch.ids()));
        for (SealedEnvelope envelope : envelopes) {
            for (EnvelopeEntry entry : envelope.content().getEntriesList()) {
                if (entry.getPrekeyId().size() == Sha256.BYTES) {
                    ids.add(new PrekeyId(entry.getPrekeyId()));
                    holders.add(CertificateRef.of(entry.getRecipient()).toString());
                }
            }
        }
        changes.batchIds.addAll(held(
                published.stream().map(batch -> Records.id(batch.toRecord())).collect(Collectors.toSet())));
        changes.prekeys.putAll(published(ids));
        if (!holders.isEmpty()) {
            jdbc.sql("""
                            SELECT holder, NULL AS sender, share AS count FROM prekey_stocks WHERE holder = ANY (:holders)
                            UNION ALL SELECT holder, sender, spent FROM prekey_spending WHERE holder = ANY (:holders)""").param("holders", holders.toArray(String[]::new)).query(row -> {
                CertificateRef holder = CertificateRef.parse(row.getString("holder"));
                String sender = row.getString("sender");
                if (sender == null) {
                    changes.shares.put(holder, row.getInt("count"));
                } else {
                    changes.spending.put(new PrekeyChanges.Spender(holder, sender), row.getInt("count"));
                }
            });
        }
        return changes;
    }

    /** The rows that were there are changed first, since the new ones are inserted as the batch has left them. */
    public void store(PrekeyChanges changes) {
        List<@Nullable Object[]> oneTime = new ArrayList<>();
        for (PrekeyChanges.Batch batch : changes.added) {
            for (PrekeyId id : batch.content().oneTime()) {
                Published prekey = changes.prekey(id).orElseThrow();
                oneTime.add(new Object[] {
                    id.bytes().toByteArray(),
                    prekey.holder().toString(),
                    batch.recordId().toByteArray(),
                    prekey.ciphertextBytes(),
                    Sql.time(prekey.expiresAt()),
                    prekey.available()
                });
            }
        }
        ADD_BATCH.run(bulk, changes.added, batch -> new Object[] {
            batch.recordId().toByteArray(), batch.content().signed().toByteArray()
        });
        WITHDRAW.run(bulk, changes.oneTimeWithdrawn, holder -> new Object[] {holder.toString()});
        SPEND.run(bulk, changes.spent, id -> new Object[] {id.bytes().toByteArray()});
        ADD_PREKEY.run(bulk, oneTime);
        RESTOCK.run(bulk, changes.restocked, holder ->
                new Object[] {holder.toString(), requireNonNull(changes.shares.get(holder))});
        SET_SPENDING.run(bulk, changes.spenders.keySet(), spender -> new Object[] {
            spender.holder().toString(),
            spender.sender(),
            requireNonNull(changes.spending.get(spender)),
            changes.spenders.get(spender)
        });
        fallbacks.store(changes);
    }

    /** Those of these record ids that are of batches on the ledger. */
    public Set<ByteString> held(Set<ByteString> recordIds) {
        return recordIds.isEmpty()
                ? Set.of()
                : jdbc.sql("SELECT record_id FROM prekey_batches WHERE record_id = ANY (:ids)")
                        .param(
                                "ids",
                                recordIds.stream().map(ByteString::toByteArray).toArray(byte[][]::new))
                        .query((row, index) -> ByteString.copyFrom(row.getBytes("record_id")))
                        .set();
    }

    /** Those of these prekeys that have ever been published, of either kind. */
    Map<PrekeyId, Published> published(Set<PrekeyId> ids) {
        Map<PrekeyId, Published> found = new HashMap<>();
        if (!ids.isEmpty()) {
            jdbc.sql("""
                            SELECT id, holder, ciphertext_bytes, expires_at, available, false AS fallback
                            FROM prekeys WHERE id = ANY (:ids)
                            UNION ALL SELECT id, holder, ciphertext_bytes, expires_at, available, true
                            FROM fallback_prekeys WHERE id = ANY (:ids)""")
                    .param(
                            "ids",
                            ids.stream().map(id -> id.bytes().toByteArray()).toArray(byte[][]::new))
                    .query(row -> {
                        found.put(
                                new PrekeyId(ByteString.copyFrom(row.getBytes("id"))),
                                new Published(
                                        CertificateRef.parse(row.getString("holder")),
                                        row.getInt("ciphertext_bytes"),
                                        Sql.instant(row, "expires_at"),
                                        row.getBoolean("available"),
                                        row.getBoolean("fallback")));
                    });
        }
        return found;
    }

    Signed batch(ByteString recordId) {
        Signed batch = batches.getIfPresent(recordId);
        if (batch == null) {
            batch = jdbc.sql("SELECT signed FROM prekey_batches WHERE record_id = ?")
                    .param(recordId.toByteArray())
                    .query(Sql.message(Signed.parser()))
                    .single();
            batches.put(recordId, batch);
        }
        return batch;
    }

    /** Serialises changes to a holder's prekeys until the transaction ends, so that two replicas publish one replacement. */
    void lock(CertificateRef holder) {
        Sql.lock(jdbc, "prekeys " + holder);
    }

    /** Forgets all that came from the ledger, which is about to be applied again. */
    public void clear() {
        fallbacks.clear();
        for (String table : List.of("prekey_spending", "prekey_stocks", "prekeys", "prekey_batches")) {
            jdbc.sql("DELETE FROM " + table).update();
        }
    }

    /** Records a batch that is not anchored yet, so that its holder does not top up twice. */
    void submitted(CertificateRef holder, ByteString recordId, CallContext call) {
        commits.add(call, SUBMITTED, holder.toString(), recordId.toByteArray());
    }

    /** Whether the holder's last batch is still on its way to the ledger. */
    boolean isPending(CertificateRef holder) {
        return lastSubmitted(holder)
                .filter(batch -> anchors.of(batch).getState() == AnchorState.ANCHOR_STATE_PENDING)
                .isPresent();
    }

    Optional<ByteString> lastSubmitted(CertificateRef holder) {
        return jdbc.sql("SELECT record_id FROM prekey_submissions WHERE holder = ?")
                .param(holder.toString())
                .query((row, index) -> ByteString.copyFrom(row.getBytes("record_id")))
                .optional();
    }
}
