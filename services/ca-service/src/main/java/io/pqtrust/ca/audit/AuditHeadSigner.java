package io.pqtrust.ca.audit;

import io.pqtrust.api.Timestamps;
import io.pqtrust.api.record.v1.AuditHead;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.ca.issuer.ConsortiumId;
import io.pqtrust.ca.issuer.IssuerKey;
import io.pqtrust.ca.issuer.Issuers;
import io.pqtrust.kit.audit.AuditLog;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.outbox.Outbox;
import io.pqtrust.kit.time.SigningTimes;
import io.pqtrust.kit.token.BootstrapToken;
import io.pqtrust.pki.audit.AuditChain;
import io.pqtrust.pki.record.Purpose;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Signs the audit log's head, if it has moved or the last one's time is in doubt. */
@Component
final class AuditHeadSigner {
    private static final Logger LOG = LoggerFactory.getLogger(AuditHeadSigner.class);

    private final AuditLog log;
    private final AuditHeadStore heads;
    private final Issuers issuers;
    private final ConsortiumId consortium;
    private final Outbox outbox;
    private final BootstrapToken bootstrapToken;

    AuditHeadSigner(
            AuditLog log,
            AuditHeadStore heads,
            Issuers issuers,
            ConsortiumId consortium,
            Outbox outbox,
            BootstrapToken bootstrapToken) {
        this.log = log;
        this.heads = heads;
        this.issuers = issuers;
        this.consortium = consortium;
        this.outbox = outbox;
        this.bootstrapToken = bootstrapToken;
    }

    void signAfter(AuditHeadStore.Head signed, Instant now) {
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
        heads.clearRequests();
        var head = AuditHead.newBuilder()
                .setSigner(signer.get().registration().ref().toId())
                .setTime(Timestamps.of(time))
                .setPosition(newest.toProto())
                .addAllRevokedFirstTokens(bootstrapToken.revokedTags());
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
                                consortium.value(), head.build(), signer.get().signer()))
                        .build());
        heads.save(new AuditHeadStore.Head(newest, time, wentBack));
    }

    private Optional<IssuerKey> signer() {
        List<String> names = issuers.names();
        return (names.contains(IssuerKey.DEFAULT)
                        ? Optional.of(IssuerKey.DEFAULT)
                        : names.stream().findFirst())
                .map(name -> issuers.named(name, CallContext.internal()));
    }
}
