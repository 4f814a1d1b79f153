package io.pqtrust.adapter.ledger;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import java.util.List;
import java.util.Optional;

/** The channels that this adapter serves, in the order of its settings. */
public record Ledgers(List<Ledger> all) {
    public Ledger first() {
        return all.getFirst();
    }

    /** An empty name stands for the first. */
    public Optional<Ledger> find(String channel) {
        return all.stream()
                .filter(ledger -> channel.isEmpty() || ledger.channel().equals(channel))
                .findFirst();
    }

    /** Like {@link #find}, for a name that a caller gave. */
    public Ledger named(String channel) {
        return find(channel)
                .orElseThrow(() -> new ProblemException(
                        ProblemCode.INVALID_REQUEST,
                        "this adapter serves "
                                + all.stream().map(Ledger::channel).toList() + " (PQTRUST_CHANNELS), not " + channel));
    }
}
