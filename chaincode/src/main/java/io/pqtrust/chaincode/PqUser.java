package io.pqtrust.chaincode;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.contract.v1.Verdict;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.envelope.SealedEnvelope;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The contract that holds envelopes. It reads PqCa, and passes its certificate queries on. */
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
        var envelopes = new Overlay(transaction);
        var certificates = new CaReader(transaction);
        return switch (function) {
            case SUBMIT ->
                Submission.run(
                        transaction, arguments, record -> admit(record, envelopes, certificates, transaction.time()));
            case QUERY_ENVELOPE -> envelope(envelopes, EnvelopeId.parse(Arguments.text(arguments)));
            case PqCa.QUERY_CERTIFICATE, PqCa.VERIFY_CERTIFICATE -> transaction.invoke(PqCa.NAME, function, arguments);
            default -> throw Arguments.unknownFunction(this, function);
        };
    }

    private static Verdict admit(LedgerRecord record, Overlay envelopes, CaReader certificates, Instant time) {
        if (!record.hasEnvelope()) {
            throw Submission.misrouted(NAME);
        }
        SealedEnvelope envelope = SealedEnvelope.of(record.getEnvelope());
        // This comes first, so that a repeat is still a duplicate after one of its parties is revoked.
        Optional<Signed> stored = envelopes.get(key(envelope.id()), Signed.parser());
        if (stored.isPresent()) {
            return Submission.again(
                    stored.get().getPayload(), envelope.signed().getPayload(), "envelope " + envelope.id());
        }
        certificates.rulesFor(envelope.sender()).envelope(envelope, time);
        envelopes.put(key(envelope.id()), envelope.signed());
        return Verdict.VERDICT_ACCEPTED;
    }

    private static ByteString envelope(Overlay envelopes, EnvelopeId id) {
        return envelopes
                .get(key(id))
                .orElseThrow(() ->
                        new ProblemException(ProblemCode.UNKNOWN_ENVELOPE, "envelope " + id + " is not on the ledger"));
    }

    private static String key(EnvelopeId id) {
        return "envelope/" + id;
    }
}
