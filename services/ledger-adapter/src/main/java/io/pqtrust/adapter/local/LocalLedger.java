package io.pqtrust.adapter.local;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.pqtrust.adapter.ledger.Block;
import io.pqtrust.adapter.ledger.CheckResult;
import io.pqtrust.adapter.ledger.HashedBlock;
import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.adapter.ledger.LedgerException;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.ledger.v1.LocalTransaction;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.pki.record.Records;
import java.time.Clock;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;

/** The local ledger. Like Fabric, it commits independently of the caller's database transaction. */
final class LocalLedger implements Ledger {
    /** How soon a block that another replica wrote is noticed. */
    private static final Duration POLL = Duration.ofMillis(250);

    private final String channel;
    private final String organisation;
    private final LocalChain chain;
    private final TransactionTemplate snapshot;
    private final TransactionTemplate commit;
    private final Clock clock;
    private final Semaphore commits = new Semaphore(0);

    LocalLedger(
            String channel,
            String organisation,
            JdbcClient jdbc,
            PlatformTransactionManager transactions,
            Clock clock) {
        this.channel = channel;
        this.organisation = organisation;
        this.chain = new LocalChain(channel, jdbc);
        this.clock = clock;
        commit = new TransactionTemplate(transactions);
        commit.setPropagationBehavior(TransactionDefinition.PROPAGATION_REQUIRES_NEW);
        snapshot = new TransactionTemplate(transactions, commit);
        snapshot.setIsolationLevel(TransactionDefinition.ISOLATION_REPEATABLE_READ);
    }

    @Override
    public String channel() {
        return channel;
    }

    @Override
    public ByteString evaluate(
            String contract, String function, List<ByteString> arguments, Map<String, ByteString> transientFields) {
        return endorse(contract, function, arguments, transientFields).result();
    }

    @Override
    public boolean purges() {
        return true;
    }

    @Override
    public Endorsed endorse(
            String contract, String function, List<ByteString> arguments, Map<String, ByteString> transientFields) {
        LocalTransaction call = LocalTransaction.newBuilder()
                .setVersion(Records.VERSION)
                .setId(HexFormat.of().formatHex(Randomness.bytes(Sha256.BYTES)))
                .setTime(Timestamps.of(clock.instant()))
                .setCaller(organisation)
                .setContract(contract)
                .setFunction(function)
                .addAllArguments(arguments)
                .build();
        return requireNonNull(snapshot.execute(transaction ->
                new Simulated(call, chain.newest(), () -> Simulation.run(chain, call, transientFields))));
    }

    @Override
    public Blocks blocks(long from) {
        return new Blocks() {
            private long number = from;

            @Override
            public Block next() {
                return await(number++);
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public void examine(long from, long to, Predicate<HashedBlock> reader) {
        for (long number = from; number < to; number++) {
            if (!chain.hashed(number).map(reader::test).orElse(true)) {
                return;
            }
        }
    }

    @Override
    public long height() {
        return chain.newest() + 1;
    }

    @Override
    public List<CheckResult> peers() {
        return List.of(CheckResult.of("local ledger", () -> "has " + height() + " blocks, on a single node"));
    }

    /** The contracts are part of this program, so they cannot differ from a pin. */
    @Override
    public List<CheckResult> definitions() {
        return List.of();
    }

    private Block await(long number) {
        try {
            while (true) {
                commits.drainPermits();
                Optional<Block> block = chain.block(number);
                if (block.isPresent()) {
                    return block.get();
                }
                commits.tryAcquire(POLL.toMillis(), TimeUnit.MILLISECONDS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new LedgerException(LedgerException.Stage.BLOCKS, "interrupted while waiting for block " + number, e);
        }
    }

    private final class Simulated implements Endorsed {
        private final LocalTransaction call;
        private final long after;
        private final Supplier<Simulation.Effects> simulation;
        private final Simulation.Effects effects;

        Simulated(LocalTransaction call, long after, Supplier<Simulation.Effects> simulation) {
            this.call = call;
            this.after = after;
            this.simulation = simulation;
            this.effects = simulation.get();
        }

        @Override
        public ByteString result() {
            return effects.result();
        }

        @Override
        public void submit() {
            commit.executeWithoutResult(transaction -> {
                chain.lock();
                if (chain.newest() != after && !simulation.get().equals(effects)) {
                    throw new LedgerException(
                            LedgerException.Stage.CONFLICT,
                            "transaction " + call.getId() + " read state that has changed since",
                            null);
                }
                chain.append(call.toBuilder().setEvent(effects.event()).build(), effects.writes());
            });
            commits.release();
        }
    }
}
