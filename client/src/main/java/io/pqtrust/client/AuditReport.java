package io.pqtrust.client;

import java.util.List;

/**
 * What an audit found.
 *
 * @param discrepancies the first {@link #MAX_KEPT} of {@code discrepancyCount}
 * @param pending records that are still on their way to the ledger
 * @param rejected records that the database says the ledger refused
 * @param unlistedRoots no failure, since a new root waits for the trust list; but an intruder's root looks the same
 */
public record AuditReport(
        String channel,
        long blocks,
        long certificates,
        long statuses,
        long logEntries,
        long pending,
        long rejected,
        List<UnlistedRoot> unlistedRoots,
        long discrepancyCount,
        List<Discrepancy> discrepancies) {
    public static final int MAX_KEPT = 1000;

    /** A root that is neither anchored nor pinned, and how many rows rest on it. They do not count as pending. */
    public record UnlistedRoot(String root, long records) {}

    public boolean isClean() {
        return discrepancyCount == 0;
    }
}
