package io.pqtrust.client.audit;

/** Receives an audit's progress and findings while it runs. */
public interface AuditListener {
    /** Ignores everything. */
    AuditListener NONE = new AuditListener() {};

    /** A stage begins. Its total is 0 where it is not known. */
    default void stage(String name, long total) {}

    default void advance(long amount) {}

    /** Is called for every discrepancy. The report keeps only the first {@link AuditReport#MAX_KEPT}. */
    default void found(Discrepancy discrepancy) {}

    /** Something that an honest CA can cause too, and that the auditor should be able to explain. */
    default void remark(String remark) {}
}
