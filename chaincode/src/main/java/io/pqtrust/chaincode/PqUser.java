package io.pqtrust.chaincode;

import com.google.protobuf.ByteString;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.pki.envelope.EnvelopeId;
import java.util.List;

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
        var registrar = new UserRegistrar(transaction);
        return switch (function) {
            case SUBMIT -> {
                List<LedgerRecord> records = BatchRunner.records(transaction, arguments);
                registrar.expect(records);
                yield BatchRunner.run(transaction, records, registrar::admit);
            }
            case QUERY_ENVELOPE -> registrar.envelope(EnvelopeId.parse(Arguments.text(arguments)));
            case PqCa.QUERY_CERTIFICATE, PqCa.VERIFY_CERTIFICATE -> transaction.invoke(PqCa.NAME, function, arguments);
            default -> throw Arguments.unknownFunction(this, function);
        };
    }
}
