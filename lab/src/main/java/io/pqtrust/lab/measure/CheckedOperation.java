package io.pqtrust.lab.measure;

import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * An operation with its check, so that nothing can be timed unchecked.
 *
 * @param prepare runs off the clock before each batch of at most {@link Meter#LARGEST_BATCH} operations
 * @param check sees every result, off the clock, and throws {@link WrongResultException}
 */
public record CheckedOperation<T>(String name, Runnable prepare, Supplier<T> operation, Consumer<T> check) {
    public CheckedOperation(String name, Supplier<T> operation, Consumer<T> check) {
        this(name, () -> {}, operation, check);
    }
}
