package io.pqtrust.kit.messaging;

/** A topic, before the operator's prefix. */
public enum Topic {
    /** {@code RecordEvent}: what should be on the ledger. */
    RECORDS,
    /** {@code CommittedEvent}: what the ledger now holds, keyed by channel so that each keeps its order. */
    COMMITTED,
    /** {@code ReplayEvent}: what a service has missed of {@link #COMMITTED}. */
    REPLAYS
}
