package io.pqtrust.adapter.submission;

/** A limit that halves while batches fail and doubles as they succeed, which bisects a batch that the ledger cannot take. */
final class AdaptiveBatchSize {
    private int limit = Integer.MAX_VALUE;
    /** A single record failed too, so the cause was an outage and not the size. The next success then lifts the limit. */
    private boolean outage;

    synchronized int limit() {
        return limit;
    }

    synchronized void succeeded() {
        limit = outage ? Integer.MAX_VALUE : (int) Math.min(2L * limit, Integer.MAX_VALUE);
        outage = false;
    }

    /** @param recordAtFault whether the batch had one record, and that record is known to be the cause */
    synchronized void failed(int size, boolean recordAtFault) {
        limit = Math.max(1, size / 2);
        outage = size == 1 && !recordAtFault;
    }
}
