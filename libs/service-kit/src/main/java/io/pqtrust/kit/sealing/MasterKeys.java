package io.pqtrust.kit.sealing;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.access.v1.MasterKey;
import io.pqtrust.api.access.v1.MasterKeyStatus;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.Transcript;
import io.pqtrust.kit.ServiceSettings;
import io.pqtrust.kit.Sql;
import io.pqtrust.kit.StartupException;
import io.pqtrust.kit.audit.AuditLog;
import io.pqtrust.kit.time.RetentionClock;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Keeps the data key sealed under each master key that is not retired. A rotation first adds a row, so replicas
 * with the old key and the new serve side by side. Retiring the old key then replaces the data key.
 */
@Component
public final class MasterKeys {
    private static final Logger LOG = LoggerFactory.getLogger(MasterKeys.class);
    private static final String DATA_KEY = "data key";
    private static final String FORMER_DATA_KEY = "former data key";
    private static final int ID_BYTES = 8;

    /** Three missed reports. */
    private static final Duration SILENCE = Duration.ofSeconds(30);

    /** Longer than PostgreSQL lets a transaction idle. */
    private static final Duration SECOND_PASS_AFTER = Duration.ofMinutes(3);

    /** @param settled a data key that was replaced by then needs no further pass after this one */
    record ResealPass(List<Long> formerKeys, OffsetDateTime settled) {}

    private final JdbcClient jdbc;
    private final Clock clock;
    private final RetentionClock retention;
    private final String ownId;
    private final Secret master;

    MasterKeys(
            ServiceSettings settings,
            JdbcClient jdbc,
            TransactionTemplate transactions,
            AuditLog audit,
            Clock clock,
            RetentionClock retention) {
        this.jdbc = jdbc;
        this.clock = clock;
        this.retention = retention;
        master = parse("master key", "PQTRUST_MASTER_KEY", settings.masterKey());
        Optional<Secret> previous = Optional.of(settings.previousMasterKey())
                .filter(text -> !text.isBlank())
                .map(text -> parse("previous master key", "PQTRUST_PREVIOUS_MASTER_KEY", text));
        ownId = id(master);
        transactions.executeWithoutResult(transaction -> {
            lock();
            if (open(master).isEmpty()) {
                admit(previous, audit);
            }
            report();
        });
        LOG.info("Master key: {}", ownId);
    }

    /** The data keys as the database has them now. One statement reads them, so they fit each other. */
    DataKeys read() {
        List<byte[]> boxes = jdbc.sql("""
                        SELECT data_key, NULL::bigint AS number FROM kit.master_keys WHERE id = ?
                        UNION ALL SELECT data_key, number FROM kit.former_data_keys
                        ORDER BY number DESC NULLS FIRST""")
                .param(ownId)
                .query((row, index) -> Optional.ofNullable(row.getBytes("data_key"))
                        .orElseThrow(() -> new ProblemException(
                                ProblemCode.UNAVAILABLE,
                                "this replica's own master key is retired; restart it with the new key")))
                .list();
        List<Secret> keys = new ArrayList<>();
        for (byte[] box : boxes) {
            keys.add((keys.isEmpty()
                            ? SealedBox.open(master, DATA_KEY, box)
                            : SealedBox.open(keys.getLast(), FORMER_DATA_KEY, box))
                    .orElseThrow(() -> new IllegalStateException("a data key has been altered in the database")));
        }
        return new DataKeys(List.copyOf(keys));
    }

    public List<MasterKey> list() {
        Instant now = retention.earliest();
        return jdbc.sql("SELECT * FROM kit.master_keys ORDER BY added_at, id")
                .query((row, index) -> describe(row, now))
                .list();
    }

    /**
     * Replaces the data key, in the caller's transaction. This replica can seal the new one under its own master key
     * alone, so every other key is retired with the one named.
     */
    public MasterKey retire(String id) {
        if (!id.matches("[0-9a-f]{" + 2 * ID_BYTES + "}")) {
            throw new ProblemException(
                    ProblemCode.INVALID_REQUEST,
                    "a master key's id is " + 2 * ID_BYTES + " hex digits, as the list shows it");
        }
        lock();
        MasterKey key = find(id).orElseThrow(() ->
                new ProblemException(ProblemCode.UNKNOWN_KEY, "this database has had no master key " + id));
        if (key.hasRetiredAt()) {
            return key;
        }
        for (MasterKey other : list()) {
            if (other.getStatus() == MasterKeyStatus.MASTER_KEY_STATUS_IN_USE
                    && (other.getId().equals(id) || !other.getId().equals(ownId))) {
                throw new ProblemException(
                        ProblemCode.POLICY_VIOLATION,
                        "a replica still runs with master key " + other.getId()
                                + "; restart every replica with the new key, and wait " + SILENCE.toSeconds() + " s");
            }
        }
        // It fails on a replica that was cut off while its own key was retired, which could otherwise end the last one.
        Secret former = read().current();
        Secret next = Secret.random();
        OffsetDateTime now = Sql.time(clock.instant());
        jdbc.sql("INSERT INTO kit.former_data_keys (data_key, replaced_at) VALUES (?, ?)")
                .params(SealedBox.seal(next, FORMER_DATA_KEY, former), now)
                .update();
        jdbc.sql("UPDATE kit.master_keys SET data_key = NULL, retired_at = ? WHERE id <> ? AND retired_at IS NULL")
                .params(now, ownId)
                .update();
        jdbc.sql("UPDATE kit.master_keys SET data_key = ? WHERE id = ?")
                .params(SealedBox.seal(master, DATA_KEY, next), ownId)
                .update();
        return find(id).orElseThrow();
    }

