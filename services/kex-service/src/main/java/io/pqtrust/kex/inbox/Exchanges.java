package io.pqtrust.kex.inbox;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.kex.v1.Exchange;
import io.pqtrust.api.kex.v1.ExchangeRecipient;
import io.pqtrust.api.record.v1.Evidence;
import io.pqtrust.api.v1.Anchor;
import io.pqtrust.api.v1.AnchorState;
import io.pqtrust.kex.directory.PastSigners;
import io.pqtrust.kex.prekey.CurrentRules;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.outbox.Anchors;
import io.pqtrust.kit.outbox.Outbox;
import io.pqtrust.pki.chain.Person;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.envelope.KeyConfirmation;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.x509.Serial;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Fetching and confirming envelopes. The service never sees the key in one. */
@Component
public final class Exchanges {
    private final CurrentRules rules;
    private final PastSigners signers;
    private final EnvelopeStore envelopes;
    private final InboxStore inboxes;
    private final Outbox outbox;
    private final Anchors anchors;
    private final Clock clock;

    Exchanges(
            CurrentRules rules,
            PastSigners signers,
            EnvelopeStore envelopes,
            InboxStore inboxes,
            Outbox outbox,
            Anchors anchors,
            Clock clock) {
        this.rules = rules;
        this.signers = signers;
        this.envelopes = envelopes;
        this.inboxes = inboxes;
        this.outbox = outbox;
        this.anchors = anchors;
        this.clock = clock;
    }

    /** Shows an envelope to one of its parties. */
    public Exchange fetch(EnvelopeId id, CertificateRef caller, CallContext call) {
        EnvelopeStore.Stored stored = envelopes.get(id);
        // Read the anchor before the recipients, whose rows appear in the transaction that anchors it.
        Anchor anchor = anchors.of(Records.id(stored.envelope().toRecord()));
        String user = user(caller, call).toString();
        List<InboxStore.Slot> slots = inboxes.slots(id);
        Optional<InboxStore.Slot> own =
                slots.stream().filter(slot -> slot.recipient().equals(user)).findFirst();
        if (!stored.sender().equals(user)) {
            if (own.isEmpty()) {
                throw someoneElses(id);
            }
            stored.envelope().requireUnexpired(clock.instant());
        }
        return stored.summary().toBuilder()
                .setAnchor(anchor)
                .setEnvelope(stored.envelope().signed())
                .setAcknowledged(own.flatMap(InboxStore.Slot::confirmationId).isPresent())
                .addAllRecipients(slots.stream().map(InboxStore.Slot::view).toList())
                .build();
    }

    /**
     * Returns the anchor of the caller's confirmation. An earlier confirmation takes precedence, unless the ledger
     * rejected it.
     */
    public Anchor confirm(KeyConfirmation confirmation, CertificateRef caller, CallContext call) {
        EnvelopeId id = confirmation.envelope();
        SealedEnvelope envelope = envelopes.get(id).envelope();
        Person user = user(caller, call);
        InboxStore.Slot slot = inboxes.lock(id, user)
                .orElseThrow(() ->
                        new ProblemException(ProblemCode.NOT_A_PARTY, "envelope " + id + " is not in your inbox"));
        if (!confirmation.signer().equals(caller)) {
            throw new ProblemException(
                    ProblemCode.NOT_A_PARTY,
                    "the confirmation's signer is not certificate " + caller.serial() + ", as which you are logged in");
        }
        rules.get(call).confirmation(confirmation, envelope, clock.instant());
        return slot.confirmationId()
                .map(anchors::of)
                .filter(earlier -> earlier.getState() != AnchorState.ANCHOR_STATE_REJECTED)
                .orElseGet(() -> {
                    ByteString recordId = outbox.add(confirmation.toRecord(), call);
                    inboxes.acknowledge(id, user, recordId);
                    return anchors.of(recordId);
                });
    }

    /**
     * Gives one of an envelope's parties the evidence for the identity that signed the envelope, or a confirmation of
     * it.
     */
    public Evidence signer(EnvelopeId id, Serial serial, CertificateRef caller, CallContext call) {
        Exchange exchange = fetch(id, caller, call);
        SealedEnvelope envelope = SealedEnvelope.of(exchange.getEnvelope());
        if (envelope.sender().serial().equals(serial)) {
            return signers.evidence(envelope.sender(), envelope.time(), call);
        }
        return exchange.getRecipientsList().stream()
                .filter(ExchangeRecipient::hasConfirmation)
                .map(recipient -> KeyConfirmation.of(recipient.getConfirmation()))
                .filter(confirmation -> confirmation.signer().serial().equals(serial))
                .findFirst()
                .map(confirmation -> signers.evidence(confirmation.signer(), confirmation.time(), call))
                .orElseThrow(() -> new ProblemException(
                        ProblemCode.UNKNOWN_CERTIFICATE,
                        "certificate " + serial + " signed neither envelope " + id + " nor a confirmation of it"));
    }

    Person user(CertificateRef identity, CallContext call) {
        return rules.get(call).user(identity);
    }

    private static ProblemException someoneElses(EnvelopeId id) {
        return new ProblemException(
                ProblemCode.NOT_A_PARTY,
                "envelope " + id + " is someone else's: you did not send it, and it is not in your inbox");
    }
}
