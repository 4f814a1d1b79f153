package io.pqtrust.kex.directory;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.pqtrust.api.record.v1.CertificateRecord;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.kit.Sql;
import io.pqtrust.pki.record.CertificateQuery;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.NameQuery;
import io.pqtrust.pki.x509.Serial;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The certificates on the ledger. */
@Component
public final class CertificateStore {
    private static final long CACHE_BYTES = 4 * 1024 * 1024;

    private final JdbcClient jdbc;

    /** A registered certificate never changes, so it is cached, together with the result of checking its signature. */
    private final Cache<CertificateRef, Registration> parsed = Caffeine.newBuilder()
            .maximumWeight(CACHE_BYTES)
            .<CertificateRef, Registration>weigher(
                    (ref, registration) -> registration.certificate().der().length)
            .build();

    CertificateStore(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    public void add(Registration registration, long position) {
        jdbc.sql(
                        "INSERT INTO certificates (ref, serial, position, record, identity_ref) VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING")
                .params(
                        registration.ref().toString(),
                        registration.ref().serial().toString(),
                        position,
                        registration.toProto().toByteArray())
                .param(registration.identity().map(CertificateRef::toString).orElse(null))
                .update();
        Certificate certificate = registration.certificate();
        if (certificate.isIdentity()) {
            jdbc.sql(
                            "INSERT INTO identities (ref, user_id, position, terms) VALUES (?, ?, ?, ?::text[]) ON CONFLICT DO NOTHING")
                    .params(
                            registration.ref().toString(),
                            certificate.userId().orElseThrow(),
                            position,
                            array(NameQuery.terms(certificate.subject())))
                    .update();
        }
    }

    Optional<Registration> find(CertificateRef ref) {
        return Optional.ofNullable(parsed.getIfPresent(ref)).or(() -> {
            Optional<Registration> stored = jdbc.sql("SELECT record FROM certificates WHERE ref = ?")
                    .param(ref.toString())
                    .query(Sql.message(CertificateRecord.parser()))
                    .optional()
                    .map(Registration::of);
            stored.ifPresent(registration -> parsed.put(ref, registration));
            return stored;
        });
    }

    /** Finds the single certificate that matches the query. */
    public CertificateRef withSerial(CertificateQuery query) {
        return query.among(allWithSerial(query.serial())).orElseThrow(query::notOnLedger);
    }

    /**
     * For a caller who must then prove possession of the key. A wrong match reveals nothing, so a later certificate
     * with the same serial is ignored.
     */
    public CertificateRef claimed(CertificateQuery query) {
        return allWithSerial(query.serial()).stream()
                .filter(query::matches)
                .findFirst()
                .orElseThrow(query::notOnLedger);
    }

    /** Every certificate with this serial, from any issuer, in ledger order. */
    private List<CertificateRef> allWithSerial(Serial serial) {
        return refs("SELECT ref FROM certificates WHERE serial = ? ORDER BY position", serial.toString());
    }

    /** Finds a certificate by its serial and its own SHA-256, in hex. */
    CertificateRef withHash(Serial serial, String sha256) {
        return allWithSerial(serial).stream()
                .filter(ref ->
                        Sha256.hex(find(ref).orElseThrow().certificate().der()).equalsIgnoreCase(sha256))
                .findFirst()
                .orElseThrow(CertificateQuery.of(serial)::notOnLedger);
    }

    /** The KEM certificates of an identity, newest first. */
    List<CertificateRef> boundTo(CertificateRef identity) {
        return refs("SELECT ref FROM certificates WHERE identity_ref = ? ORDER BY position DESC", identity.toString());
    }

    /** The identity certificates that carry a user id, whoever issued them, newest first. */
    List<CertificateRef> withUserId(UUID userId) {
        return refs("SELECT ref FROM identities WHERE user_id = ? ORDER BY position DESC", userId);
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

    private List<CertificateRef> refs(String sql, Object... parameters) {
        return jdbc.sql(sql)
                .params(parameters)
                .query((row, index) -> CertificateRef.parse(row.getString("ref")))
                .list();
    }
}
