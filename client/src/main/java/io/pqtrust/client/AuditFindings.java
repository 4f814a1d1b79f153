package io.pqtrust.client;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Counts what an audit finds, and passes it on. */
final class AuditFindings {
    private final AuditListener listener;
    private final List<Discrepancy> kept = new ArrayList<>();
    private final Map<String, Long> unlisted = new TreeMap<>();
    private long discrepancies;
    private long pending;
    private long rejected;

    AuditFindings(AuditListener listener) {
        this.listener = listener;
    }

    void add(Discrepancy.Kind kind, String subject, String detail) {
        var discrepancy = new Discrepancy(kind, subject, detail);
        if (discrepancies++ < AuditReport.MAX_KEPT) {
            kept.add(discrepancy);
        }
        listener.found(discrepancy);
    }

    void pending() {
        pending++;
    }

    void underUnlistedRoot(String root) {
        unlisted.merge(root, 1L, Long::sum);
    }

    void rejected(String subject, String reason) {
        rejected++;
        remark(subject + " is not on the ledger, and the database says that it was rejected: " + reason);
    }

    void remark(String remark) {
        listener.remark(remark);
    }

    AuditReport report(String channel, long blocks, long certificates, long statuses, long logEntries) {
        unlisted.forEach((root, records) -> remark("the root " + root + " is neither anchored nor pinned, and "
                + records + " rows rest on it; make sure that an operator made it"));
        return new AuditReport(
                channel,
                blocks,
                certificates,
                statuses,
                logEntries,
                pending,
                rejected,
                unlisted.entrySet().stream()
                        .map(root -> new AuditReport.UnlistedRoot(root.getKey(), root.getValue()))
                        .toList(),
                discrepancies,
                List.copyOf(kept));
    }
}
