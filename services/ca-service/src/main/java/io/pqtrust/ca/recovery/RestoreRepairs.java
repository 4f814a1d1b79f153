package io.pqtrust.ca.recovery;

import io.pqtrust.api.Timestamps;
import io.pqtrust.api.ca.v1.Recovery;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.ca.code.Codes;
import io.pqtrust.ca.issuer.IssuerKey;
import io.pqtrust.ca.issuer.Issuers;
import io.pqtrust.ca.recovery.RestoreFindings.Kind;
import io.pqtrust.ca.revocation.Revocations;
import io.pqtrust.ca.revocation.StatusSigner;
import io.pqtrust.ca.store.CertificateStore;
import io.pqtrust.ca.store.RestoreState;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.kit.Sql;
import io.pqtrust.kit.token.OperatorTokens;
import io.pqtrust.pki.x509.Serial;
import java.time.Clock;
import java.time.Instant;
import java.util.Map;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** What a restored database needs, once the ledger's records are back in it, before it may sign again. */
@Component
final class RestoreRepairs {
    private final RestoreFindings findings;
    private final RestoreState restoreState;
    private final Issuers issuers;
    private final Revocations revocations;
    private final StatusSigner signer;
    private final BarredKeyBackfill bars;
    private final CertificateStore store;
    private final Codes codes;
    private final OperatorTokens tokens;
    private final JdbcClient jdbc;
    private final Clock clock;

    RestoreRepairs(
            RestoreFindings findings,
            RestoreState restoreState,
            Issuers issuers,
            Revocations revocations,
            StatusSigner signer,
            BarredKeyBackfill bars,
            CertificateStore store,
            Codes codes,
            OperatorTokens tokens,
            JdbcClient jdbc,
            Clock clock) {
        this.findings = findings;
        this.restoreState = restoreState;
        this.issuers = issuers;
        this.revocations = revocations;
        this.signer = signer;
        this.bars = bars;
        this.store = store;
        this.codes = codes;
        this.tokens = tokens;
        this.jdbc = jdbc;
        this.clock = clock;
    }

    /** Runs in the caller's transaction. */
    Recovery make() {
        // First, so that it waits for any code that is being made, and the codes are cancelled after that.
        int revokedTokens = tokens.revokeAllButFirst();
        Map<String, Long> counts = findings.of(Kind.STATUS_COUNT);
        long lostStatuses = 0;
        for (IssuerKey key : issuers.allKeys()) {
            lostStatuses +=
                    signer.numberFrom(key, counts.getOrDefault(key.serial().toString(), 0L));
        }
        findings.of(Kind.DISPLACED_REVOCATION)
                .forEach((serial, reason) -> revocations.revoke(
                        store.get(Serial.parse(serial)), RevocationReason.forNumber(reason.intValue())));
        endEscapedRenewals();
        bars.barRecovered();
        Instant backupTime = restoreState.lastKnownAt();
        // A key's lists are at least a second apart, so no lost one has a number beyond this.
        jdbc.sql(
                        "UPDATE crls SET der = NULL, number = number + greatest(0, ceil(extract(epoch FROM ? - least(made_at, ?))))")
                .params(Sql.time(clock.instant()), Sql.time(backupTime))
                .update();
        // Has each key send a heartbeat now.
        jdbc.sql("UPDATE issuer_keys SET heartbeat_count = -1").update();
        // Any of them may have been answered since.
        jdbc.sql("DELETE FROM kem_challenges").update();
        return findings.close(
                Recovery.newBuilder()
                        .setBackupTime(Timestamps.of(backupTime))
                        .setFinishedAt(Timestamps.of(clock.instant()))
                        .setRevokedTokens(revokedTokens)
                        .setCancelledCodes(codes.cancelAll()),
                lostStatuses);
    }

    /** A CA that worked on before it noticed the restore may have renewed what it had forgotten to be held or revoked. */
    private void endEscapedRenewals() {
        record Renewal(Serial serial, Instant blockedAt, RevocationReason reason) {}
        jdbc.sql("""
                        SELECT c.renewed_by, b.time, b.reason FROM blocked b JOIN certificates c USING (serial)
                        WHERE c.renewed_by IS NOT NULL AND b.reason <> ? AND b.certificate IN (
                            SELECT certificate FROM statuses JOIN findings ON kind = ? AND subject = encode(record_id, 'hex'))""")
                .params(RevocationReason.REVOCATION_REASON_SUPERSEDED_VALUE, Kind.STATUS.name())
                .query((row, index) -> new Renewal(
                        Serial.parse(row.getString("renewed_by")),
                        Sql.instant(row, "time"),
                        RevocationReason.forNumber(row.getInt("reason"))))
                .list()
                .forEach(renewal -> {
                    StoredCertificate successor = store.get(renewal.serial());
                    if (!successor.isAuthority()
                            && successor
                                    .certificate()
                                    .notBefore()
                                    .plus(IssuerKey.BACKDATING)
                                    .isAfter(renewal.blockedAt())) {
                        revocations.revoke(successor, renewal.reason());
                    }
                });
    }
}
