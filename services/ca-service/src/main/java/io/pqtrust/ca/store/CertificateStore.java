package io.pqtrust.ca.store;

import com.google.protobuf.ByteString;
import io.micrometer.core.instrument.MeterRegistry;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.kit.Sql;
import io.pqtrust.kit.outbox.Outbox;
import io.pqtrust.kit.serving.Page;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.Serial;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The CA's certificates. Storing one and announcing it to the ledger are one act. */
@Component
public final class CertificateStore {
    /** The number counts this CA's certificates in the order they were stored. */
    public record Listed(long number, Serial serial) {}

    private static final String SELECT =
            "SELECT ref, issuer_ref, identity_ref, der, issuer, profile, record_id FROM certificates ";

    private final JdbcClient jdbc;
    private final Outbox outbox;
    private final MeterRegistry meters;

    /** Every chain passes through the same few CAs, whose certificates never change. */
    private final Map<CertificateRef, Registration> authorities = new ConcurrentHashMap<>();

    CertificateStore(JdbcClient jdbc, Outbox outbox, MeterRegistry meters) {
        this.meters = meters;
        this.jdbc = jdbc;
        this.outbox = outbox;
    }

    public StoredCertificate saveAndAnnounce(Registration registration, String issuer, String profile) {
        Certificate certificate = registration.certificate();
        ByteString recordId = outbox.add(registration.toRecord());
        jdbc.sql("""
                        INSERT INTO certificates (serial, ref, issuer_ref, der, issuer, profile, record_id,
                                                  subject, algorithm, not_after, identity_ref, user_id)
                        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""")
                .params(
                        certificate.serial().toString(),
                        registration.ref().toString(),
                        registration.issuer().toString(),
                        certificate.der(),
                        issuer,
                        profile,
                        recordId.toByteArray(),
                        certificate.subject().toString(),
                        certificate.publicKey().algorithm().name(),
                        Sql.time(certificate.notAfter()))
                .param(registration.identity().map(CertificateRef::toString).orElse(null))
                .param(certificate.userId().orElse(null))
                .update();
        meters.counter(
                        "pqtrust.certificates.signed",
                        "algorithm",
                        certificate.publicKey().algorithm().name(),
                        "profile",
                        profile)
                .increment();
        return new StoredCertificate(registration, issuer, profile, recordId);
    }

    public StoredCertificate get(Serial serial) {
        return find(serial)
                .orElseThrow(() -> new ProblemException(
                        ProblemCode.UNKNOWN_CERTIFICATE, "this CA has issued no certificate with serial " + serial));
    }

    public Optional<Registration> registration(CertificateRef ref) {
        return Optional.ofNullable(authorities.get(ref)).or(() -> {
            Optional<Registration> found = find(ref.serial())
                    .map(StoredCertificate::registration)
                    .filter(stored -> stored.ref().equals(ref));
            found.filter(stored -> stored.certificate().isCa()
                            && stored.certificate().userId().isEmpty())
                    .ifPresent(authority -> authorities.put(ref, authority));
            return found;
        });
    }

    /** Gives serials, since a page of the largest certificates would not fit in memory at once. */
    public List<Listed> newestFirst(Page page) {
        return jdbc.sql("SELECT number, serial FROM certificates WHERE number < ? ORDER BY number DESC LIMIT ?")
                .params(page.after().orElse(Long.MAX_VALUE), page.fetch())
                .query((row, index) -> new Listed(row.getLong("number"), Serial.parse(row.getString("serial"))))
                .list();
    }

    private Optional<StoredCertificate> find(Serial serial) {
        return jdbc.sql(SELECT + "WHERE serial = ?")
                .param(serial.toString())
                .query((row, index) -> read(row))
                .optional();
    }

    private static StoredCertificate read(ResultSet row) throws SQLException {
        var registration = new Registration(
                CertificateRef.parse(row.getString("ref")),
                Certificate.decode(row.getBytes("der")),
                CertificateRef.parse(row.getString("issuer_ref")),
                Optional.ofNullable(row.getString("identity_ref")).map(CertificateRef::parse));
        return new StoredCertificate(
                registration,
                row.getString("issuer"),
                row.getString("profile"),
                ByteString.copyFrom(row.getBytes("record_id")));
    }
}
