package io.pqtrust.kex.directory;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.primitives.Bytes;
import com.google.protobuf.ByteString;
import io.pqtrust.api.record.v1.CertificateRecord;
import io.pqtrust.kit.Sql;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.database.BulkStatement;
import io.pqtrust.kit.database.RevisionCache;
import io.pqtrust.kit.database.Revisions;
import io.pqtrust.pki.record.CertificateQuery;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.NamePrefix;
import io.pqtrust.pki.x509.NameQuery;
import io.pqtrust.pki.x509.Serial;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The certificates on the ledger. */
@Component
public final class CertificateStore {
    private static final long CACHE_BYTES = 4 * 1024 * 1024;

    private static final BulkStatement ADD_CERTIFICATE = new BulkStatement("""
            INSERT INTO certificates (ref, serial, position, record, identity_ref)
            SELECT * FROM unnest(?::text[], ?::text[], ?::bigint[], ?::bytea[], ?::text[]) ON CONFLICT DO NOTHING""");

    private static final BulkStatement ADD_IDENTITY = new BulkStatement("""
            INSERT INTO identities (ref, user_id, position, terms, search_name, search_organisation)
            SELECT ref, user_id::uuid, position, terms::text[], name, organisation
            FROM unnest(?::text[], ?::text[], ?::bigint[], ?::text[], ?::bytea[], ?::bytea[])
                AS added (ref, user_id, position, terms, name, organisation)
            ON CONFLICT DO NOTHING""");

    /** The array keeps any plan for the join from reading the whole table. */
    private static final BulkStatement INDEX_IDENTITY = new BulkStatement("""
            WITH given (ref, name, organisation) AS (SELECT * FROM unnest(?::text[], ?::bytea[], ?::bytea[]))
            UPDATE identities SET search_name = given.name, search_organisation = given.organisation FROM given
            WHERE identities.ref = ANY (ARRAY (SELECT ref FROM given)) AND identities.ref = given.ref""");

    /** No UTF-8 text has this byte, so a prefix with it added sorts after every name that starts with the prefix. */
    private static final byte[] AFTER_ALL_TEXT = {(byte) 0xff};

    /** A name in the search index, and a user id that has had it. */
    record Entry(ByteString name, UUID userId) {}

    record Placed(Registration registration, long position) {}

    private record Lookup(String sql, Object parameter) {}

    private final JdbcClient jdbc;
    private final JdbcTemplate bulk;
    private final RevisionCache<Lookup, List<CertificateRef>> lookups;

    /** A registered certificate never changes, so it is cached, together with the result of checking its signature. */
    private final Cache<CertificateRef, Registration> parsed = Caffeine.newBuilder()
            .maximumWeight(CACHE_BYTES)
            .<CertificateRef, Registration>weigher(
                    (ref, registration) -> registration.certificate().der().length)
            .executor(Runnable::run)
            .build();

    CertificateStore(JdbcClient jdbc, JdbcTemplate bulk, Revisions revisions) {
        this.jdbc = jdbc;
        this.bulk = bulk;
        lookups = revisions.cache("certificates");
    }

    void addAll(List<Placed> added) {
        List<@Nullable Object[]> certificates = new ArrayList<>();
        List<@Nullable Object[]> identities = new ArrayList<>();
        for (Placed placed : added) {
            Registration registration = placed.registration();
            String ref = registration.ref().toString();
            certificates.add(new @Nullable Object[] {
                ref,
                registration.ref().serial().toString(),
                placed.position(),
                registration.toProto().toByteArray(),
                registration.identity().map(CertificateRef::toString).orElse(null)
            });
            Certificate certificate = registration.certificate();
            if (certificate.isIdentity()) {
                identities.add(new Object[] {
                    ref,
                    certificate.userId().orElseThrow().toString(),
                    placed.position(),
                    array(NameQuery.terms(certificate.subject())),
                    NamePrefix.nameKey(certificate.subject()),
                    NamePrefix.organisationKey(certificate.subject())
                });
            }
        }
        ADD_CERTIFICATE.run(bulk, certificates);
        ADD_IDENTITY.run(bulk, identities);
    }

    Optional<Registration> find(CertificateRef ref) {
        return Optional.ofNullable(parsed.getIfPresent(ref))
                .or(() -> Optional.ofNullable(findAll(Set.of(ref)).get(ref)));
    }

    Map<CertificateRef, Registration> findAll(Set<CertificateRef> refs) {
        return parsed.getAll(
                refs,
                missing -> jdbc
                        .sql("SELECT record FROM certificates WHERE ref = ANY (:refs)")
                        .param(
                                "refs",
                                missing.stream().map(CertificateRef::toString).toArray(String[]::new))
                        .query(Sql.message(CertificateRecord.parser()))
                        .list()
                        .stream()
                        .map(Registration::of)
                        .collect(Collectors.toMap(Registration::ref, registration -> registration)));
    }

