package io.pqtrust.client;

/** Hears of an audit as it goes. */
public interface AuditListener {
    /** Hears nothing. */
    AuditListener NONE = new AuditListener() {};

    /** A stage begins. Its total is 0 where it is not known. */
    default void stage(String name, long total) {}

    default void advance(long amount) {}

    /** Is told of every discrepancy, of which the report keeps only the first. */
    default void found(Discrepancy discrepancy) {}

    /** Something that an honest CA can cause too, and that the auditor should be able to explain. */
    default void remark(String remark) {}
}
