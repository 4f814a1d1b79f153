package io.pqtrust.client.audit;

import java.util.List;

/**
 * What an audit found.
 *
 * @param discrepancies the first {@link #MAX_KEPT} of {@code discrepancyCount}
 * @param pending records that are still on their way to the ledger
 * @param rejected records that the database says the ledger refused
 * @param unlistedRoots no failure, since the audit log shows who made each. One that it does not is a discrepancy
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

    /**
     * A root that is not on the trust list yet, the number of records under it (which do not count as pending), and the
     * audit log entry that added it.
     */
    public record UnlistedRoot(String root, long records, String addedBy, long logEntry) {}

    public boolean isClean() {
        return discrepancyCount == 0;
    }

    @Override
    public String toString() {
        return "audit of channel " + channel + ": " + blocks + " blocks, " + discrepancyCount + " discrepancies";
    }
}
