package io.pqtrust.crypto;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;

/**
 * The operations on keys. Each passes through here, on every engine, so that an application can time or rate-limit it.
 */
public enum KeyOperation {
    GENERATE,
    SIGN,
    VERIFY,
    ENCAPSULATE,
    DECAPSULATE;

    private static final List<Interceptor> INTERCEPTORS = new CopyOnWriteArrayList<>();

    /** Wraps each operation, and must return its result. It is also called for each half of {@link PairedKeys}. */
    public interface Interceptor {
        <T> T around(Algorithm algorithm, KeyOperation operation, Supplier<T> work);
    }

    /** Applies to the whole process, outside those that were added before. */
    public static void addInterceptor(Interceptor interceptor) {
        INTERCEPTORS.add(interceptor);
    }

    public static void removeInterceptor(Interceptor interceptor) {
        INTERCEPTORS.remove(interceptor);
    }

    <T> T run(Algorithm algorithm, Supplier<T> work) {
        Supplier<T> outermost = work;
        for (Interceptor interceptor : INTERCEPTORS) {
            Supplier<T> inner = outermost;
            outermost = () -> interceptor.around(algorithm, this, inner);
        }
        return outermost.get();
    }
}
