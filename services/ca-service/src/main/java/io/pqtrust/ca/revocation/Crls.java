package io.pqtrust.ca.revocation;

import com.google.protobuf.ByteString;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.ca.issuer.IssuerKey;
import io.pqtrust.ca.issuer.Issuers;
import io.pqtrust.ca.store.IssuerKeyStore;
import io.pqtrust.ca.store.RestoreState;
import io.pqtrust.kit.Sql;
import io.pqtrust.kit.StartupException;
import io.pqtrust.kit.Worker;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.x509.RevocationListDraft;
import io.pqtrust.pki.x509.Serial;
import jakarta.annotation.PreDestroy;
import java.math.BigInteger;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Builds each key's CRL in the background, so that a revocation costs the same however many came before. */
@Component
public final class Crls extends Worker {
    /** Bounds how often a run of revocations has a long list built again. */
    private static final Duration MIN_GAP = Duration.ofSeconds(1);

    /** Verifiers refuse a list from the future, so one that is further ahead than replicas' clocks differ is replaced. */
    private static final Duration MAX_LEAD = Duration.ofSeconds(5);

    /** A list is replaced after this part of its lifetime, so that a verifier's copy outlasts an outage here. */
    private static final int REFRESHES = 4;

    /**
     * What is held or revoked itself, and the KEM certificates of that. An entry gives a compromise (reasons 1 and 2)
     * before any other reason, and then its own revocation before its identity's. A restore
     * may have lost a certificate and recovered its revocation, which then stays for good.
     */
    private static final String ENTRIES = """
            SELECT DISTINCT ON (serial) serial, reason, time FROM (
                SELECT c.serial, b.state, b.reason, b.time, c.issuer_ref, c.not_after, true AS own
                FROM blocked b JOIN certificates c ON c.serial = b.serial WHERE b.authority = :authority
                UNION ALL
                SELECT c.serial, b.state, b.reason, b.time, c.issuer_ref, c.not_after, false
                FROM blocked b JOIN certificates c ON c.identity_ref = b.certificate WHERE b.authority = :authority
                UNION ALL
                SELECT b.serial, b.state, b.reason, b.time, :ref, 'infinity', true
                FROM blocked b WHERE b.authority = :authority AND b.certificate = b.serial || '/' || :keyHash
                    AND NOT EXISTS (SELECT FROM certificates WHERE serial = b.serial)
            ) entries WHERE issuer_ref = :ref AND not_after > :expired
            ORDER BY serial, state = 'revoked' DESC, reason IN (1, 2) DESC, own DESC""";

    private static final String VERSION = "concat(number, ' ', made_at)";

    /** The list that is stored for a key, if {@code exists}. */
    private record Last(long number, Instant madeAt, long statusCount, boolean exists) {}

    private record Version(String name, ByteString der) {}

    private final RestoreState restoreState;
    private final Issuers issuers;
    private final JdbcClient jdbc;
    private final TransactionTemplate transactions;
    private final Clock clock;
    private final Duration lifetime;
    private final IssuerKeyStore keys;
    private final Map<Serial, Version> served = new ConcurrentHashMap<>();
    private final KeyJobRunner jobs;

    /** @param lifetime how long a CRL is valid. It is replaced after a quarter of that */
    Crls(
            RestoreState restoreState,
            Issuers issuers,
            JdbcClient jdbc,
            TransactionTemplate transactions,
            Clock clock,
            @Value("${pqtrust.ca.crl-lifetime:24h}") Duration lifetime,
            IssuerKeyStore keys) {
        super("crls", Duration.ofMillis(300));
        if (lifetime.compareTo(Duration.ofMinutes(1)) < 0) {
            throw new StartupException(
                    "A CRL's lifetime is under a minute.", "Set PQTRUST_CA_CRL_LIFETIME to a value such as 24h.");
        }
        this.restoreState = restoreState;
        this.issuers = issuers;
        this.jdbc = jdbc;
        this.transactions = transactions;
        this.clock = clock;
        this.lifetime = lifetime;
        this.keys = keys;
        jobs = new KeyJobRunner(
                "crls", issuers, restoreState, key -> buildIfDue(key.serial(), " SKIP LOCKED", CallContext.internal()));
    }

    /** The newest list. A key that has none yet gets its first now. */
    ByteString of(IssuerKey issuer, CallContext call) {
        return stored(issuer).orElseGet(() -> {
            buildIfDue(issuer.serial(), "", call);
            return stored(issuer).orElseThrow();
        });
    }

    /** Drops a restored database's lists. A key's lists are at least a second apart, so no lost one has a later number than the next. */
    public void resumeAfterRestore() {
        keys.all().forEach(key -> addRow(key.serial()));
        jdbc.sql(
                        "UPDATE crls SET der = NULL, number = number + greatest(0, ceil(extract(epoch FROM ? - least(made_at, ?))))")
                .params(Sql.time(clock.instant()), Sql.time(restoreState.lastKnownAt()))
                .update();
    }

