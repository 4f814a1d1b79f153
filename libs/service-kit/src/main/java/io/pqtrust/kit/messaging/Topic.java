package io.pqtrust.kit.messaging;

/** A topic, before the operator's prefix. Events are keyed by channel, so each channel keeps its order. */
public enum Topic {
    /** {@code RecordEvent}: what should be on the ledger. */
    RECORDS(4),
    /** {@code CommittedEvent}: what the ledger now holds. */
    COMMITTED(4),
    /** {@code ReplayEvent}: what a service has missed of {@link #COMMITTED}. */
    REPLAYS(1);

    private final int partitions;

    Topic(int partitions) {
        this.partitions = partitions;
    }

    /** How many a new topic gets. */
    int partitions() {
        return partitions;
    }
}
