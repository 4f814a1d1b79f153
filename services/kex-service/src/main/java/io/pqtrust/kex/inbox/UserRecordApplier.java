package io.pqtrust.kex.inbox;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.event.v1.CommittedEvent;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.crypto.CryptoException;
import io.pqtrust.kex.directory.AnchoredRegistry;
import io.pqtrust.kex.prekey.PrekeyChanges;
import io.pqtrust.kex.prekey.PrekeyStore;
import io.pqtrust.kit.outbox.Anchors;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.chain.Device;
import io.pqtrust.pki.chain.ExchangeRules;
import io.pqtrust.pki.chain.Person;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.envelope.KeyConfirmation;
import io.pqtrust.pki.envelope.PrekeyId;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.envelope.SignedPrekeys;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.record.Records;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.springframework.stereotype.Component;

/** Applies the ledger's records that users signed, each once, and by the rules that the contract applied. */
@Component
public final class UserRecordApplier {
    private final EnvelopeStore envelopeStore;
    private final InboxStore inboxes;
    private final PrekeyStore prekeyStore;
    private final Anchors anchors;

    UserRecordApplier(EnvelopeStore envelopeStore, InboxStore inboxes, PrekeyStore prekeyStore, Anchors anchors) {
        this.envelopeStore = envelopeStore;
        this.inboxes = inboxes;
        this.prekeyStore = prekeyStore;
        this.anchors = anchors;
    }

    /** Reads, in a few queries, all that the users' records among these events depend on. */
    public Batch begin(List<CommittedEvent> events, AnchoredRegistry registry) {
        return new Batch(events, registry);
    }

    /** Whether this is an envelope or a batch of prekeys that release 0.1.0 cannot read, and that has not been applied. */
    public boolean lacks(LedgerRecord record) {
        try {
            return switch (record.getKindCase()) {
                case ENVELOPE ->
                    record.getEnvelope().getVersion() > Purpose.VERSION
                            && envelopeStore
                                    .findAll(Set.of(SealedEnvelope.of(record.getEnvelope())
                                            .id()))
                                    .values()
                                    .stream()
                                    .noneMatch(EnvelopeStore.Stored::anchored);
                case PREKEYS ->
                    record.getPrekeys().getVersion() > Purpose.VERSION
                            && prekeyStore
                                    .held(Set.of(Records.id(SignedPrekeys.of(record.getPrekeys())
                                            .toRecord())))
                                    .isEmpty();
                default -> false;
            };
        } catch (ProblemException | CryptoException unreadableHereToo) {
            return false;
        }
    }

    /** Lets every record be applied again. The inboxes keep what they hold. */
    public void rewind() {
        prekeyStore.clear();
        envelopeStore.unanchor();
    }

    /** Judges records in memory, in the ledger's order, and then stores what they have changed. */
    public final class Batch {
        // Each record is parsed once. One that is malformed is left out, and is refused again in its turn.
        private final IdentityHashMap<LedgerRecord, SealedEnvelope> envelopes = new IdentityHashMap<>();
        private final IdentityHashMap<LedgerRecord, SignedPrekeys> batches = new IdentityHashMap<>();
        private final IdentityHashMap<LedgerRecord, KeyConfirmation> confirmations = new IdentityHashMap<>();

        private final Map<EnvelopeId, EnvelopeStore.Stored> stored;
        private final PrekeyChanges prekeys;
        private final ExchangeRules rules;

        private final Map<EnvelopeId, EnvelopeStore.Admitted> admitted = new LinkedHashMap<>();
        private final List<InboxStore.Arrival> arrivals = new ArrayList<>();
        private final List<InboxStore.Loss> losses = new ArrayList<>();
        private final Map<InboxStore.Address, InboxStore.Confirmed> confirmed = new LinkedHashMap<>();
        private final List<CommittedEvent> applied = new ArrayList<>();

        private Batch(List<CommittedEvent> events, AnchoredRegistry registry) {
            Set<CertificateRef> parties = new HashSet<>();
            Set<EnvelopeId> ids = new HashSet<>();
            events.forEach(event -> Problems.refusal(() -> parse(event.getRecord(), parties, ids)));
            if (!parties.isEmpty()) {
                registry.preloadChains(parties);
                registry.preloadStatuses();
            }
            stored = envelopeStore.findAll(ids);
            prekeys = prekeyStore.changes(batches.values(), envelopes.values());
            rules = new ExchangeRules(registry.rules(), prekeys);
        }

