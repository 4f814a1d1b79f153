package io.pqtrust.adapter.ledger;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.chaincode.Contract;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.record.Records;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The channels that this adapter serves, in the order of its settings. */
public record Ledgers(List<Ledger> all) {
    /** What one contract call costs against an anonymous caller's work quota. On Fabric the work is done by a peer. */
    public static final Duration CONTRACT_PRICE = Duration.ofMillis(5);

    public Ledger first() {
        return all.getFirst();
    }

    /** An empty name stands for the first. */
    public Optional<Ledger> find(String channel) {
        return all.stream()
                .filter(ledger -> channel.isEmpty() || ledger.channel().equals(channel))
                .findFirst();
    }

    /** Like {@link #find}, for a name that a caller gave. */
    public Ledger named(String channel) {
        return find(channel)
                .orElseThrow(() -> new ProblemException(
                        ProblemCode.INVALID_REQUEST,
                        "this adapter serves "
                                + all.stream().map(Ledger::channel).toList() + " (PQTRUST_CHANNELS), not " + channel));
    }

    /** Evaluates a contract's query on behalf of a caller. */
    public <T extends Message> T ask(
            String channel, String contract, String function, ByteString argument, Parser<T> parser, CallContext call) {
        Ledger ledger = named(channel);
        call.charge(CONTRACT_PRICE);
        try {
            return Records.stored(
                    parser,
                    ledger.evaluate(contract, function, List.of(argument)).toByteArray());
        } catch (LedgerException e) {
            throw unavailable(ledger, contract, e);
        }
    }

    /** Turns a ledger failure into the API's error. */
    public static ProblemException unavailable(Ledger ledger, String contract, LedgerException failure) {
        return lacks(ledger, contract)
                ? new ProblemException(
                        ProblemCode.MISSING_DEPENDENCY,
                        contract + " is not defined on " + ledger.channel()
                                + "; its members must approve and commit it",
                        failure)
                : new ProblemException(
                        ProblemCode.UNAVAILABLE, "the ledger cannot be reached: " + failure.getMessage(), failure);
    }

    private static boolean lacks(Ledger ledger, String contract) {
        if (Contract.anchoring().stream().anyMatch(needed -> needed.name().equals(contract))) {
            return false;
        }
        try {
            List<CheckResult> defined = ledger.definitions();
            return !defined.isEmpty()
                    && defined.stream().noneMatch(found -> found.subject().equals(contract));
        } catch (LedgerException unknown) {
            return false;
        }
    }
}
