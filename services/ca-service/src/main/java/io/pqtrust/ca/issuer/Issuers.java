package io.pqtrust.ca.issuer;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.ca.v1.IssuerPolicy;
import io.pqtrust.ca.profile.ProfileRules;
import io.pqtrust.ca.signing.Signers;
import io.pqtrust.ca.store.CertificateStore;
import io.pqtrust.ca.store.IssuerKeyStore;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.kit.Sql;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.database.RevisionCache;
import io.pqtrust.kit.database.Revisions;
import io.pqtrust.kit.sealing.SealedColumn;
import io.pqtrust.kit.serving.Page;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.x509.CertificateRequest;
import io.pqtrust.pki.x509.Serial;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The issuers and their keys. A key is opened once, and a change of the current one holds on all replicas at once. */
@Component
public final class Issuers {
    record Listed(long number, String name) {}

    /** A key that an outside CA has yet to certify. */
    record PendingKey(CertificateRequest request, ByteString handle) {}

    /** What is stored of an issuer. Its keys are by their certificates' serials, oldest first. */
    record Row(String name, boolean retired, IssuerPolicy policy, List<Serial> keys, Optional<PendingKey> waiting) {
        Optional<Serial> current() {
            return keys.isEmpty() ? Optional.empty() : Optional.of(keys.getLast());
        }

        Row requireInService() {
            if (retired) {
                throw new ProblemException(
                        ProblemCode.POLICY_VIOLATION, "the issuer " + name + " is retired; choose another");
            }
            return this;
        }
    }

    private final JdbcClient jdbc;
    private final CertificateStore certificates;
    private final Map<Serial, IssuerKey> opened = new ConcurrentHashMap<>();

    private final RevisionCache<String, Row> rows;

    private final Signers signers;
    private final IssuerKeyStore keyStore;

    Issuers(
            JdbcClient jdbc,
            CertificateStore certificates,
            Revisions revisions,
            Signers signers,
            IssuerKeyStore keyStore) {
        rows = revisions.cache(Revisions.RULES);

        this.jdbc = jdbc;
        this.certificates = certificates;
        this.signers = signers;
        this.keyStore = keyStore;
    }

    /** The issuer's current key, whether or not it may still issue. */
    public IssuerKey named(String name, CallContext call) {
        return current(row(name, call), call);
    }

    /** The current key of an issuer that is not retired. An empty name picks the default. */
    public IssuerKey active(String name, CallContext call) {
        return current(row(IssuerKey.orDefault(name), call).requireInService(), call);
    }

    public IssuerKey generation(String name, int generation, CallContext call) {
        List<Serial> all = row(name, call).keys();
        if (generation < 1 || generation > all.size()) {
            throw new ProblemException(
                    ProblemCode.UNKNOWN_ISSUER,
                    "the issuer " + name + " has no key of generation " + Integer.toUnsignedString(generation));
        }
        return withSerial(all.get(generation - 1), call);
    }

    /** The key that states a certificate's status. */
    public IssuerKey authorityOver(StoredCertificate certificate, CallContext call) {
        return withSerial(certificate.metadata().authority(), call);
    }

    public IssuerKey withSerial(Serial serial, CallContext call) {
        IssuerKey issuer = opened.get(serial);
        if (issuer == null) {
            issuer = open(serial, call);
            opened.put(serial, issuer);
        }
        return issuer;
    }

    /** Every key of every issuer, oldest first. */
    public List<IssuerKey> allKeys(CallContext call) {
        return keyStore.certificates(call).keySet().stream()
                .map(serial -> withSerial(serial, call))
                .toList();
    }

    /** The key that this certificate is for, if it is one of this CA's. */
    public Optional<IssuerKey> key(CertificateRef certificate) {
        return allKeys(CallContext.internal()).stream()
                .filter(key -> key.registration().ref().equals(certificate))
                .findFirst();
    }

    /** Refuses a serial that outside CAs gave to several keys, and takes an alias for the serial that its key is stored under. */
    public Serial resolve(Serial named, CallContext call) {
        List<IssuerKey> keys = allKeys(call).stream()
                .filter(key -> key.registration().ref().serial().equals(named)
                        || key.registration().ref().alias().equals(named))
                .toList();
        if (keys.size() > 1) {
            throw new ProblemException(
                    ProblemCode.AMBIGUOUS,
                    "several outside CAs gave the serial " + named + " to issuers; in its place give "
                            + keys.stream()
                                    .map(key -> key.registration().ref().alias() + " for " + key.name() + " ("
                                            + key.certificate().subject() + ")")
                                    .collect(Collectors.joining(" or ")));
        }
        return keys.isEmpty() ? named : keys.getFirst().serial();
    }

    public List<String> names() {
        return jdbc.sql("SELECT name FROM issuers ORDER BY name")
                .query((row, index) -> row.getString("name"))
                .list();
    }

    Row row(String name, CallContext call) {
        return rows.get(name, this::read, call);
    }