        public void apply(CommittedEvent event) {
            LedgerRecord record = event.getRecord();
            Instant time = Timestamps.toInstant(event.getPlacement().getTime());
            if (record.hasEnvelope()) {
                SealedEnvelope envelope = envelope(record);
                // A duplicate is already anchored, and a forged overwrite must not be.
                if (isAnchored(envelope.id())) {
                    return;
                }
                deliver(envelope, time, event.getPlacement().getPosition());
            } else if (record.hasPrekeys()) {
                stock(batch(record), time, event.getPlacement().getPosition());
            } else {
                confirm(confirmation(record), time);
            }
            applied.add(event);
        }

        public void store() {
            if (applied.isEmpty()) {
                return;
            }
            envelopeStore.anchor(admitted.values(), stored);
            prekeyStore.store(prekeys);
            inboxes.deliver(arrivals);
            inboxes.confirm(confirmed);
            inboxes.markLost(losses);
            anchors.keepAll(applied.getFirst().getChannel(), applied);
        }

        private void parse(LedgerRecord record, Set<CertificateRef> parties, Set<EnvelopeId> ids) {
            if (record.hasEnvelope()) {
                SealedEnvelope envelope = envelope(record);
                ids.add(envelope.id());
                parties.add(envelope.sender());
                envelope.content()
                        .getEntriesList()
                        .forEach(entry -> parties.add(CertificateRef.of(entry.getRecipient())));
            } else if (record.hasPrekeys()) {
                parties.add(batch(record).holder());
            } else if (record.hasConfirmation()) {
                ids.add(confirmation(record).envelope());
                parties.add(confirmation(record).signer());
            }
        }

        private SealedEnvelope envelope(LedgerRecord record) {
            return envelopes.computeIfAbsent(record, _ -> SealedEnvelope.of(record.getEnvelope()));
        }

        private SignedPrekeys batch(LedgerRecord record) {
            return batches.computeIfAbsent(record, _ -> SignedPrekeys.of(record.getPrekeys()));
        }

        private KeyConfirmation confirmation(LedgerRecord record) {
            return confirmations.computeIfAbsent(record, _ -> KeyConfirmation.of(record.getConfirmation()));
        }

        private boolean isAnchored(EnvelopeId id) {
            EnvelopeStore.Stored row = stored.get(id);
            return admitted.containsKey(id) || (row != null && row.anchored());
        }

        private void deliver(SealedEnvelope envelope, Instant time, long position) {
            rules.envelope(envelope, time);
            Chain sender = rules.identity(envelope.sender());
            List<InboxStore.Arrival> own = envelope.content().getEntriesList().stream()
                    .map(entry -> new InboxStore.Arrival(
                            envelope.id(),
                            rules.identity(CertificateRef.of(entry.getRecipient())),
                            position,
                            PrekeyId.in(entry)))
                    .toList();
            admitted.put(envelope.id(), new EnvelopeStore.Admitted(envelope, Records.id(envelope.toRecord()), sender));
            prekeys.spend(envelope, Person.of(sender));
            arrivals.addAll(own);
        }

        private void stock(SignedPrekeys batch, Instant time, long position) {
            ByteString recordId = Records.id(batch.toRecord());
            if (!prekeys.holds(recordId)) {
                rules.prekeys(batch, time);
                Device owner = rules.device(batch.holder());
                prekeys.add(recordId, batch, owner);
                if (batch.reportsLoss()) {
                    losses.add(
                            new InboxStore.Loss(owner, position, batch.content().getKept()));
                }
            }
        }

        /** Envelopes are not read ahead: a batch of small confirmations may name more of them than the heap holds. */
        private void confirm(KeyConfirmation confirmation, Instant time) {
            EnvelopeId id = confirmation.envelope();
            SealedEnvelope envelope = Optional.ofNullable(admitted.get(id))
                    .map(EnvelopeStore.Admitted::envelope)
                    .or(() -> Optional.ofNullable(stored.get(id))
                            .filter(EnvelopeStore.Stored::anchored)
                            .map(row -> envelopeStore.content(id, row.recordId())))
                    .orElseThrow(() -> EnvelopeStore.unknown(id));
            rules.confirmation(confirmation, envelope, time);
            confirmed.putIfAbsent(
                    new InboxStore.Address(id, rules.device(confirmation.signer())),
                    new InboxStore.Confirmed(Records.id(confirmation.toRecord()), confirmation));
        }
    }
}
