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
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;

/** The local ledger. Like Fabric, it commits independently of the caller's database transaction. */
final class LocalLedger implements Ledger {
    /** How often a contract runs before giving up on a state that keeps changing under it. */
    private static final int RUNS = 5;

    private final String channel;
    private final String organisation;
    private final LocalChain chain;
    private final CachedState state;
    private final BlockFeed feed;
    private final TransactionTemplate autocommit;
    private final Clock clock;

    LocalLedger(
            String channel,
            String organisation,
            long cacheBytes,
            JdbcClient jdbc,
            PlatformTransactionManager transactions,
            Clock clock) {
        this.channel = channel;
        this.organisation = organisation;
        this.clock = clock;
        chain = new LocalChain(channel, jdbc);
        state = new CachedState(chain, cacheBytes);
        feed = new BlockFeed(chain);
        autocommit = new TransactionTemplate(transactions);
        autocommit.setPropagationBehavior(TransactionDefinition.PROPAGATION_NOT_SUPPORTED);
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
        return requireNonNull(autocommit.execute(_ -> simulate(call, transientFields)));
    }

    @Override
    public Blocks blocks(long from) {
        return feed.open(from);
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

    /** Neither a result nor a refusal counts if a commit changed what the contract had read. */
    private Simulated simulate(LocalTransaction call, Map<String, ByteString> transientFields) {
        for (int run = 0; run < RUNS; run++) {
            CachedState.ReadSet reads = state.begin();
            Simulation.Effects effects;
            try {
                effects = Simulation.run(channel, reads, call, transientFields);
            } catch (DataAccessException | LedgerException e) {
                throw e;
            } catch (RuntimeException e) {
                if (reads.isCurrent()) {
                    throw e;
                }
                continue;
            }
            if (reads.isCurrent()) {
                return new Simulated(call, reads, effects);
            }
        }
        throw conflict(call);
    }

    private static LedgerException conflict(LocalTransaction call) {
        return new LedgerException(
                LedgerException.Stage.CONFLICT,
                "transaction " + call.getId() + " read state that has changed since",
                null);
    }

    private final class Simulated implements Endorsed {
        private final LocalTransaction call;
        private final CachedState.ReadSet reads;
        private final Simulation.Effects effects;

        Simulated(LocalTransaction call, CachedState.ReadSet reads, Simulation.Effects effects) {
            this.call = call;
            this.reads = reads;
            this.effects = effects;
        }

        @Override
        public ByteString result() {
            return effects.result();
        }

        @Override
        public void submit() {
            LocalTransaction transaction =
                    call.toBuilder().setEvent(effects.event()).build();
            long number = requireNonNull(autocommit.execute(_ -> reads.commit(transaction, effects.writes())))
                    .orElseThrow(() -> conflict(call));
            feed.committed(new Block(number, List.of(LocalChain.transaction(transaction))));
        }
    }
}