    /** Whether some values may still be sealed under a former data key. */
    boolean awaitResealing() {
        return jdbc.sql("SELECT EXISTS (SELECT FROM kit.former_data_keys WHERE passes = 0)")
                .query(Boolean.class)
                .single();
    }

    ResealPass duePass() {
        // A change that was dated by a clock that ran ahead would otherwise wait for that date.
        jdbc.sql("UPDATE kit.former_data_keys SET replaced_at = :now WHERE passes < 2 AND replaced_at > :now")
                .param("now", Sql.time(retention.latest()))
                .update();
        OffsetDateTime settled = Sql.time(retention.earliest().minus(SECOND_PASS_AFTER));
        List<Long> due = jdbc.sql(
                        "SELECT number FROM kit.former_data_keys WHERE passes = 0 OR (passes = 1 AND replaced_at <= ?)")
                .param(settled)
                .query((row, index) -> row.getLong(1))
                .list();
        return new ResealPass(due, settled);
    }

    void finish(ResealPass pass) {
        jdbc.sql("""
                        UPDATE kit.former_data_keys SET passes = greatest(passes, CASE WHEN replaced_at <= :settled THEN 2 ELSE 1 END)
                        WHERE number IN (:due)""")
                .param("settled", pass.settled())
                .param("due", pass.formerKeys())
                .update();
    }

    /** A report from the future, by a clock that has been put right since, counts as made now. */
    @Scheduled(initialDelayString = "10s", fixedDelayString = "10s")
    void report() {
        jdbc.sql(
                        "UPDATE kit.master_keys SET seen_at = :now WHERE (id = :own AND seen_at < :now) OR seen_at > :now + interval '1 minute'")
                .param("now", Sql.time(retention.latest()))
                .param("own", ownId)
                .update();
    }

    private void admit(Optional<Secret> previous, AuditLog audit) {
        if (find(ownId).filter(MasterKey::hasRetiredAt).isPresent()) {
            throw new StartupException(
                    "The master key is wrong: " + ownId + " has been retired.",
                    "Set PQTRUST_MASTER_KEY to the key that replaced it. Nothing has been changed.");
        }
        Secret key = list().isEmpty()
                ? Secret.random()
                : previous.flatMap(this::open)
                        .orElseThrow(
                                () -> new StartupException(
                                        "The master key is wrong: it is not one that this database's keys are sealed under"
                                                + (previous.isPresent() ? ", nor is the previous one." : "."),
                                        "Set PQTRUST_MASTER_KEY to this database's key. To bring in a new key, give the present one as PQTRUST_PREVIOUS_MASTER_KEY. Nothing has been changed."));
        OffsetDateTime now = Sql.time(clock.instant());
        jdbc.sql("INSERT INTO kit.master_keys (id, data_key, added_at, seen_at) VALUES (?, ?, ?, ?)")
                .params(ownId, SealedBox.seal(master, DATA_KEY, key), now, now)
                .update();
        audit.addOwn("AddMasterKey", "id=" + ownId);
    }

    private Optional<Secret> open(Secret masterKey) {
        return jdbc.sql("SELECT data_key FROM kit.master_keys WHERE id = ? AND data_key IS NOT NULL")
                .param(id(masterKey))
                .query(byte[].class)
                .optional()
                .map(box -> SealedBox.open(masterKey, DATA_KEY, box)
                        .orElseThrow(() -> new StartupException(
                                "The data key has been altered in the database.",
                                "Restore the table kit.master_keys from a backup.")));
    }

    private Optional<MasterKey> find(String id) {
        return list().stream().filter(key -> key.getId().equals(id)).findFirst();
    }

    /** Starting replicas and retirements take turns. */
    private void lock() {
        Sql.lock(jdbc, "master keys");
    }

    private MasterKey describe(ResultSet row, Instant now) throws SQLException {
        Instant seen = Sql.instant(row, "seen_at");
        var key = MasterKey.newBuilder()
                .setId(row.getString("id"))
                .setAddedAt(Timestamps.of(Sql.instant(row, "added_at")))
                .setSeenAt(Timestamps.of(seen));
        if (row.getObject("retired_at") != null) {
            return key.setStatus(MasterKeyStatus.MASTER_KEY_STATUS_RETIRED)
                    .setRetiredAt(Timestamps.of(Sql.instant(row, "retired_at")))
                    .build();
        }
        boolean inUse = key.getId().equals(ownId) || seen.plus(SILENCE).isAfter(now);
        return key.setStatus(
                        inUse ? MasterKeyStatus.MASTER_KEY_STATUS_IN_USE : MasterKeyStatus.MASTER_KEY_STATUS_UNUSED)
                .build();
    }

    private static String id(Secret master) {
        return HexFormat.of()
                .formatHex(master.derive(Transcript.of("master key id")).reveal(), 0, ID_BYTES);
    }

    private static Secret parse(String what, String variable, String base64) {
        if (!base64.strip().matches("[A-Za-z0-9+/]{43}=?")) {
            throw new StartupException(
                    base64.isBlank() ? "No " + what + " is set." : "The " + what + " is not 32 bytes in base64.",
                    "Set " + variable
                            + ". A new key is the output of `openssl rand -base64 32`; keep a copy apart from the database's backups.");
        }
        return Secret.of(Base64.getDecoder().decode(base64.strip()));
    }
}
