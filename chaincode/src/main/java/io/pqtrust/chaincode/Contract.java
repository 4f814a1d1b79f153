package io.pqtrust.chaincode;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.pki.record.Records;
import java.util.List;
import java.util.stream.Stream;

/** A smart contract. It keeps nothing between calls, and uses no clock, no randomness and no secret. */
public interface Contract {
    /** The one function of PqCa and PqUser that writes. It takes a {@code Batch} and gives {@code Outcomes}. */
    String SUBMIT = "Submit";

    /** The event of {@link #SUBMIT}, which holds its {@code Outcomes}. */
    String EVENT = "outcomes";

    /** The transient field that holds a confidential contract's input. */
    String INPUT = "input";

    /** The result of a confidential contract's function that wrote. For a repeat it is empty, and need not be submitted. */
    ByteString WRITTEN = ByteString.copyFromUtf8("written");

    /** The transient field by which the submitter says that the channel can purge, which chaincode cannot find out. */
    String CHANNEL_PURGES = "channel-purges";

    /** The name under which it is deployed. */
    String name();

    /** Runs a function, or refuses the whole transaction with a {@link ProblemException}. */
    ByteString invoke(WorldState state, String function, List<ByteString> arguments);

    static List<Contract> all() {
        return Stream.concat(anchoring().stream(), confidential().stream()).toList();
    }

    /** Those that take batches of records. Every channel needs both. */
    static List<Contract> anchoring() {
        return List.of(new PqCa(), new PqUser());
    }

    /** Those that take one user's signed request at a time. A channel may do without any of them. */
    static List<Contract> confidential() {
        return List.of(new PqAttest(), new PqVault(), new PqProof());
    }

    /** The name of the contract that stores this kind of record. */
    static String storing(LedgerRecord record) {
        return Records.isSignedByUser(record) ? PqUser.NAME : PqCa.NAME;
    }
}
