package io.pqtrust.adapter;

import com.google.protobuf.ByteString;
import io.pqtrust.adapter.ledger.CheckResult;
import io.pqtrust.adapter.ledger.HashedBlock;
import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.contract.v1.Batch;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.pki.record.Records;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** A real channel, with a test's hand between each endorsement and its commit. */
final class FaultInjectingLedger implements Ledger {
    /** Is given a transaction's records, and the act of committing it. */
    volatile BiConsumer<List<LedgerRecord>, Runnable> onSubmit = (records, commit) -> commit.run();

    /** Is given a batch before the contract is. */
    volatile Consumer<List<LedgerRecord>> onEndorse = records -> {};

    /** The batches that were put to the contracts, in order. */
    final List<List<LedgerRecord>> endorsed = new CopyOnWriteArrayList<>();

    /** As if its peers had joined from a snapshot of the blocks below this one. */
    volatile long firstBlock;

    private final Ledger real;

    FaultInjectingLedger(Ledger real) {
        this.real = real;
    }

    @Override
    public Endorsed endorse(
            String contract, String function, List<ByteString> arguments, Map<String, ByteString> transientFields) {
        List<LedgerRecord> records = Records.stored(
                        Batch.parser(), arguments.getFirst().toByteArray())
                .getRecordsList();
        onEndorse.accept(records);
        Endorsed transaction = real.endorse(contract, function, arguments, transientFields);
        endorsed.add(records);
        return new Endorsed() {
            @Override
            public ByteString result() {
                return transaction.result();
            }

            @Override
            public void submit() {
                onSubmit.accept(records, transaction::submit);
            }
        };
    }

    @Override
    public String channel() {
        return real.channel();
    }

    @Override
    public ByteString evaluate(
            String contract, String function, List<ByteString> arguments, Map<String, ByteString> transientFields) {
        return real.evaluate(contract, function, arguments, transientFields);
    }

    @Override
    public Blocks blocks(long from) {
        missingBlocks(from).ifPresent(missing -> {
            throw new ProblemException(ProblemCode.MISSING_DEPENDENCY, missing);
        });
        return real.blocks(from);
    }

    @Override
    public Optional<String> missingBlocks(long from) {
        return from < firstBlock ? Optional.of("block " + from + " is on no peer") : Optional.empty();
    }

    @Override
    public long height() {
        return real.height();
    }

    @Override
    public List<CheckResult> peers() {
        return real.peers();
    }

    @Override
    public List<CheckResult> definitions() {
        return real.definitions();
    }

    @Override
    public void examine(long from, long to, Predicate<HashedBlock> reader) {
        real.examine(from, to, reader);
    }

    @Override
    public boolean purges() {
        return real.purges();
    }
}
