package io.pqtrust.ca.store;

import com.google.protobuf.ByteString;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.record.v1.CertificateRecord;
import io.pqtrust.kit.Sql;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.database.BulkStatement;
import io.pqtrust.kit.database.DatabaseLock;
import io.pqtrust.kit.database.GroupCommit;
import io.pqtrust.kit.outbox.Outbox;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.Serial;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The CA's certificates. A certificate and its record in the outbox commit together. */
@Component
public final class CertificateStore {
    private static final String SELECT = """
            SELECT ref, issuer_ref, identity_ref, der, issuer, authority, profile, line, renewed_by, holder, digest, record_id,
                coalesce((SELECT own.profile FROM certificates own WHERE own.serial = split_part(certificates.identity_ref, '/', 1)),
                         profile) AS holder_profile
            FROM certificates
            """;

    private static final BulkStatement INSERT = new BulkStatement("""
            INSERT INTO certificates (serial, ref, issuer_ref, der, issuer, authority, profile, line, digest, names, terms,
                                      algorithm, not_after, record_id, holder, identity_ref, user_id, fingerprints)
            SELECT serial, ref, issuer_ref, der, issuer, authority, profile, line, digest, names, terms::bigint[],
                   algorithm, not_after, record_id, holder, identity_ref, user_id, fingerprints::bigint[]
            FROM unnest(?::text[], ?::text[], ?::text[], ?::bytea[], ?::text[], ?::text[], ?::text[], ?::text[], ?::bool[],
                        ?::text[], ?::text[], ?::text[], ?::timestamptz[], ?::bytea[], ?::bytea[], ?::text[], ?::uuid[], ?::text[])
                AS new (serial, ref, issuer_ref, der, issuer, authority, profile, line, digest, names, terms,
                        algorithm, not_after, record_id, holder, identity_ref, user_id, fingerprints)""");

    private static final String CHAIN_VERSION = """
            WITH members AS (SELECT ref, user_id FROM certificates WHERE serial = :key OR (line = :key AND line <> serial)),
            refs AS (SELECT ref FROM members
                     UNION ALL SELECT ref FROM certificates WHERE identity_ref = ANY (ARRAY(SELECT ref FROM members)))
            SELECT (SELECT count(*) FROM members),
                   (SELECT count(*) FROM certificates WHERE user_id = (SELECT user_id FROM members LIMIT 1) AND identity_ref IS NULL),
                   (SELECT count(*) FROM refs) + (SELECT count(*) FROM statuses WHERE certificate = ANY (ARRAY(SELECT ref FROM refs)))""";

    /**
     * Changes with every renewal, KEM certificate and status in a renewal chain, and with every new identity of its user.
     *
     * @param identities of its user, in any chain
     * @param records its certificates, their KEM certificates and the statuses of both
     */
    private record ChainVersion(long members, long identities, long records) {}

    /** Under this key a call remembers the version of the chain that starts with that serial. */
    private record Guarded(Serial chainStart) {}

    /** A certificate that waits for a digest batch, and its SHA-256. */
    public record Unbatched(String serial, ByteString leaf) {}

    private final JdbcClient jdbc;
    private final GroupCommit commits;
    private final Outbox outbox;
    private final MeterRegistry meters;
    private final Map<List<String>, Counter> signed = new ConcurrentHashMap<>();
    private final ApplicationEventPublisher events;

    /** Every chain passes through the same few CAs, whose certificates never change. */
    private final Map<CertificateRef, Registration> authorities = new ConcurrentHashMap<>();

    CertificateStore(
            JdbcClient jdbc,
            GroupCommit commits,
            Outbox outbox,
            MeterRegistry meters,
            ApplicationEventPublisher events) {
        this.events = events;
        this.meters = meters;
        this.jdbc = jdbc;
        this.commits = commits;
        this.outbox = outbox;
    }

