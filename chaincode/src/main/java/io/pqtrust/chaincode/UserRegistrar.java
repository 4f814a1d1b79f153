package io.pqtrust.chaincode;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.contract.v1.Verdict;
import io.pqtrust.api.record.v1.EnvelopeEntry;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.chain.BatchVerifier;
import io.pqtrust.pki.chain.Device;
import io.pqtrust.pki.chain.ExchangeRules;
import io.pqtrust.pki.chain.Person;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.envelope.KeyConfirmation;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.envelope.SignedPrekeys;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.record.Records;
import java.time.Instant;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Decides which records PqUser stores. */
final class UserRegistrar {
    static final String ENVELOPES = "envelope/";

    private final Instant time;
    private final BufferedState state;
    private final PrekeyState prekeys;
    private final CaReader certificates;
    private final IdentityHashMap<LedgerRecord, Candidate> parsed = new IdentityHashMap<>();

    /** A well-formed record. Each kind checks for a duplicate first, so that a retry is still one after a revocation. */
    private interface Candidate {
        /** The keys that follow from the record alone. */
        List<String> keys();

        List<CertificateRef> parties();

        /** The keys that name a user, and so follow from a certificate. */
        List<String> userKeys();

        Verdict admit();
    }

    private record Stored(String key, Signed value) {}

    UserRegistrar(WorldState transaction) {
        time = transaction.time();
        state = new BufferedState(transaction);
        prekeys = new PrekeyState(state);
        certificates = new CaReader(transaction);
    }

    /** Fetches what these records need in a few round trips, and verifies their signatures in parallel. */
    void expect(List<LedgerRecord> records) {
        List<String> keys = new ArrayList<>();
        forEach(records, candidate -> keys.addAll(candidate.keys()));
        state.preload(keys);

        List<CertificateRef> parties = new ArrayList<>();
        forEach(records, candidate -> parties.addAll(candidate.parties()));
        certificates.preload(parties);

        forEach(records, candidate -> keys.addAll(candidate.userKeys()));
        state.preload(keys);
        certificates.consortium().ifPresent(trust -> BatchVerifier.verifyAhead(records, trust.id(), certificates));
    }

    Verdict admit(LedgerRecord record) {
        return candidate(record).admit();
    }

    /** The stored {@code Signed} envelope. */
    ByteString envelope(EnvelopeId id) {
        return state.get(ENVELOPES + id)
                .orElseThrow(() ->
                        new ProblemException(ProblemCode.UNKNOWN_ENVELOPE, "envelope " + id + " is not on the ledger"));
    }

    /** A record that is refused here is refused again when its turn comes. */
    private void forEach(List<LedgerRecord> records, Consumer<Candidate> step) {
        records.forEach(record -> Problems.refusal(() -> step.accept(candidate(record))));
    }

    private Candidate candidate(LedgerRecord record) {
        Records.requireFits(record);
        return parsed.computeIfAbsent(record, absent -> switch (record.getKindCase()) {
            case ENVELOPE -> new NewEnvelope(SealedEnvelope.of(record.getEnvelope()));
            case PREKEYS -> new NewPrekeys(SignedPrekeys.of(record.getPrekeys()));
            case CONFIRMATION -> new NewConfirmation(KeyConfirmation.of(record.getConfirmation()));
            default -> throw BatchRunner.misrouted(PqUser.NAME);
        });
    }

    private ExchangeRules rulesFor(CertificateRef signer) {
        return new ExchangeRules(certificates.rulesFor(signer), prekeys);
    }

    private Person user(CertificateRef signer) {
        return rulesFor(signer).user(signer);
    }

    private static List<CertificateRef> withRecipients(CertificateRef signer, List<EnvelopeEntry> entries) {
        List<CertificateRef> parties = new ArrayList<>(List.of(signer));
        entries.forEach(entry -> parties.add(CertificateRef.of(entry.getRecipient())));
        return parties;
    }

    private final class NewEnvelope implements Candidate {
        private final SealedEnvelope envelope;
        private final String key;

