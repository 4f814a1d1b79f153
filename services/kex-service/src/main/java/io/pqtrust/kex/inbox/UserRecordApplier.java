package io.pqtrust.kex.inbox;

import io.pqtrust.api.ProblemException;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.event.v1.CommittedEvent;
import io.pqtrust.api.record.v1.EnvelopeEntry;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.crypto.CryptoException;
import io.pqtrust.kex.prekey.PrekeyStore;
import io.pqtrust.kit.outbox.Anchors;
import io.pqtrust.pki.chain.ExchangeRules;
import io.pqtrust.pki.chain.RecordRules;
import io.pqtrust.pki.envelope.KeyConfirmation;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.envelope.SignedPrekeys;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Purpose;
import java.time.Instant;
import org.springframework.stereotype.Component;

/** Applies the ledger's records that users signed, each once, and by the rules that the contract applied. */
@Component
public final class UserRecordApplier {
    private final EnvelopeStore envelopes;
    private final InboxStore inboxes;
    private final PrekeyStore prekeys;
    private final InboxNotifier notifier;
    private final Anchors anchors;

    UserRecordApplier(
            EnvelopeStore envelopes, InboxStore inboxes, PrekeyStore prekeys, InboxNotifier notifier, Anchors anchors) {
        this.envelopes = envelopes;
        this.inboxes = inboxes;
        this.prekeys = prekeys;
        this.notifier = notifier;
        this.anchors = anchors;
    }

    public void apply(CommittedEvent event, RecordRules anchored) {
        var rules = new ExchangeRules(anchored, prekeys);
        LedgerRecord record = event.getRecord();
        Instant time = Timestamps.toInstant(event.getPlacement().getTime());
        if (record.hasEnvelope()) {
            SealedEnvelope envelope = SealedEnvelope.of(record.getEnvelope());
            // A duplicate is already anchored, and a forged overwrite must not be.
            if (envelopes.isAnchored(envelope.id())) {
                return;
            }
            deliver(envelope, rules, time, event.getPlacement().getPosition());
        } else if (record.hasPrekeys()) {
            stock(SignedPrekeys.of(record.getPrekeys()), rules, time);
        } else {
            KeyConfirmation confirmation = KeyConfirmation.of(record.getConfirmation());
            rules.confirmation(
                    confirmation, envelopes.get(confirmation.envelope()).envelope(), time);
            inboxes.confirm(confirmation, rules.user(confirmation.signer()));
        }
        anchors.keep(event);
    }

    /** Whether this is an envelope or a batch of prekeys that release 0.1.0 cannot read, and that has not been applied. */
    public boolean lacks(LedgerRecord record) {
        try {
            return switch (record.getKindCase()) {
                case ENVELOPE ->
                    record.getEnvelope().getVersion() > Purpose.VERSION
                            && !envelopes.isAnchored(
                                    SealedEnvelope.of(record.getEnvelope()).id());
                case PREKEYS ->
                    record.getPrekeys().getVersion() > Purpose.VERSION
                            && !prekeys.holds(SignedPrekeys.of(record.getPrekeys()));
                default -> false;
            };
        } catch (ProblemException | CryptoException unreadableHereToo) {
            return false;
        }
    }

    /** Lets every record be applied again. The inboxes keep what they hold. */
    public void rewind() {
        prekeys.clear();
        envelopes.unanchor();
    }

    private void deliver(SealedEnvelope envelope, ExchangeRules rules, Instant time, long position) {
        rules.envelope(envelope, time);
        envelopes.anchor(envelope, rules.identity(envelope.sender()));
        prekeys.spend(envelope, rules.user(envelope.sender()));
        for (EnvelopeEntry entry : envelope.content().getEntriesList()) {
            inboxes.deliver(envelope.id(), rules.identity(CertificateRef.of(entry.getRecipient())), position);
        }
        notifier.wake();
    }

    private void stock(SignedPrekeys batch, ExchangeRules rules, Instant time) {
        if (!prekeys.holds(batch)) {
            rules.prekeys(batch, time);
            prekeys.add(batch, rules.user(batch.holder()));
        }
    }
}
