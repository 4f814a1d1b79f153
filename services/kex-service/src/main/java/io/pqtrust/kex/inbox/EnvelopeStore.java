package io.pqtrust.kex.inbox;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.kex.v1.Exchange;
import io.pqtrust.api.record.v1.PrekeyKind;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.kit.Sql;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.database.BatchLoader;
import io.pqtrust.kit.database.BulkStatement;
import io.pqtrust.kit.database.GroupCommit;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.chain.Person;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.envelope.PrekeyKinds;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.record.Records;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The envelopes that were sent here or are on the ledger. */
@Component
final class EnvelopeStore {
    /** Enough for the envelopes that are under way. Each is held twice, as bytes and parsed. */
    private static final long CACHE_BYTES = 4 * 1024 * 1024;

    private static final String INSERT = """
            INSERT INTO envelopes (id, record_id, sender, expires_at, summary, signed, anchored, idempotency_key)
            SELECT * FROM unnest(?::text[], ?::bytea[], ?::text[], ?::timestamptz[], ?::bytea[], ?::bytea[], ?::boolean[], ?::text[])
            """;

    private static final BulkStatement ADD_PENDING =
            new BulkStatement(INSERT + "ON CONFLICT (id) DO UPDATE SET record_id = envelope_id_taken()");

    /** An anchored envelope replaces a pending one with the same id, but never another anchored one. */
    private static final BulkStatement ADD_ANCHORED = new BulkStatement(INSERT + """
            ON CONFLICT (id) DO UPDATE
            SET record_id = excluded.record_id, sender = excluded.sender, expires_at = excluded.expires_at,
                summary = excluded.summary, signed = excluded.signed, anchored = true
            WHERE NOT envelopes.anchored""");

    private static final BulkStatement MARK_ANCHORED =
            new BulkStatement("UPDATE envelopes SET anchored = true WHERE id = ANY (?::text[])");

    /** An envelope's row, without the envelope, which may be nearly a megabyte. */
    record Stored(
            ByteString recordId, String sender, Exchange summary, boolean anchored, Optional<String> idempotencyKey) {}

    /** An envelope that the rules have admitted. */
    record Admitted(SealedEnvelope envelope, ByteString recordId, Chain sender) {
        Exchange summary() {
            return Exchange.newBuilder()
                    .setId(envelope.id().toString())
                    .setSender(envelope.sender().serial().toString())
                    .setSenderSubject(sender.certificate().subject().toString())
                    .setTime(envelope.content().getTime())
                    .setExpiresAt(envelope.content().getExpiresAt())
                    .setContext(envelope.content().getContext())
                    .setForwardSecret(envelope.isForwardSecret())
                    .setPrekeyKind(PrekeyKinds.of(envelope))
                    .build();
        }
    }

    private final JdbcClient jdbc;
    private final JdbcTemplate bulk;
    private final GroupCommit commits;
    private final BatchLoader<EnvelopeId, Stored> shared = new BatchLoader<>(this::findAll);

    /** By record id, which is a hash of the envelope. Caffeine would keep old entries that were used often in place of new ones. */
    private final Cache<ByteString, SealedEnvelope> recent = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumWeight(CACHE_BYTES)
            .<ByteString, SealedEnvelope>weigher(
                    (_, envelope) -> envelope.signed().getSerializedSize())
            .build();

    EnvelopeStore(JdbcClient jdbc, JdbcTemplate bulk, GroupCommit commits) {
        this.jdbc = jdbc;
        this.bulk = bulk;
        this.commits = commits;
    }

    /** Stores an envelope that is not anchored yet. If its id has been taken meanwhile, the call runs again and finds that. */
    void addPending(Admitted admitted, CallContext call) {
        commits.add(
                call, ADD_PENDING, row(admitted, false, call.idempotencyKey().orElse(null)));
        GroupCommit.afterCommit(call, () -> recent.put(admitted.recordId(), admitted.envelope()));
    }

