package io.pqtrust.adapter.confidential;

import com.google.protobuf.ByteString;
import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.adapter.ledger.LedgerException;
import io.pqtrust.adapter.ledger.Ledgers;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.chaincode.Contract;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.record.Records;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;

/** Commits a user's signed request while the user waits. */
@Component
final class SynchronousSubmitter {
    private static final int ATTEMPTS = 6;
    private static final Duration FIRST_PAUSE = Duration.ofMillis(50);

    private final Ledgers ledgers;

    SynchronousSubmitter(Ledgers ledgers) {
        this.ledgers = ledgers;
    }

    void commit(
            String channel,
            String contract,
            String function,
            Signed request,
            Function<Ledger, Map<String, ByteString>> transientFields,
            CallContext call) {
        Ledger ledger = ledgers.named(channel);
        call.charge(Ledgers.CONTRACT_PRICE);
        for (int attempt = 1; ; attempt++) {
            try {
                // A field outside the payload is not covered by the signature, and would be stored in a block.
                Ledger.Endorsed endorsed = ledger.endorse(
                        contract,
                        function,
                        List.of(Records.bare(request).toByteString()),
                        transientFields.apply(ledger));
                // The contract has verified the signature.
                call.authenticated();
                if (endorsed.result().equals(Contract.WRITTEN)) {
                    endorsed.submit();
                }
                return;
            } catch (LedgerException e) {
                ProblemException problem = Ledgers.unavailable(ledger, contract, e);
                if (attempt == ATTEMPTS || problem.problemCode() != ProblemCode.UNAVAILABLE || !isTransient(e)) {
                    throw problem;
                }
                pause(FIRST_PAUSE.multipliedBy(1L << (attempt - 1)));
            }
        }
    }

    /** Reads back a committed result. If the peer lags behind, the error must not look like a refusal. */
    static <T> T readBack(Supplier<T> query) {
        try {
            return query.get();
        } catch (ProblemException e) {
            throw new ProblemException(
                    ProblemCode.UNAVAILABLE,
                    "the request has committed, but could not be read back; send it again: " + e.detail(),
                    e);
        }
    }

    /**
     * Whether a retry may succeed: another organisation's peer may be a block behind, or the transaction lost a
     * conflict.
     */
    private static boolean isTransient(LedgerException failure) {
        return failure.stage() == LedgerException.Stage.ENDORSE || failure.stage() == LedgerException.Stage.CONFLICT;
    }

    private static void pause(Duration length) {
        try {
            Thread.sleep(length);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ProblemException(ProblemCode.UNAVAILABLE, "this replica is stopping; send the request again", e);
        }
    }
}
