package io.pqtrust.kit.token;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.access.v1.Role;
import io.pqtrust.kit.Sql;
import io.pqtrust.kit.auth.Authenticator;
import io.pqtrust.kit.auth.BearerToken;
import io.pqtrust.kit.auth.Caller;
import io.pqtrust.kit.auth.Scope;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.database.RevisionCache;
import io.pqtrust.kit.database.Revisions;
import io.pqtrust.kit.serving.Page;
import io.pqtrust.pki.x509.NamePatterns;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The tokens of the people who run the service. A revocation holds on all replicas at once. */
@Component
public final class OperatorTokens implements Authenticator {
    private static final String LOCK = "tokens";

    private final JdbcClient jdbc;
    private final Clock clock;
    private final RevisionCache<ByteString, Optional<StoredToken>> byHash;

    OperatorTokens(JdbcClient jdbc, Revisions revisions, Clock clock) {
        this.jdbc = jdbc;
        this.clock = clock;
        byHash = revisions.cache(Revisions.RULES);
    }

    @Override
    public Optional<Caller> authenticate(BearerToken token, CallContext call) {
        return byHash.get(ByteString.copyFrom(token.hash()), this::find, call)
                .map(stored -> stored.holder(clock.instant()));
    }

    /**
     * Call this before issuing anything that must end with the caller's token. No token is revoked from then until the
     * transaction ends, so a revocation either refuses the caller here or finds what it issued.
     */
    public void requireStillValid(Caller caller) {
        jdbc.sql("SELECT pg_advisory_xact_lock_shared(hashtextextended(?, 0))")
                .param(LOCK)
                .query()
                .listOfRows();
        select("WHERE name = ?", caller.id()).forEach(token -> token.requireActive(clock.instant()));
    }

    /** For a restored database, in which any token may be one that was revoked since. Returns how many it revoked. */
    public int revokeAllButFirst() {
        lockForRevocation();
        return revoke(select("WHERE name <> ?", BootstrapToken.NAME).stream()
                        .map(StoredToken::name)
                        .toList())
                .size();
    }

    /** Waits for the calls that are issuing something, and keeps others from starting until the transaction ends. */
    void lockForRevocation() {
        Sql.lock(jdbc, LOCK);
    }

    private Optional<StoredToken> find(ByteString hash) {
        return select("WHERE hash = ?", (Object) hash.toByteArray()).stream().findFirst();
    }

    StoredToken add(String name, BearerToken secret, Role role, Scope scope, Instant expiry, Caller creator) {
        return jdbc.sql("""
                INSERT INTO kit.tokens (name, hash, role, issuers, names, profiles, created_at, created_by, expires_at)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (name) DO NOTHING RETURNING *""")
                .params(
                        name,
                        secret.hash(),
                        role.name(),
                        scope.issuers().toArray(String[]::new),
                        scope.names().texts().toArray(String[]::new),
                        scope.profiles().toArray(String[]::new),
                        Sql.time(clock.instant()),
                        creator.id(),
                        Sql.time(expiry))
                .query((row, index) -> read(row))
                .optional()
                .orElseThrow(() -> new ProblemException(
                        ProblemCode.ALREADY_EXISTS,
                        "there is or was a token " + name
                                + ", and the audit log knows it by that name; choose another"));
    }

    /** Gives the bootstrap token this value, unless that was revoked before. */
    void setBootstrap(BearerToken value) {
        jdbc.sql("""
                        INSERT INTO kit.tokens (name, hash, role, created_at, created_by) VALUES (?, ?, ?, ?, 'settings')
                        ON CONFLICT (name) DO UPDATE SET hash = excluded.hash, created_at = excluded.created_at, revoked_at = NULL,
                            revoked_hashes = CASE WHEN tokens.revoked_at IS NULL THEN tokens.revoked_hashes
                                                  ELSE tokens.revoked_hashes || tokens.hash END
                        WHERE excluded.hash <> ALL (tokens.revoked_hashes || tokens.hash)""")
                .params(BootstrapToken.NAME, value.hash(), Role.ROLE_ADMIN.name(), Sql.time(clock.instant()))
                .update();
    }

    List<ByteString> bootstrapHash() {
        return hashes("SELECT hash FROM kit.tokens WHERE name = :name");
    }

    List<ByteString> revokedBootstrapHashes() {
        return hashes("""
                SELECT unnest(revoked_hashes) FROM kit.tokens WHERE name = :name
                UNION ALL SELECT hash FROM kit.tokens WHERE name = :name AND revoked_at IS NOT NULL""");
    }

    private List<ByteString> hashes(String query) {
        return jdbc.sql(query)
                .param("name", BootstrapToken.NAME)
                .query((row, index) -> ByteString.copyFrom(row.getBytes(1)))
                .list();
    }

    StoredToken named(String name) {
        return select("WHERE name = ?", name).stream()
                .findFirst()
                .orElseThrow(
                        () -> new ProblemException(ProblemCode.UNKNOWN_TOKEN, "this service has no token " + name));
    }

    List<StoredToken> oldestFirst(Page page) {
        return select("WHERE number > ? ORDER BY number LIMIT ?", page.after().orElse(0), page.fetch());
    }

    List<StoredToken> admins() {
        return select("WHERE role = ?", Role.ROLE_ADMIN.name());
    }

    /** Ended tokens are followed too, or a thief could cut the trail by revoking a link of it. */
    List<StoredToken> withDescendants(String name) {
        return select("""
                WHERE name IN (
                    WITH RECURSIVE family (name) AS (
                        SELECT ?::text
                        UNION SELECT child.name FROM kit.tokens child JOIN family ON child.created_by = family.name
                              WHERE child.name <> ?)
                    SELECT name FROM family)""", name, BootstrapToken.NAME);
    }

    /** Returns the names of those that were not revoked already. */
    List<String> revoke(List<String> names) {
        return jdbc
                .sql("UPDATE kit.tokens SET revoked_at = ? WHERE name = ANY (?) AND revoked_at IS NULL RETURNING name")
                .params(Sql.time(clock.instant()), names.toArray(String[]::new))
                .query((row, index) -> row.getString("name"))
                .list()
                .stream()
                .sorted()
                .toList();
    }

    private List<StoredToken> select(String condition, Object... values) {
        return jdbc.sql("SELECT * FROM kit.tokens " + condition)
                .params(values)
                .query((row, index) -> read(row))
                .list();
    }

    private static StoredToken read(ResultSet row) throws SQLException {
        return new StoredToken(
                row.getLong("number"),
                row.getString("name"),
                Role.valueOf(row.getString("role")),
                new Scope(
                        Set.copyOf(texts(row, "issuers")),
                        NamePatterns.stored(texts(row, "names")),
                        Set.copyOf(texts(row, "profiles"))),
                Sql.instant(row, "created_at"),
                row.getString("created_by"),
                time(row, "expires_at"),
                time(row, "revoked_at"));
    }

    private static List<String> texts(ResultSet row, String column) throws SQLException {
        return List.of((String[]) row.getArray(column).getArray());
    }

    private static Optional<Instant> time(ResultSet row, String column) throws SQLException {
        return Optional.ofNullable(row.getObject(column, OffsetDateTime.class)).map(OffsetDateTime::toInstant);
    }
}
