package io.pqtrust.chaincode;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.contract.v1.Verdict;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.pki.chain.ExchangeRules;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.envelope.KeyConfirmation;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.envelope.SignedPrekeys;
import io.pqtrust.pki.record.Records;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The contract that holds envelopes, prekeys and confirmations. It reads PqCa, and passes its certificate queries on. */
public final class PqUser implements Contract {
    public static final String NAME = "pquser";

    /** Takes an envelope's id as hex, and gives the {@code Signed} envelope. */
    public static final String QUERY_ENVELOPE = "QueryEnvelope";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public ByteString invoke(WorldState transaction, String function, List<ByteString> arguments) {
        var state = new BufferedState(transaction);
        var certificates = new CaReader(transaction);
        return switch (function) {
            case SUBMIT ->
                BatchRunner.run(
                        transaction,
                        BatchRunner.records(arguments),
                        record -> admit(record, state, certificates, transaction.time()));
            case QUERY_ENVELOPE -> envelope(state, EnvelopeId.parse(Arguments.text(arguments)));
            case PqCa.QUERY_CERTIFICATE, PqCa.VERIFY_CERTIFICATE -> transaction.invoke(PqCa.NAME, function, arguments);
            default -> throw Arguments.unknownFunction(this, function);
        };
    }

    /**
     * Each kind checks for a duplicate first, so that a retry is still a duplicate after one of its parties is revoked.
     */
    private static Verdict admit(LedgerRecord record, BufferedState state, CaReader certificates, Instant time) {
        return switch (record.getKindCase()) {
            case ENVELOPE -> admit(SealedEnvelope.of(record.getEnvelope()), state, certificates, time);
            case PREKEYS -> admit(SignedPrekeys.of(record.getPrekeys()), state, certificates, time);
            case CONFIRMATION -> admit(KeyConfirmation.of(record.getConfirmation()), state, certificates, time);
            default -> throw BatchRunner.misrouted(NAME);
        };
    }

    private static Verdict admit(SealedEnvelope envelope, BufferedState state, CaReader certificates, Instant time) {
        Optional<Signed> stored = state.get(key(envelope.id()), Signed.parser());
        if (stored.isPresent()) {
            return BatchRunner.verdictOnExisting(
                    stored.get().getPayload(), envelope.signed().getPayload(), "envelope " + envelope.id());
        }
        var prekeys = new PrekeyState(state);
        var rules = new ExchangeRules(certificates.rulesFor(envelope.sender()), prekeys);
        rules.envelope(envelope, time);
        prekeys.spend(envelope, rules.user(envelope.sender()));
        state.put(key(envelope.id()), envelope.signed());
        return Verdict.VERDICT_ACCEPTED;
    }

    private static Verdict admit(SignedPrekeys batch, BufferedState state, CaReader certificates, Instant time) {
        var prekeys = new PrekeyState(state);
        if (prekeys.holds(batch)) {
            return Verdict.VERDICT_DUPLICATE;
        }
        new ExchangeRules(certificates.rulesFor(batch.holder()), prekeys).prekeys(batch, time);
        prekeys.add(batch);
        return Verdict.VERDICT_ACCEPTED;
    }

    private static Verdict admit(
            KeyConfirmation confirmation, BufferedState state, CaReader certificates, Instant time) {
        var rules = new ExchangeRules(certificates.rulesFor(confirmation.signer()), new PrekeyState(state));
        String key =
                "confirmation/" + confirmation.envelope() + "/" + PrekeyState.key(rules.user(confirmation.signer()));
        Optional<Signed> stored = state.get(key, Signed.parser());
        if (stored.isPresent()) {
            return BatchRunner.verdictOnExisting(
                    stored.get().getPayload(), confirmation.signed().getPayload(), "confirmation by this user");
        }
        Signed envelope = Records.stored(
                Signed.parser(), envelope(state, confirmation.envelope()).toByteArray());
        rules.confirmation(confirmation, SealedEnvelope.of(envelope), time);
        state.put(key, confirmation.signed());
        return Verdict.VERDICT_ACCEPTED;
    }

    private static ByteString envelope(BufferedState state, EnvelopeId id) {
        return state.get(key(id))
                .orElseThrow(() ->
                        new ProblemException(ProblemCode.UNKNOWN_ENVELOPE, "envelope " + id + " is not on the ledger"));
    }

    private static String key(EnvelopeId id) {
        return "envelope/" + id;
    }
}
