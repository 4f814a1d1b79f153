package io.pqtrust.adapter.reading;

import io.pqtrust.adapter.ledger.CopyJobs;
import io.pqtrust.adapter.ledger.LedgerSettings;
import io.pqtrust.chaincode.PqAttest;
import io.pqtrust.chaincode.PqProof;
import io.pqtrust.chaincode.PqVault;
import io.pqtrust.kit.StartupException;
import java.util.List;
import java.util.function.Predicate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Starts the move of a database's channels from the local ledger to Fabric. The local ledger's blocks are kept. */
@Component
final class LocalLedgerMove {
    private final LedgerSettings settings;
    private final CopyJobs copies;
    private final ReplayStore replays;
    private final JdbcClient jdbc;
    private final TransactionTemplate transactions;

    LocalLedgerMove(
            LedgerSettings settings,
            CopyJobs copies,
            ReplayStore replays,
            JdbcClient jdbc,
            TransactionTemplate transactions) {
        this.settings = settings;
        this.copies = copies;
        this.replays = replays;
        this.jdbc = jdbc;
        this.transactions = transactions;
    }

    /** @param switchIndex points a channel's index at Fabric, and says whether it was on the local ledger until now */
    void begin(List<String> channels, Predicate<String> switchIndex) {
        // Check all channels first, since a database with one channel moved cannot go back to the local ledger.
        for (String channel : channels) {
            requireEmptyVault(channel);
            if (!settings.moveDropsAttestations()) {
                requireNoAttestations(channel);
            }
        }
        transactions.executeWithoutResult(_ -> {
            for (String channel : channels) {
                if (switchIndex.test(channel)) {
                    replays.end(channel);
                    copies.startMove(channel);
                }
            }
        });
    }

    /** Only its owner can write a vault record, so a move would leave it out of reach. */
    private void requireEmptyVault(String channel) {
        List<String> held = jdbc.sql("""
                SELECT DISTINCT split_part(key, '/', 1) FROM local_state JOIN reader_checkpoints USING (channel)
                WHERE channel = ? AND contract = ? AND ledger = 'local' LIMIT 10""")
                .params(channel, PqVault.NAME + "/" + PqVault.COLLECTION)
                .query((row, index) -> row.getString(1))
                .list();
        if (!held.isEmpty()) {
            throw new StartupException(
                    "The local ledger's channel " + channel + " holds vault records, which cannot be moved: "
                            + String.join(", ", held) + ".",
                    "Start on the local ledger again, have each owner get and delete theirs, and put them again after the move.");
        }
    }

    /** Their input is in no block, so Fabric's peers cannot compute the same results again. */
    private void requireNoAttestations(String channel) {
        boolean any = jdbc.sql("""
                SELECT EXISTS (SELECT FROM local_state JOIN reader_checkpoints USING (channel)
                               WHERE channel = ? AND contract IN (?, ?) AND ledger = 'local')""")
                .params(channel, PqAttest.NAME, PqProof.NAME)
                .query(Boolean.class)
                .single();
        if (any) {
            throw new StartupException(
                    "The local ledger's channel " + channel + " holds attestations or proofs, which cannot be moved.",
                    "Start on the local ledger again, and save the attestations and proof results that you need. To move without"
                            + " them, set PQTRUST_LEDGER_MOVE_DROPS_ATTESTATIONS to true.");
        }
    }
}