    /** Stores envelopes from the ledger. Those that were sent here are not written again. */
    void anchor(Collection<Admitted> envelopes, Map<EnvelopeId, Stored> before) {
        Map<Boolean, List<Admitted>> byPresence = envelopes.stream().collect(Collectors.partitioningBy(admitted -> {
            Stored stored = before.get(admitted.envelope().id());
            SealedEnvelope sent = recent.asMap().put(admitted.recordId(), admitted.envelope());
            return stored != null
                    && stored.recordId().equals(admitted.recordId())
                    && sent != null
                    && sent.signed().equals(admitted.envelope().signed());
        }));
        MARK_ANCHORED.run(bulk, requireNonNull(byPresence.get(true)), admitted ->
                new Object[] {admitted.envelope().id().toString()});
        ADD_ANCHORED.run(bulk, requireNonNull(byPresence.get(false)), admitted -> row(admitted, true, null));
    }

    void unanchor() {
        jdbc.sql("UPDATE envelopes SET anchored = false WHERE anchored").update();
    }

    Optional<Stored> find(EnvelopeId id) {
        return shared.load(id);
    }

    Stored get(EnvelopeId id) {
        return find(id).orElseThrow(() -> unknown(id));
    }

    Map<EnvelopeId, Stored> findAll(Set<EnvelopeId> ids) {
        Map<EnvelopeId, Stored> found = new HashMap<>();
        if (!ids.isEmpty()) {
            jdbc.sql("""
                            SELECT found.* FROM unnest((SELECT ?::text[])) AS asked, LATERAL (
                                SELECT id, record_id, sender, summary, anchored, idempotency_key FROM envelopes
                                WHERE id = asked LIMIT 1) found""")
                    .param(ids.stream().map(EnvelopeId::toString).toArray(String[]::new))
                    .query(row -> {
                        found.put(
                                EnvelopeId.parse(row.getString("id")),
                                new Stored(
                                        ByteString.copyFrom(row.getBytes("record_id")),
                                        row.getString("sender"),
                                        summary(row.getBytes("summary")),
                                        row.getBoolean("anchored"),
                                        Optional.ofNullable(row.getString("idempotency_key"))));
                    });
        }
        return found;
    }

    /** The envelope whose row gave this record id. */
    SealedEnvelope content(EnvelopeId id, ByteString recordId) {
        SealedEnvelope envelope = recent.getIfPresent(recordId);
        if (envelope == null) {
            envelope = jdbc.sql("SELECT signed FROM envelopes WHERE id = ? AND record_id = ?")
                    .params(id.toString(), recordId.toByteArray())
                    .query(Sql.message(Signed.parser()))
                    .optional()
                    .map(SealedEnvelope::of)
                    .orElseThrow(() -> new ProblemException(
                            ProblemCode.ALREADY_EXISTS,
                            "another envelope has just taken the id " + id + " on the ledger"));
            recent.put(recordId, envelope);
        }
        return envelope;
    }

    static ProblemException unknown(EnvelopeId id) {
        return new ProblemException(ProblemCode.UNKNOWN_ENVELOPE, "there is no envelope " + id);
    }

    /** A summary that names no kind of prekey is from release 0.1.0, which had only one. */
    static Exchange summary(byte[] stored) {
        Exchange.Builder summary = Records.stored(Exchange.parser(), stored).toBuilder();
        if (summary.getPrekeyKind() == PrekeyKind.PREKEY_KIND_UNSPECIFIED) {
            summary.setPrekeyKind(
                    summary.getForwardSecret() ? PrekeyKind.PREKEY_KIND_ONE_TIME : PrekeyKind.PREKEY_KIND_NONE);
        }
        return summary.build();
    }

    private static @Nullable Object[] row(Admitted admitted, boolean anchored, @Nullable String idempotencyKey) {
        return new @Nullable Object[] {
            admitted.envelope().id().toString(),
            admitted.recordId().toByteArray(),
            Person.of(admitted.sender()).toString(),
            Sql.time(admitted.envelope().expiresAt()),
            admitted.summary().toByteArray(),
            admitted.envelope().signed().toByteArray(),
            anchored,
            idempotencyKey
        };
    }
}