    public StoredCertificate saveAndAnnounce(
            Registration registration, CertificateMetadata metadata, CallContext call) {
        StoredCertificate stored = save(registration, metadata, call);
        String algorithm = stored.certificate().publicKey().algorithm().name();
        Counter counter = signed.computeIfAbsent(
                List.of(algorithm, metadata.profile()),
                _ -> Counter.builder("pqtrust.certificates.signed")
                        .description("Certificates signed")
                        .tags("algorithm", algorithm, "profile", metadata.profile())
                        .register(meters));
        GroupCommit.afterCommit(call, counter::increment);
        if (metadata.digest()) {
            GroupCommit.afterCommit(call, () -> events.publishEvent(new DigestStored()));
        }
        return stored;
    }

    /** Does not count it as signed now. One that the ledger has given back is announced too, since a channel may lack it. */
    public StoredCertificate save(Registration registration, CertificateMetadata metadata, CallContext call) {
        Certificate certificate = registration.certificate();
        Optional<ByteString> recordId =
                metadata.digest() ? Optional.empty() : Optional.of(announce(registration, call));
        String algorithm = certificate.publicKey().algorithm().name();
        String names = CertificateSearch.names(certificate, metadata.holder());
        commits.add(
                call,
                INSERT,
                metadata.serialOf(registration.ref()).toString(),
                registration.ref().toString(),
                registration.issuer().toString(),
                certificate.der(),
                metadata.issuer(),
                metadata.authority().toString(),
                metadata.profile(),
                metadata.chainStart().toString(),
                metadata.digest(),
                names,
                arrayLiteral(CertificateSearch.terms(names.lines())),
                algorithm,
                certificate.notAfter(),
                recordId.orElse(null),
                metadata.holder().equals(certificate.subject())
                        ? null
                        : metadata.holder().der(),
                registration.identity().map(CertificateRef::toString).orElse(null),
                certificate.userId().orElse(null),
                arrayLiteral(KeyIndex.entries(certificate.publicKey().fingerprints())));
        var stored = new StoredCertificate(registration, metadata, recordId, Optional.empty());
        commits.remember(stored.serial(), stored, call);
        return stored;
    }

    /** A bulk statement takes an array for each column, and PostgreSQL has no arrays of arrays. */
    private static String arrayLiteral(long[] numbers) {
        return LongStream.of(numbers).mapToObj(Long::toString).collect(Collectors.joining(",", "{", "}"));
    }

    /** Keeps an outside CA's certificate, which a chain of ours passes through. */
    public void saveAndAnnounceOutside(Registration registration, CallContext call) {
        int added = jdbc.sql("INSERT INTO outside_certificates (ref, record) VALUES (?, ?) ON CONFLICT DO NOTHING")
                .params(registration.ref().toString(), registration.toProto().toByteArray())
                .update();
        if (added > 0) {
            announce(registration, call);
        }
    }

    /**
     * Has a certificate that still waits for the ledger go ahead of any backlog, after the identity that it is bound to. The
     * contracts need both to judge the status of a certificate that a user signed.
     */
    public void expedite(StoredCertificate certificate, CallContext call) {
        certificate
                .registration()
                .identity()
                .flatMap(ref -> find(ref.serial(), call))
                .ifPresent(each -> expedite(each, call));
        if (!certificate.metadata().digest()) {
            certificate.recordId().ifPresent(recordId -> outbox.expedite(recordId, call));
        }
    }

    /** Those of these issuers' keys that have certificates waiting for a digest batch. */
    public List<Serial> withUnbatched(String[] keys) {
        return jdbc.sql("""
                        SELECT key FROM unnest(?::text[]) key
                        WHERE EXISTS (SELECT FROM certificates WHERE digest AND record_id IS NULL AND authority = key)""")
                .param(keys)
                .query((row, index) -> Serial.parse(row.getString("key")))
                .list();
    }

    /** The oldest that no other transaction holds. They are this one's until it ends. */
    public List<Unbatched> claimUnbatched(Serial authority, int limit) {
        return jdbc.sql("""
                SELECT serial, sha256(der) AS leaf FROM certificates WHERE digest AND record_id IS NULL AND authority = ?
                ORDER BY number LIMIT ? FOR NO KEY UPDATE SKIP LOCKED""")
                .params(authority.toString(), limit)
                .query((row, index) ->
                        new Unbatched(row.getString("serial"), ByteString.copyFrom(row.getBytes("leaf"))))
                .list();
    }

