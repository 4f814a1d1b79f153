package io.pqtrust.lab.ledger;

import static java.util.Objects.requireNonNullElse;

import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.cli.command.Output;
import io.pqtrust.cli.command.Progress;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.lab.report.ResultCollector;
import io.pqtrust.lab.result.Column;
import io.pqtrust.lab.result.Row;
import io.pqtrust.lab.result.Section;
import java.time.Duration;
import java.util.List;

/** Measures pairs, one after another, on one ledger. */
public final class LedgerExperiment {
    /** The values of {@code --ledger}. */
    public enum Kind {
        LOCAL,
        FABRIC
    }

    /** The first pair warms up for this many more budgets, since it meets the ledger's code uncompiled. */
    private static final int FIRST_WARM_UP = 3;

    private final Kind kind;
    private final Duration budget;
    private final PrivateKey governor = PrivateKey.generate(Catalogue.ML_DSA_65);
    private long trustLists;

    public LedgerExperiment(Kind kind, Duration budget) {
        this.kind = kind;
        this.budget = budget;
    }

    public void run(List<AlgorithmPair> pairs, Output output, ResultCollector collector) {
        try (var testbed = new Testbed()) {
            Ledger ledger = kind == Kind.LOCAL ? testbed.local() : testbed.fabric(output::note);
            try (Progress progress = Progress.of(output, "ledger", pairs.size())) {
                for (AlgorithmPair pair : pairs) {
                    List<Row> rows = pair.obstacle()
                            .map(reason -> List.of(Row.notMeasured(pair.subject(), reason)))
                            .orElseGet(() -> measure(ledger, pair));
                    testbed.requireRunning();
                    collector.add(layout().plus(rows));
                    progress.advance(1);
                }
            }
        }
    }

    private List<Row> measure(Ledger ledger, AlgorithmPair pair) {
        try {
            var ca = new LabCa(pair.signature().issued().orElseThrow());
            var operations = new Operations(
                    ledger,
                    ca,
                    ca.admission(++trustLists, governor),
                    pair.kem().issued().orElseThrow());
            operations.runFor(
                    budget.dividedBy(2).plus(trustLists == 1 ? budget.multipliedBy(FIRST_WARM_UP) : Duration.ZERO));
            operations.runFor(budget.dividedBy(2));
            return operations.rows(pair.subject());
        } catch (RuntimeException e) {
            return List.of(Row.failed(pair.subject(), requireNonNullElse(e.getMessage(), e.toString())));
        }
    }

    private Section layout() {
        return Section.of(
                "ledger",
                kind == Kind.LOCAL ? "Operations on the local single-node ledger" : "Operations on Hyperledger Fabric",
                List.of(
                        "Cryptography is the client's or the CA's: making keys, signing, sealing and opening. A transaction holds one record.",
                        kind == Kind.LOCAL
                                ? "Contract is its execution, with its reads from PostgreSQL. Commit is the durable write of a block."
                                : "Contract is endorsement by two peers, or for a query by one, with the calls to them. Commit is ordering and validation, with a batch timeout of 200 ms.",
                        "A ledger keeps a record in its block and again in its state; Fabric also keeps it in the block's write set."),
                Column.millis(Operations.CRYPTOGRAPHY, "cryptography"),
                Column.millis(Operations.CONTRACT, "contract"),
                Column.millis(Operations.COMMIT, "commit"),
                Column.millis(Operations.ROUND_TRIP, "contract + commit"),
                Column.bytes(Operations.RECORD, "record"));
    }
}