        NewEnvelope(SealedEnvelope envelope) {
            this.envelope = envelope;
            key = ENVELOPES + envelope.id();
        }

        @Override
        public List<String> keys() {
            List<String> keys = new ArrayList<>(PrekeyState.keys(envelope));
            keys.add(key);
            return keys;
        }

        @Override
        public List<CertificateRef> parties() {
            return withRecipients(envelope.sender(), envelope.content().getEntriesList());
        }

        @Override
        public List<String> userKeys() {
            return prekeys.spendingKeys(envelope, user(envelope.sender()));
        }

        @Override
        public Verdict admit() {
            Optional<Signed> stored = state.get(key, Signed.parser());
            if (stored.isPresent()) {
                return BatchRunner.verdictOnExisting(
                        stored.get().getPayload(), envelope.signed().getPayload(), "envelope " + envelope.id());
            }
            rulesFor(envelope.sender()).envelope(envelope, time);
            prekeys.spend(envelope, user(envelope.sender()));
            state.put(key, envelope.signed());
            return Verdict.VERDICT_ACCEPTED;
        }
    }

    private final class NewPrekeys implements Candidate {
        private final SignedPrekeys batch;

        NewPrekeys(SignedPrekeys batch) {
            this.batch = batch;
        }

        @Override
        public List<String> keys() {
            return PrekeyState.keys(batch);
        }

        @Override
        public List<CertificateRef> parties() {
            return List.of(batch.holder());
        }

        @Override
        public List<String> userKeys() {
            return List.of();
        }

        @Override
        public Verdict admit() {
            if (prekeys.holds(batch)) {
                return Verdict.VERDICT_DUPLICATE;
            }
            rulesFor(batch.holder()).prekeys(batch, time);
            prekeys.add(batch);
            return Verdict.VERDICT_ACCEPTED;
        }
    }

    private final class NewConfirmation implements Candidate {
        private final KeyConfirmation confirmation;

        NewConfirmation(KeyConfirmation confirmation) {
            this.confirmation = confirmation;
        }

        @Override
        public List<String> keys() {
            return List.of(ENVELOPES + confirmation.envelope());
        }

        /** Of a group, the rules read only as many recipients as it takes to find the signer. */
        @Override
        public List<CertificateRef> parties() {
            return withRecipients(
                    confirmation.signer(),
                    state.get(ENVELOPES + confirmation.envelope(), Signed.parser())
                            .map(stored -> SealedEnvelope.of(stored)
                                    .content()
                                    .getEntriesList()
                                    .subList(0, 1))
                            .orElse(List.of()));
        }

        @Override
        public List<String> userKeys() {
            return List.of(entry().key());
        }

        @Override
        public Verdict admit() {
            Stored entry = entry();
            Optional<Signed> stored = state.get(entry.key(), Signed.parser());
            if (stored.isPresent()) {
                return BatchRunner.verdictOnExisting(
                        stored.get().getPayload(), entry.value().getPayload(), "confirmation by this device");
            }
            rulesFor(confirmation.signer()).confirmation(confirmation, SealedEnvelope.of(confirmed()), time);
            state.putPayload(entry.key(), entry.value());
            return Verdict.VERDICT_ACCEPTED;
        }

        /** A hashed key and the record's id, unless release 0.1.0 may have stored a confirmation of this envelope whole. */
        private Stored entry() {
            Device device = rulesFor(confirmation.signer()).device(confirmation.signer());
            String key = "confirmation/" + confirmation.envelope() + "/" + PrekeyState.key(device.person())
                    + device.id().map(id -> "/" + id).orElse("");
            Signed signed = confirmation.signed();
            return confirmed().getVersion() == Purpose.VERSION
                    ? new Stored(key, signed)
                    : new Stored(
                            StateKeys.hashed(key),
                            signed.toBuilder()
                                    .setPayload(Records.id(confirmation.toRecord()))
                                    .build());
        }

        private Signed confirmed() {
            return Records.stored(
                    Signed.parser(), envelope(confirmation.envelope()).toByteArray());
        }
    }
}