    /** The same update puts them into the search indexes, so that each row is written again only once. */
    public void noteBatch(String[] serials, ByteString recordId) {
        jdbc.sql("UPDATE certificates SET record_id = ?, indexed = true WHERE serial = ANY (?)")
                .params(recordId.toByteArray(), serials)
                .update();
    }

    /** Puts new certificates into the search indexes, but for those that {@link #noteBatch} will. Returns how many. */
    int index(int limit) {
        return jdbc.sql("""
                        UPDATE certificates SET indexed = true WHERE ctid = ANY (ARRAY(
                            SELECT ctid FROM certificates WHERE NOT indexed AND record_id IS NOT NULL
                            LIMIT ? FOR NO KEY UPDATE SKIP LOCKED))""").param(limit).update();
    }

    /** Adds some of the certificates that 0.1.0 stored to the {@link KeyIndex}. Returns whether there were any. */
    public boolean indexOldKeys() {
        List<Map.Entry<String, long[]>> rows = jdbc.sql("""
                        SELECT serial, der FROM certificates WHERE fingerprints IS NULL
                        ORDER BY number LIMIT 200 FOR NO KEY UPDATE SKIP LOCKED""")
                .query((row, index) -> Map.entry(
                        row.getString("serial"), KeyIndex.entries(KeyIndex.fingerprints(row.getBytes("der")))))
                .list();
        rows.forEach(row -> jdbc.sql("UPDATE certificates SET fingerprints = ? WHERE serial = ?")
                .params(row.getValue(), row.getKey())
                .update());
        return !rows.isEmpty();
    }

    /** A CA's own certificate is urgent, since its statuses and heartbeats are deferred without it. */
    private ByteString announce(Registration registration, CallContext call) {
        Certificate certificate = registration.certificate();
        return certificate.isCa() && !certificate.isDelegated()
                ? outbox.addUrgent(registration.toRecord(), call)
                : outbox.add(registration.toRecord(), call);
    }

    public StoredCertificate get(Serial serial, CallContext call) {
        return find(serial, call)
                .orElseThrow(() -> new ProblemException(
                        ProblemCode.UNKNOWN_CERTIFICATE, "this CA has issued no certificate with serial " + serial));
    }

    public Optional<StoredCertificate> find(Serial serial, CallContext call) {
        return commits.uncommitted(serial, StoredCertificate.class, call)
                .or(() -> select("WHERE serial = :key", serial).stream().findFirst());
    }

    public Optional<StoredCertificate> find(CertificateRef ref, CallContext call) {
        Predicate<StoredCertificate> same =
                stored -> stored.registration().ref().equals(ref);
        return find(ref.serial(), call)
                .filter(same)
                .or(() -> find(ref.alias(), call).filter(same));
    }

    public Optional<Registration> registration(CertificateRef ref, CallContext call) {
        return Optional.ofNullable(authorities.get(ref)).or(() -> {
            Optional<Registration> found =
                    find(ref, call).map(StoredCertificate::registration).or(() -> outside(ref));
            found.filter(stored ->
                            stored.certificate().isCa() && !stored.certificate().isDelegated())
                    .ifPresent(authority -> authorities.put(ref, authority));
            return found;
        });
    }

    /** Those of these certificates that this CA has stored. */
    public Set<CertificateRef> stored(Collection<CertificateRef> refs) {
        return jdbc.sql("SELECT ref FROM certificates WHERE serial = ANY (?)")
                .param(refs.stream()
                        .map(ref -> ref.serial().toString())
                        .distinct()
                        .toArray(String[]::new))
                .query((row, index) -> CertificateRef.parse(row.getString("ref")))
                .set();
    }

    /** The certificate with its earlier and later renewals, oldest first. */
    public List<StoredCertificate> renewalChain(StoredCertificate member) {
        return select(
                "WHERE serial = :key OR (line = :key AND line <> serial) ORDER BY number",
                member.metadata().chainStart());
    }

