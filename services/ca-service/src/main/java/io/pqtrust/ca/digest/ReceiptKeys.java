package io.pqtrust.ca.digest;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.pqtrust.ca.issuer.IssuerKey;
import io.pqtrust.ca.issuer.IssuerSnapshot;
import io.pqtrust.ca.issuer.IssuerSnapshots;
import io.pqtrust.ca.profile.ProfileRules;
import io.pqtrust.ca.signing.Signers;
import io.pqtrust.ca.store.CertificateStore;
import io.pqtrust.crypto.Signer;
import io.pqtrust.kit.Sql;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.sealing.SealedColumn;
import io.pqtrust.pki.receipt.ReceiptKey;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.Serial;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Each issuer key's receipt key. It is made when it is first needed, and again once it is held or revoked. */
@Component
public final class ReceiptKeys {
    /** A receipt key, with its certificate. */
    public record Key(Certificate certificate, Signer signer) {}

    private final JdbcClient jdbc;
    private final TransactionTemplate transactions;
    private final Signers keys;
    private final IssuerSnapshots snapshots;
    private final CertificateStore store;
    private final Map<Serial, Key> opened = new ConcurrentHashMap<>();

    ReceiptKeys(
            JdbcClient jdbc,
            TransactionTemplate transactions,
            Signers keys,
            IssuerSnapshots snapshots,
            CertificateStore store) {
        this.jdbc = jdbc;
        this.transactions = transactions;
        this.keys = keys;
        this.snapshots = snapshots;
        this.store = store;
    }

    /** An issuer that is retired or revoked has one too, since it still answers for what it signed. */
    public Key of(IssuerKey issuer, CallContext call) {
        Serial serial = current(issuer)
                .orElseGet(() -> requireNonNull(transactions.execute(transaction -> {
                    Sql.lock(jdbc, "receipt keys");
                    return current(issuer).orElseGet(() -> make(issuer, call));
                })));
        return opened.computeIfAbsent(serial, each -> open(each, call));
    }

    @Bean
    static SealedColumn sealedReceiptKeys() {
        return Signers.handlesIn("receipt_keys");
    }

    private Optional<Serial> current(IssuerKey issuer) {
        return jdbc.sql("""
                SELECT k.serial FROM receipt_keys k JOIN certificates c USING (serial)
                WHERE k.authority = ? AND NOT EXISTS (SELECT FROM blocked WHERE certificate = c.ref)
                ORDER BY c.number DESC LIMIT 1""")
                .param(issuer.serial().toString())
                .query((row, index) -> Serial.parse(row.getString("serial")))
                .optional();
    }

    /** Every batch carries its certificate, so that is itself anchored as a digest. */
    private Serial make(IssuerKey issuer, CallContext call) {
        Signers.GeneratedKey key = keys.generate(ReceiptKey.ALGORITHM, call);
        IssuerSnapshot rules = snapshots.of(issuer, call);
        Registration signed = rules.prepareOffLedger(
                        ReceiptKey.draft(rules.path(), key.signer().publicKey()))
                .sign();
        Serial serial = signed.ref().serial();
        store.saveAndAnnounce(
                signed,
                issuer.metadata(
                        ProfileRules.RECEIPTS, serial, signed.certificate().subject(), true),
                call);
        jdbc.sql("INSERT INTO receipt_keys (serial, authority, handle) VALUES (?, ?, ?)")
                .params(
                        serial.toString(),
                        issuer.serial().toString(),
                        key.handle().toByteArray())
                .update();
        return serial;
    }

    private Key open(Serial serial, CallContext call) {
        Certificate certificate = store.get(serial, call).certificate();
        byte[] handle = jdbc.sql("SELECT handle FROM receipt_keys WHERE serial = ?")
                .param(serial.toString())
                .query(byte[].class)
                .single();
        return new Key(certificate, keys.open(certificate.publicKey(), ByteString.copyFrom(handle)));
    }
}
