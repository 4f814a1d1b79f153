package io.pqtrust.adapter.ledger;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * One channel of a ledger. A contract's refusal is thrown as a {@link ProblemException}, and so is a request for blocks
 * that no node will ever have. Every other failure is a {@link LedgerException}.
 */
public interface Ledger {
    String channel();

    /** Runs a function without recording it. */
    default ByteString evaluate(String contract, String function, List<ByteString> arguments) {
        return evaluate(contract, function, arguments, Map.of());
    }

    /** The same, with inputs that only this organisation's peer sees. */
    ByteString evaluate(
            String contract, String function, List<ByteString> arguments, Map<String, ByteString> transientFields);

    /** Runs a function and has its writes endorsed. Nothing is recorded until they are submitted. */
    default Endorsed endorse(String contract, String function, List<ByteString> arguments) {
        return endorse(contract, function, arguments, Map.of());
    }

    /** The same, with inputs that the endorsers see and no block holds. */
    Endorsed endorse(
            String contract, String function, List<ByteString> arguments, Map<String, ByteString> transientFields);

    /** Whether private data can be removed with its past versions. */
    boolean purges();

    /** Every block from that number on, in order, waiting for new ones. The first block is number 0. */
    Blocks blocks(long from);

    /** Gives the reader the blocks in this range, which lies below the height, with their hashes, until it returns false. */
    void examine(long from, long to, Predicate<HashedBlock> reader);

    /** How many blocks there are now. */
    long height();

    /** Fails over from a node that answers but receives no blocks. Call it every few seconds. */
    default void leaveStalledPeer() {}

    /** Describes the problem, if {@link #leaveStalledPeer} last found every node behind the channel. */
    default Optional<String> stall() {
        return Optional.empty();
    }

    /**
     * Describes the blocks from this number on that every node lacked at the last {@link #leaveStalledPeer}, and the
     * remedy.
     */
    default Optional<String> missingBlocks(long from) {
        return Optional.empty();
    }

    /** Tries each node through which the channel is reached. */
    List<CheckResult> peers();

    /**
     * Checks each contract's definition against its pin. A contract that differs endorses nothing, and if PqCa or
     * PqUser differs, no contract does. A confidential contract that is not deployed is left out.
     */
    List<CheckResult> definitions();

    /** A transaction that is ready to be ordered. */
    interface Endorsed {
        ByteString result();

        /** Returns once the transaction is committed as valid. After a failure it may still commit. */
        void submit();
    }

    /** A stream of blocks. */
    interface Blocks extends AutoCloseable {
        /** Waits for the next block. An interrupt ends the wait with a {@link LedgerException}. */
        Block next();

        /** Whether the next block is known to exist already. */
        default boolean isReady() {
            return false;
        }

        @Override
        void close();
    }
}