    @Bean
    static SealedColumn sealedWaitingKeys() {
        return new SealedColumn(
                "issuers",
                "name",
                "waiting_handle",
                "waiting_request",
                (row, index) -> Signers.context(
                        CertificateRequest.decode(row.getBytes(1)).publicKey()));
    }

    private Row read(String name) {
        List<Serial> keys = keyStore.all().stream()
                .filter(key -> key.issuer().equals(name))
                .map(IssuerKeyStore.Stored::serial)
                .toList();
        return jdbc.sql("SELECT retired, policy, waiting_handle, waiting_request FROM issuers WHERE name = ?")
                .param(name)
                .query((row, index) -> new Row(
                        name,
                        row.getBoolean("retired"),
                        Records.stored(IssuerPolicy.parser(), row.getBytes("policy")),
                        keys,
                        waiting(row)))
                .optional()
                .orElseThrow(() -> new ProblemException(
                        ProblemCode.UNKNOWN_ISSUER, "there is no issuer \"" + name + "\"; the issuers are " + names()));
    }

    List<Listed> oldestFirst(Page page) {
        return jdbc.sql("SELECT number, name FROM issuers WHERE number > ? ORDER BY number LIMIT ?")
                .params(page.after().orElse(0), page.fetch())
                .query((row, index) -> new Listed(row.getLong("number"), row.getString("name")))
                .list();
    }

    /** Makes replicas take turns at changing issuers, until the transaction ends. */
    void lock() {
        Sql.lock(jdbc, "issuers");
    }

    /** Stores an issuer that has no key yet. */
    void add(String name) {
        lock();
        if (jdbc.sql("INSERT INTO issuers (name) VALUES (?) ON CONFLICT DO NOTHING")
                        .param(name)
                        .update()
                == 0) {
            throw new ProblemException(
                    ProblemCode.ALREADY_EXISTS, "the issuer " + name + " exists; choose another name");
        }
    }

    /** Makes a certified key the issuer's current one. Without a parent here, it answers for its own status. */
    IssuerKey addKey(
            String name,
            Optional<IssuerKey> parent,
            Registration registration,
            Signers.GeneratedKey key,
            CallContext call) {
        Row before = row(name, call);
        CertificateRef ref = registration.ref();
        // Outside CAs choose their own serials, and many count from 1.
        Serial serial =
                parent.isEmpty() && certificates.find(ref.serial(), call).isPresent() ? ref.alias() : ref.serial();
        var issuer = new IssuerKey(name, before.keys().size() + 1, serial, registration, key.signer());
        StoredCertificate stored = certificates.saveAndAnnounce(
                registration,
                parent.orElse(issuer)
                        .metadata(
                                ProfileRules.AUTHORITY,
                                issuer.serial(),
                                issuer.certificate().subject(),
                                false),
                call);
        before.current().ifPresent(old -> certificates.noteRenewal(certificates.get(old, call), stored, call));
        keyStore.add(
                serial,
                name,
                issuer.generation(),
                key.handle(),
                issuer.certificate().notAfter());
        jdbc.sql("UPDATE issuers SET waiting_handle = NULL, waiting_request = NULL WHERE name = ?")
                .param(name)
                .update();
        return issuer;
    }

    void await(String name, PendingKey waiting) {
        jdbc.sql("UPDATE issuers SET waiting_handle = ?, waiting_request = ? WHERE name = ?")
                .params(waiting.handle().toByteArray(), waiting.request().der(), name)
                .update();
    }

    void setPolicy(String name, IssuerPolicy policy) {
        jdbc.sql("UPDATE issuers SET policy = ? WHERE name = ?")
                .params(policy.toByteArray(), name)
                .update();
    }

    void retire(String name) {
        lock();
        jdbc.sql("UPDATE issuers SET retired = true, waiting_handle = NULL, waiting_request = NULL WHERE name = ?")
                .param(name)
                .update();
    }

    private IssuerKey current(Row row, CallContext call) {
        return withSerial(
                row.current()
                        .orElseThrow(() -> new ProblemException(
                                ProblemCode.MISSING_DEPENDENCY,
                                "the issuer " + row.name()
                                        + " waits for its certificate; import the chain that the outside CA signed")),
                call);
    }

    private IssuerKey open(Serial serial, CallContext call) {
        Registration registration = certificates.get(serial, call).registration();
        IssuerKeyStore.Stored key = keyStore.get(serial);
        return new IssuerKey(
                key.issuer(),
                key.generation(),
                serial,
                registration,
                signers.open(registration.certificate().publicKey(), keyStore.handle(serial)));
    }

    private static Optional<PendingKey> waiting(ResultSet row) throws SQLException {
        byte[] request = row.getBytes("waiting_request");
        return request == null
                ? Optional.empty()
                : Optional.of(new PendingKey(
                        CertificateRequest.decode(request), ByteString.copyFrom(row.getBytes("waiting_handle"))));
    }
}
