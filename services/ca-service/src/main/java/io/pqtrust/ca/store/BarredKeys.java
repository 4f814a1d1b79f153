package io.pqtrust.ca.store;

import static org.springframework.transaction.support.TransactionSynchronizationManager.isActualTransactionActive;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.kit.auth.Scope;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.database.BulkStatement;
import io.pqtrust.kit.database.DatabaseLock;
import io.pqtrust.kit.database.GroupCommit;
import io.pqtrust.kit.database.RevisionCache;
import io.pqtrust.kit.database.Revisions;
import io.pqtrust.pki.x509.AltName;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.Serial;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * The keys that were revoked as compromised. Anyone can replay a request, and so have another's key certified and then
 * revoked. A bar therefore reaches only as far as the scope of the caller who set it.
 */
@Component
public final class BarredKeys {
    private static final BulkStatement REQUIRE_UNCHANGED =
            new BulkStatement("SELECT require_bars_unchanged(?::text[], ?::int4[])");

    /** What a key is to be certified for. */
    public record Use(String issuer, String profile, Name holder, List<AltName> altNames) {
        public static Use of(StoredCertificate stored) {
            return new Use(
                    stored.issuer(),
                    stored.metadata().holderProfile(),
                    stored.metadata().holder(),
                    stored.certificate().altNames());
        }
    }

    /**
     * Where a key is refused.
     *
     * @param holder if present, only to this name
     */
    public record Reach(Scope scope, Optional<Name> holder) {
        public static Reach of(Scope scope) {
            return new Reach(scope, Optional.empty());
        }

        public static Reach holderOf(StoredCertificate stored, Scope scope) {
            return new Reach(scope, Optional.of(stored.metadata().holder()));
        }

        boolean covers(Use use) {
            return scope.coversProfile(use.profile())
                    && scope.covers(use.issuer(), use.holder(), use.altNames())
                    && holder.map(use.holder()::matches).orElse(true);
        }
    }

    private record Bar(String fingerprint, String serial, Reach reach) {}

    private final JdbcClient jdbc;
    private final GroupCommit commits;

    /** By the first two digits of the fingerprint, so that checking a new key seldom needs the database. */
    private final RevisionCache<String, List<Bar>> buckets;

    private final KeyIndex index;
    private final IssuerKeyStore issuerKeys;

    BarredKeys(JdbcClient jdbc, GroupCommit commits, Revisions revisions, KeyIndex index, IssuerKeyStore issuerKeys) {
        this.jdbc = jdbc;
        this.commits = commits;
        buckets = revisions.cache("bars");
        this.index = index;
        this.issuerKeys = issuerKeys;
    }

    /** Refuses a barred key. If the key is barred before the caller's rows commit, they do not. */
    public void requireUnbarred(PublicKey key, Use use, CallContext call) {
        for (String fingerprint : key.fingerprints()) {
            // A transaction remembers nothing, so it reads no more than it needs.
            String prefix = isActualTransactionActive() ? fingerprint : fingerprint.substring(0, 2);
            List<Bar> bars = buckets.get(prefix, this::startingWith, call).stream()
                    .filter(bar -> bar.fingerprint().equals(fingerprint))
                    .toList();
            bars.stream().filter(bar -> bar.reach().covers(use)).findFirst().ifPresent(bar -> {
                throw new ProblemException(
                        ProblemCode.CERTIFICATE_REVOKED,
                        "this %s key was revoked as compromised, with certificate %s; make a new key, and enroll with that"
                                .formatted(key.algorithm(), bar.serial()));
            });
            commits.add(call, REQUIRE_UNCHANGED, fingerprint, bars.size());
        }
    }

    /** Makes transactions that bar keys take turns, since each locks several chains. Call it before any other guard. */
    public void lock(CallContext call) {
        commits.guard(DatabaseLock.named("barred keys"), () -> true, call);
    }

    /** Bars a certificate's key. The caller commits only if the key gets no other certificate from now on. */
    public void bar(StoredCertificate revoked, Reach reach, CallContext call) {
        insert(revoked, reach, true, call);
    }

    /** The same, where the key's other certificates are left for whoever calls {@link #takeUnsettled}. */
    public void barUnsettled(StoredCertificate revoked) {
        insert(revoked, Reach.of(Scope.EVERYTHING), false, CallContext.internal());
    }

    public Optional<Serial> takeUnsettled() {
        return jdbc.sql("""
                        UPDATE barred_keys SET settled = true
                        WHERE NOT settled AND serial = (SELECT min(serial) FROM barred_keys WHERE NOT settled) RETURNING serial""").query((row, index) -> Serial.parse(row.getString("serial"))).list().stream()
                .findFirst();
    }

    /** The certificates that are revoked for a compromise of their own key, and have no bar. */
    public List<Serial> missing() {
        return jdbc.sql("""
                        SELECT DISTINCT c.serial FROM statuses s JOIN certificates c ON c.serial = s.serial
                        WHERE s.reason IN (1, 2) AND (s.reason = 1 OR s.serial = ANY (?))
                            AND NOT EXISTS (SELECT FROM barred_keys b WHERE b.serial = s.serial)""")
                .param(issuerKeys.serials())
                .query((row, index) -> Serial.parse(row.getString("serial")))
                .list();
    }

    private void insert(StoredCertificate revoked, Reach reach, boolean settled, CallContext call) {
        Scope scope = reach.scope();
        for (String fingerprint : revoked.certificate().publicKey().fingerprints()) {
            // The function require_bars_unchanged shares this lock.
            commits.guard(DatabaseLock.named("key " + fingerprint), () -> index.count(fingerprint), call);
            commits.add(
                    call,
                    """
                            INSERT INTO barred_keys (fingerprint, serial, issuers, names, profiles, holder, settled)
                            SELECT ?, ?, ?::text[], ?::text[], ?::text[], ?::bytea, ?
                            EXCEPT SELECT fingerprint, serial, issuers, names, profiles, holder, settled FROM barred_keys WHERE serial = ?""",
                    fingerprint,
                    revoked.serial().toString(),
                    scope.issuers().stream().sorted().toArray(String[]::new),
                    scope.names().texts().toArray(String[]::new),
                    scope.profiles().stream().sorted().toArray(String[]::new),
                    reach.holder().map(Name::der).orElse(null),
                    settled,
                    revoked.serial().toString());
        }
    }

    private List<Bar> startingWith(String prefix) {
        return jdbc.sql("""
                        SELECT fingerprint, serial, issuers, names, profiles, holder FROM barred_keys
                        WHERE fingerprint >= ? AND fingerprint < ?""")
                .params(prefix, prefix + "g")
                .query((row, index) -> new Bar(
                        row.getString("fingerprint"),
                        row.getString("serial"),
                        new Reach(
                                Scope.of(texts(row, "issuers"), texts(row, "names"), texts(row, "profiles")),
                                Optional.ofNullable(row.getBytes("holder")).map(Name::decode))))
                .list();
    }

    private static List<String> texts(ResultSet row, String column) throws SQLException {
        return List.of((String[]) row.getArray(column).getArray());
    }
}