    /** Finds the single certificate that matches the query. */
    public CertificateRef withSerial(CertificateQuery query, CallContext call) {
        return query.among(allWithSerial(query.serial(), call)).orElseThrow(query::notOnLedger);
    }

    /**
     * For a caller who must then prove possession of the key. A wrong match reveals nothing, so a later certificate
     * with the same serial is ignored.
     */
    public CertificateRef claimed(CertificateQuery query, CallContext call) {
        return allWithSerial(query.serial(), call).stream()
                .filter(query::matches)
                .findFirst()
                .orElseThrow(query::notOnLedger);
    }

    /** Every certificate with this serial, from any issuer, in ledger order. */
    private List<CertificateRef> allWithSerial(Serial serial, CallContext call) {
        return cached("SELECT ref FROM certificates WHERE serial = ? ORDER BY position", serial.toString(), call);
    }

    /** Finds a certificate by its serial and its own SHA-256, in hex. */
    CertificateRef withHash(Serial serial, String sha256, CallContext call) {
        return allWithSerial(serial, call).stream()
                .filter(ref -> HexFormat.of()
                        .formatHex(find(ref).orElseThrow().certificate().hash())
                        .equalsIgnoreCase(sha256))
                .findFirst()
                .orElseThrow(CertificateQuery.of(serial)::notOnLedger);
    }

    /** The KEM certificates of an identity, newest first. */
    List<CertificateRef> boundTo(CertificateRef identity, CallContext call) {
        return cached(
                "SELECT ref FROM certificates WHERE identity_ref = ? ORDER BY position DESC",
                identity.toString(),
                call);
    }

    /** The identity certificates that carry a user id, whoever issued them, newest first. */
    List<CertificateRef> withUserId(UUID userId, CallContext call) {
        return cached("SELECT ref FROM identities WHERE user_id = ? ORDER BY position DESC", userId, call);
    }

    /** The user ids of those of these certificates that are identities. */
    List<UUID> userIdsOf(List<CertificateRef> refs) {
        return refs.isEmpty()
                ? List.of()
                : jdbc.sql("SELECT user_id FROM identities WHERE ref = ANY (?::text[])")
                        .param(refs.stream().map(CertificateRef::toString).toArray(String[]::new))
                        .query((row, index) -> row.getObject("user_id", UUID.class))
                        .list();
    }

    /** The newest identity certificates whose subjects match. */
    List<CertificateRef> named(NameQuery name, int limit) {
        return refs(
                "SELECT ref FROM identities WHERE terms @> ?::text[] ORDER BY position DESC LIMIT ?",
                array(name.terms()),
                limit);
    }

    /** The entries of the search index for a prefix, in order, from the cursor's own. */
    List<Entry> startingWith(NamePrefix prefix, SearchCursor from, int limit) {
        Optional<byte[]> organisation = prefix.organisationKey();
        return jdbc.sql("""
                        SELECT DISTINCT search_name, user_id FROM identities
                        WHERE (search_name, user_id) >= (:name, :user) AND search_name < :end %s
                        ORDER BY search_name, user_id LIMIT :limit""".formatted(organisation.isPresent() ? "AND search_organisation = :organisation" : ""))
                .param("name", from.name().toByteArray())
                .param("user", from.userId())
                .param("end", Bytes.concat(prefix.nameKey(), AFTER_ALL_TEXT))
                .param("organisation", organisation.orElse(null))
                .param("limit", limit)
                .query((row, index) -> new Entry(
                        ByteString.copyFrom(row.getBytes("search_name")), row.getObject("user_id", UUID.class)))
                .list();
    }

    boolean hasUnindexed() {
        return !refs("SELECT ref FROM identities WHERE search_name IS NULL ORDER BY position LIMIT 1")
                .isEmpty();
    }

    /** Adds identities to the search index, in the caller's transaction, and returns how many. Replicas take different ones. */
    int index(int limit) {
        List<CertificateRef> refs = refs(
                "SELECT ref FROM identities WHERE search_name IS NULL ORDER BY position LIMIT ? FOR UPDATE SKIP LOCKED",
                limit);
        INDEX_IDENTITY.run(bulk, findAll(Set.copyOf(refs)).values(), identity -> new Object[] {
            identity.ref().toString(),
            NamePrefix.nameKey(identity.certificate().subject()),
            NamePrefix.organisationKey(identity.certificate().subject())
        });
        return refs.size();
    }

    /** Terms are hex, and so need no quoting. */
    private static String array(List<String> terms) {
        return "{" + String.join(",", terms) + "}";
    }

    private List<CertificateRef> cached(String sql, Object parameter, CallContext call) {
        return lookups.get(new Lookup(sql, parameter), _ -> List.copyOf(refs(sql, parameter)), call);
    }

    private List<CertificateRef> refs(String sql, Object... parameters) {
        return jdbc.sql(sql)
                .params(parameters)
                .query((row, index) -> CertificateRef.parse(row.getString("ref")))
                .list();
    }
}
