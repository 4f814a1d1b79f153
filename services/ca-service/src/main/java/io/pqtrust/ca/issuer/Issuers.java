package io.pqtrust.ca.issuer;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.ca.store.CertificateStore;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.kit.sealing.Sealer;
import io.pqtrust.kit.serving.Page;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.x509.Serial;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The issuers and their keys, which are stored sealed and opened once. */
@Component
public final class Issuers {
    record Listed(long number, String name) {}

    private final JdbcClient jdbc;
    private final Sealer sealer;
    private final CertificateStore certificates;
    private final Map<String, Issuer> opened = new ConcurrentHashMap<>();

    Issuers(JdbcClient jdbc, Sealer sealer, CertificateStore certificates) {
        this.jdbc = jdbc;
        this.sealer = sealer;
        this.certificates = certificates;
    }

    public Issuer named(String name) {
        Issuer issuer = opened.get(name);
        if (issuer == null) {
            issuer = load(name);
            opened.put(name, issuer);
        }
        return issuer;
    }

    public List<String> names() {
        return jdbc.sql("SELECT name FROM issuers ORDER BY name")
                .query((row, index) -> row.getString("name"))
                .list();
    }

    public Issuer namedOrDefault(String name) {
        return named(name.isEmpty() ? Issuer.DEFAULT : name);
    }

    List<Listed> oldestFirst(Page page) {
        return jdbc.sql(
                        "SELECT number, name FROM issuers JOIN certificates USING (serial) WHERE number > ? ORDER BY number LIMIT ?")
                .params(page.after().orElse(0), page.fetch())
                .query((row, index) -> new Listed(row.getLong("number"), row.getString("name")))
                .list();
    }

    /** Makes replicas take turns at making issuers, until the transaction ends. */
    void lock() {
        jdbc.sql("SELECT pg_advisory_xact_lock(hashtext('issuers'))").query().listOfRows();
    }

    /** Keeps the name free until the transaction ends. */
    void reserve(String name) {
        lock();
        if (names().contains(name)) {
            throw new ProblemException(
                    ProblemCode.ALREADY_EXISTS, "the issuer " + name + " exists; choose another name");
        }
    }

    /** Stores a new issuer, and announces its certificate. */
    Issuer add(String name, String signedBy, Registration registration, PrivateKey key) {
        certificates.saveAndAnnounce(registration, signedBy, "ca");
        jdbc.sql("INSERT INTO issuers (name, serial, sealed_key) VALUES (?, ?, ?)")
                .params(
                        name,
                        registration.ref().serial().toString(),
                        sealer.seal(keyContext(registration), key.encoded()))
                .update();
        return new Issuer(name, registration, key);
    }

    private Issuer load(String name) {
        record Row(Serial serial, ByteString sealedKey) {}
        Row stored = jdbc.sql("SELECT serial, sealed_key FROM issuers WHERE name = ?")
                .param(name)
                .query((row, index) ->
                        new Row(Serial.parse(row.getString("serial")), ByteString.copyFrom(row.getBytes("sealed_key"))))
                .optional()
                .orElseThrow(() -> new ProblemException(
                        ProblemCode.UNKNOWN_ISSUER, "there is no issuer \"" + name + "\"; the issuers are " + names()));
        Registration registration = certificates.get(stored.serial()).registration();
        return new Issuer(
                name,
                registration,
                PrivateKey.decode(
                        sealer.open(keyContext(registration), stored.sealedKey().toByteArray())));
    }

    private static String keyContext(Registration issuer) {
        return "issuer key "
                + HexFormat.of().formatHex(issuer.certificate().publicKey().hash());
    }
}
