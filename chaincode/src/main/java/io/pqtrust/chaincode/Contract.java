package io.pqtrust.chaincode;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.pki.record.Records;
import java.util.List;

/** A smart contract. It keeps nothing between calls, and uses no clock, no randomness and no secret. */
public interface Contract {
    /** The one function that writes. It takes a {@code Batch} and gives {@code Outcomes}. */
    String SUBMIT = "Submit";

    /** The event of {@link #SUBMIT}, which holds its {@code Outcomes}. */
    String EVENT = "outcomes";

    /** The name under which it is deployed. */
    String name();

    /** Runs a function, or refuses the whole transaction with a {@link ProblemException}. */
    ByteString invoke(WorldState state, String function, List<ByteString> arguments);

    static List<Contract> all() {
        return List.of(new PqCa(), new PqUser());
    }

    /** The name of the contract that stores this kind of record. */
    static String storing(LedgerRecord record) {
        return Records.isUsers(record) ? PqUser.NAME : PqCa.NAME;
    }
}
