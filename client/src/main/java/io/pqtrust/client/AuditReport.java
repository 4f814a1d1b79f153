package io.pqtrust.client;

import java.util.List;

/**
 * What an audit found.
 *
 * @param discrepancies the first {@link #MAX_KEPT} of {@code discrepancyCount}
 * @param pending records that are still on their way to the ledger
 * @param rejected records that the database says the ledger refused
 */
public record AuditReport(
        String channel,
        long blocks,
        long certificates,
        long statuses,
        long logEntries,
        long pending,
        long rejected,
        long discrepancyCount,
        List<Discrepancy> discrepancies) {
    public static final int MAX_KEPT = 1000;

    public boolean isClean() {
        return discrepancyCount == 0;
    }
}
