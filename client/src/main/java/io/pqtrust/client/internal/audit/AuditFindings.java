package io.pqtrust.client.internal.audit;

import static java.util.Objects.requireNonNull;

import io.pqtrust.api.Timestamps;
import io.pqtrust.api.access.v1.AuditEntry;
import io.pqtrust.client.audit.AuditListener;
import io.pqtrust.client.audit.AuditReport;
import io.pqtrust.client.audit.Discrepancy;
import io.pqtrust.pki.x509.Certificate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Counts what an audit finds, and passes it on. */
public final class AuditFindings {
    private final AuditListener listener;
    private final List<Discrepancy> kept = new ArrayList<>();
    private final Map<String, Long> rowsByUnlistedRoot = new TreeMap<>();
    private final List<AuditReport.UnlistedRoot> unlisted = new ArrayList<>();
    private long discrepancies;
    private long pending;
    private long rejected;

    public AuditFindings(AuditListener listener) {
        this.listener = listener;
    }

    public void add(Discrepancy.Kind kind, String subject, String detail) {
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
        rowsByUnlistedRoot.merge(root, 1L, Long::sum);
    }

    /**
     * A root that the audit log shows an operator adding is merely not on the trust list yet. Any other is a
     * discrepancy. Both maps are keyed by SHA-256.
     */
    public void judgeUnlistedRoots(Map<String, Certificate> roots, Map<String, AuditEntry> origins) {
        rowsByUnlistedRoot.forEach((hash, rows) -> {
            Certificate root = requireNonNull(roots.get(hash));
            String name = root + " (" + root.subject() + ")";
            AuditEntry origin = origins.get(hash);
            if (origin == null) {
                add(
                        Discrepancy.Kind.INSERTED,
                        "root " + name,
                        "is neither anchored nor pinned, and the audit log has no entry of its making; " + rows
                                + " rows rest on it");
                return;
            }
            unlisted.add(new AuditReport.UnlistedRoot(name, rows, origin.getActor(), origin.getSequence()));
            remark(
                    "the root %s is neither anchored nor pinned, and %s rows rest on it; by entry %s of the audit log, %s added it at %s"
                            .formatted(
                                    name,
                                    rows,
                                    origin.getSequence(),
                                    origin.getActor(),
                                    Timestamps.toInstant(origin.getTime()).truncatedTo(ChronoUnit.SECONDS)));
        });
    }

    void rejected(String subject, String reason) {
        rejected++;
        remark(subject + " is not on the ledger, and the database says that it was rejected: " + reason);
    }

    public void remark(String remark) {
        listener.remark(remark);
    }

    public AuditReport report(String channel, long blocks, long certificates, long statuses, long logEntries) {
        return new AuditReport(
                channel,
                blocks,
                certificates,
                statuses,
                logEntries,
                pending,
                rejected,
                List.copyOf(unlisted),
                discrepancies,
                List.copyOf(kept));
    }
}