    @PreDestroy
    void close() {
        jobs.close();
    }

    @Override
    protected boolean step() {
        Map<Serial, Last> lists = last("");
        jobs.start(keys.all().stream()
                .filter(key -> isDue(key, lists.get(key.serial())))
                .toList());
        return false;
    }

    /** Anyone may ask, and a list may have megabytes, so all callers share one copy of it. */
    private Optional<ByteString> stored(IssuerKey issuer) {
        return jdbc.sql("SELECT " + VERSION + " FROM crls WHERE authority = ? AND der IS NOT NULL")
                .param(issuer.serial().toString())
                .query(String.class)
                .optional()
                .map(newest -> served.compute(
                        issuer.serial(),
                        (_, known) -> known != null && known.name().equals(newest)
                                ? known
                                : load(issuer).orElse(null)))
                .map(Version::der);
    }

    private Optional<Version> load(IssuerKey issuer) {
        return jdbc.sql("SELECT " + VERSION + " AS name, der FROM crls WHERE authority = ? AND der IS NOT NULL")
                .param(issuer.serial().toString())
                .query((row, index) -> new Version(row.getString("name"), ByteString.copyFrom(row.getBytes("der"))))
                .optional();
    }

    /** The row stays locked until the list is stored, so no two replicas build it or give out one number. */
    private void buildIfDue(Serial key, String waiting, CallContext call) {
        addRow(key);
        transactions.executeWithoutResult(_ -> {
            Last last = last("WHERE authority = ? FOR UPDATE" + waiting, key.toString())
                    .get(key);
            // The count is read before the entries, so a revocation in between makes the list due again.
            IssuerKeyStore.Stored current = keys.get(key);
            if (last != null && isDue(current, last)) {
                build(issuers.withSerial(key, call), last, current.statusCount());
            }
        });
    }

    private void addRow(Serial key) {
        jdbc.sql("INSERT INTO crls (authority) SELECT ?::text EXCEPT SELECT authority FROM crls ON CONFLICT DO NOTHING")
                .param(key.toString())
                .update();
    }

    private boolean isDue(IssuerKeyStore.Stored key, @Nullable Last last) {
        Instant now = clock.instant();
        return last == null
                || !last.exists()
                || last.madeAt().isAfter(now.plus(MAX_LEAD))
                || (key.notAfter().isAfter(last.madeAt())
                        && !last.madeAt().isAfter(now.minus(lifetime.dividedBy(REFRESHES))))
                || (last.statusCount() < key.statusCount() && !last.madeAt().isAfter(now.minus(MIN_GAP)));
    }

    private Map<Serial, Last> last(String condition, Object... values) {
        Map<Serial, Last> lists = new HashMap<>();
        jdbc.sql("SELECT authority, number, made_at, status_count, der IS NOT NULL AS made FROM crls " + condition)
                .params(values)
                .query(row -> {
                    lists.put(
                            Serial.parse(row.getString("authority")),
                            new Last(
                                    row.getLong("number"),
                                    Sql.instant(row, "made_at"),
                                    row.getLong("status_count"),
                                    row.getBoolean("made")));
                });
        return lists;
    }

    private void build(IssuerKey issuer, Last last, long statusCount) {
        String key = issuer.serial().toString();
        Instant now = clock.instant();
        var draft = new RevocationListDraft();
        jdbc.sql(ENTRIES)
                .withFetchSize(5000)
                .param("authority", key)
                .param(
                        "keyHash",
                        HexFormat.of()
                                .formatHex(issuer.certificate().publicKey().hash()))
                .param("ref", issuer.registration().ref().toString())
                // RFC 5280 keeps an entry until one list after its certificate has expired.
                .param("expired", Sql.time(earlier(last.madeAt(), now).minus(lifetime)))
                .query(row -> {
                    draft.add(
                            new Serial(new BigInteger(row.getString("serial"), 16)),
                            // Some verifiers ignore a revocation until its date has come.
                            earlier(Sql.instant(row, "time"), now),
                            RevocationReason.forNumber(row.getInt("reason")));
                });
        byte[] der = draft.sign(issuer.certificate(), issuer.signer(), last.number() + 1, now, now.plus(lifetime));
        jdbc.sql("UPDATE crls SET number = ?, status_count = ?, made_at = ?, der = ? WHERE authority = ?")
                .params(last.number() + 1, statusCount, Sql.time(now), der, key)
                .update();
    }

    private static Instant earlier(Instant one, Instant other) {
        return one.isBefore(other) ? one : other;
    }
}
