package io.pqtrust.lab.measure;

import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * An operation together with a check of its result, so that nothing is timed unchecked.
 *
 * @param prepare runs untimed before each batch of at most {@link Meter#LARGEST_BATCH} operations
 * @param check runs untimed on every result, and throws {@link WrongResultException}
 */
public record CheckedOperation<T>(String name, Runnable prepare, Supplier<T> operation, Consumer<T> check) {
    public CheckedOperation(String name, Supplier<T> operation, Consumer<T> check) {
        this(name, () -> {}, operation, check);
    }
}
