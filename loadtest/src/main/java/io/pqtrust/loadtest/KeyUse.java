package io.pqtrust.loadtest;

/**
 * The operations of one kind with one algorithm's keys, in one process, during one step's calls.
 *
 * @param algorithm its name, or {@code prekey}
 * @param total in microseconds, as {@code median} is
 */
record KeyUse(String algorithm, double count, double total, double median) {}
