package io.pqtrust.ca.audit;

import io.pqtrust.api.Timestamps;
import io.pqtrust.api.record.v1.AuditHead;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.ca.issuer.ConsortiumId;
import io.pqtrust.ca.issuer.IssuerKey;
import io.pqtrust.ca.issuer.Issuers;
import io.pqtrust.ca.store.RestoreState;
import io.pqtrust.kit.Sql;
import io.pqtrust.kit.Worker;
import io.pqtrust.kit.audit.AuditLog;
import io.pqtrust.kit.outbox.Outbox;
import io.pqtrust.kit.time.SigningTimes;
import io.pqtrust.kit.token.BootstrapToken;
import io.pqtrust.pki.audit.AuditChain;
import io.pqtrust.pki.record.Purpose;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Signs the audit log's head at intervals, while the log grows, and at once when a token or a code is ended. */
@Component
final class AuditAnchorer extends Worker {
    private static final Logger LOG = LoggerFactory.getLogger(AuditAnchorer.class);

    private record Head(AuditChain position, Instant time, boolean provisional) {}

    private final RestoreState restoreState;
    private final AuditLog log;
    private final Issuers issuers;
    private final ConsortiumId consortium;
    private final Outbox outbox;
    private final BootstrapToken firstToken;
    private final JdbcClient jdbc;
    private final TransactionTemplate transactions;
    private final Clock clock;
    private final Duration interval;

    /** @param interval how often the head of the audit log is anchored, while the log grows */
    AuditAnchorer(
            RestoreState restoreState,
            AuditLog log,
            Issuers issuers,
            ConsortiumId consortium,
            Outbox outbox,
            BootstrapToken firstToken,
            JdbcClient jdbc,
            TransactionTemplate transactions,
            Clock clock,
            @Value("${pqtrust.ca.audit-anchor-interval:60s}") Duration interval) {
        super("audit-anchorer", Duration.ofSeconds(1));
        this.restoreState = restoreState;
        this.log = log;
        this.issuers = issuers;
        this.consortium = consortium;
        this.outbox = outbox;
        this.firstToken = firstToken;
        this.jdbc = jdbc;
        this.transactions = transactions;
        this.clock = clock;
        this.interval = interval;
    }

    @Override
    protected boolean step() {
        if (restoreState.isHeld()) {
            return false;
        }
        Instant now = clock.instant();
        transactions.executeWithoutResult(transaction -> jdbc.sql("""
                        SELECT sequence, hash, signed_at, provisional FROM audit_head
                        WHERE signed_at <= ? OR signed_at > ? OR EXISTS (SELECT FROM audit_head_requests) FOR UPDATE SKIP LOCKED""")
                .params(Sql.time(now.minus(interval)), Sql.time(now.plus(SigningTimes.MAX_LEAD)))
                .query((row, index) -> new Head(
                        new AuditChain(row.getLong("sequence"), HexFormat.of().formatHex(row.getBytes("hash"))),
                        Sql.instant(row, "signed_at"),
                        row.getBoolean("provisional")))
                .optional()
                .ifPresent(last -> anchor(last, now)));
        return false;
    }

    private void anchor(Head signed, Instant now) {
        AuditChain last = signed.position();
        AuditChain newest = log.head();
        // Either that head or the clock is wrong. Signing now, and once more later, leaves a sound head in both cases.
        boolean wentBack = signed.time().isAfter(now.plus(SigningTimes.MAX_LEAD));
        if (newest.equals(AuditChain.START) || (newest.equals(last) && !wentBack && !signed.provisional())) {
            return;
        }
        Instant time =
                wentBack || now.isAfter(signed.time()) ? now : signed.time().plusMillis(1);
        Optional<IssuerKey> signer = signer();
        if (signer.isEmpty()) {
            return;
        }
        jdbc.sql("DELETE FROM audit_head_requests").update();
        var head = AuditHead.newBuilder()
                .setSigner(signer.get().registration().ref().toId())
                .setTime(Timestamps.of(time))
                .setPosition(newest.toProto())
                .addAllRevokedFirstTokens(firstToken.revokedTags());
        // Naming the last head lets the ledger drop it, so the claim is checked and not taken from the table.
        if (newest.equals(last)) {
            LOG.info("Signing the audit log's head again, since the clock has jumped");
        } else if (log.verify(last, newest.sequence()).end().equals(newest)) {
            head.setPrevious(last.toProto());
        } else {
            LOG.error(
                    "The audit log has been altered: it no longer leads from entry {} to entry {}",
                    last.sequence(),
                    newest.sequence());
        }
        outbox.replace(
                "audit head",
                LedgerRecord.newBuilder()
                        .setAuditHead(Purpose.AUDIT_HEAD.sign(
                                consortium.value(), head.build(), signer.get().key()))
                        .build());
        jdbc.sql("UPDATE audit_head SET sequence = ?, hash = ?, signed_at = ?, provisional = ?")
                .params(newest.sequence(), HexFormat.of().parseHex(newest.hash()), Sql.time(time), wentBack)
                .update();
    }

    private Optional<IssuerKey> signer() {
        List<String> names = issuers.names();
        return (names.contains(IssuerKey.DEFAULT)
                        ? Optional.of(IssuerKey.DEFAULT)
                        : names.stream().findFirst())
                .map(issuers::named);
    }
}
