package io.pqtrust.adapter.ledger;

import com.google.protobuf.ByteString;
import java.time.Instant;
import java.util.List;

/** A block's valid contract transactions, in order. Invalid and configuration transactions are left out. */
public record Block(long number, List<Transaction> transactions) {

    /** A call that committed. The event is the payload of the one it emitted, or empty. */
    public record Transaction(
            String id, Instant time, String contract, String function, List<ByteString> arguments, ByteString event) {}
}