    /** The identity certificates that carry a user's id, oldest first: renewals, other devices, and continuations. */
    public List<StoredCertificate> identities(UUID user) {
        return select("WHERE user_id = :key::uuid AND identity_ref IS NULL ORDER BY number", user);
    }

    /** An identity's KEM certificates, oldest first. */
    public List<StoredCertificate> boundTo(StoredCertificate identity) {
        return select(
                "WHERE identity_ref = :key ORDER BY number",
                identity.registration().ref());
    }

    /**
     * Lets the caller commit only if nobody else has renewed, revoked, held or certified a KEM key in this renewal chain
     * meanwhile, so that nothing new slips past a revocation.
     */
    public void guardChain(StoredCertificate member, CallContext call) {
        Serial first = member.metadata().chainStart();
        // Nobody else knows of a chain that this call has begun.
        if (commits.uncommitted(first, StoredCertificate.class, call).isEmpty()
                && guardedVersion(member, call).isEmpty()) {
            ChainVersion version = commits.guard(
                    DatabaseLock.onRow("SELECT FROM certificates WHERE serial = ?", first.toString()),
                    () -> jdbc.sql(CHAIN_VERSION)
                            .param("key", first.toString())
                            .query((row, index) -> new ChainVersion(row.getLong(1), row.getLong(2), row.getLong(3)))
                            .single(),
                    call);
            commits.remember(new Guarded(first), version, call);
        }
    }

    /** The same, and returns the certificate as it is now. */
    public StoredCertificate guardChainAndReload(StoredCertificate member, CallContext call) {
        guardChain(member, call);
        return get(member.serial(), call);
    }

    /** Whether the call's guard has shown that the certificate has no renewal and its user no other identity, which saves asking. */
    public boolean isKnownAlone(StoredCertificate certificate, CallContext call) {
        return guardedVersion(certificate, call)
                .filter(version -> version.members() == 1 && version.identities() <= 1)
                .isPresent();
    }

    private Optional<ChainVersion> guardedVersion(StoredCertificate member, CallContext call) {
        return commits.uncommitted(new Guarded(member.metadata().chainStart()), ChainVersion.class, call);
    }

    public void noteRenewal(StoredCertificate renewed, StoredCertificate successor, CallContext call) {
        commits.add(
                call,
                "UPDATE certificates SET renewed_by = ? WHERE serial = ?",
                successor.serial().toString(),
                renewed.serial().toString());
    }

    private Optional<Registration> outside(CertificateRef ref) {
        return jdbc.sql("SELECT record FROM outside_certificates WHERE ref = ?")
                .param(ref.toString())
                .query(Sql.message(CertificateRecord.parser()))
                .optional()
                .map(Registration::of);
    }

    private List<StoredCertificate> select(String condition, Object key) {
        return jdbc.sql(SELECT + condition)
                .param("key", key.toString())
                .query((row, index) -> read(row))
                .list();
    }

    private static StoredCertificate read(ResultSet row) throws SQLException {
        var registration = new Registration(
                CertificateRef.parse(row.getString("ref")),
                Certificate.decode(row.getBytes("der")),
                CertificateRef.parse(row.getString("issuer_ref")),
                Optional.ofNullable(row.getString("identity_ref")).map(CertificateRef::parse));
        var metadata = new CertificateMetadata(
                row.getString("issuer"),
                Serial.parse(row.getString("authority")),
                row.getString("profile"),
                Serial.parse(row.getString("line")),
                Optional.ofNullable(row.getBytes("holder"))
                        .map(Name::decode)
                        .orElse(registration.certificate().subject()),
                row.getBoolean("digest"),
                row.getString("holder_profile"));
        return new StoredCertificate(
                registration,
                metadata,
                Optional.ofNullable(row.getBytes("record_id")).map(ByteString::copyFrom),
                Optional.ofNullable(row.getString("renewed_by")).map(Serial::parse));
    }
}
