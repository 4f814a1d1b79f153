package io.pqtrust.kex.directory;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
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
            INSERT INTO identities (ref, user_id, position, terms)
            SELECT ref, user_id::uuid, position, terms::text[]
            FROM unnest(?::text[], ?::text[], ?::bigint[], ?::text[]) AS added (ref, user_id, position, terms)
            ON CONFLICT DO NOTHING""");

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
                    array(NameQuery.terms(certificate.subject()))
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
