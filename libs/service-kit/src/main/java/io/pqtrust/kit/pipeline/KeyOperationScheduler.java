package io.pqtrust.kit.pipeline;

import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.KeyOperation;
import io.pqtrust.kit.telemetry.CryptoMeters;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;

/**
 * Queues and bills every operation with a key. A signature may be verified deep inside a library that knows nothing of
 * calls, so this alone finds its call through the thread, and no handler can forget to pass it.
 */
@Component
public final class KeyOperationScheduler implements KeyOperation.Interceptor, AutoCloseable {
    private static final ScopedValue<Call> CALL = ScopedValue.newInstance();

    /** Registers after the meters, and so wraps them: they time the work and not the wait. */
    KeyOperationScheduler(@SuppressWarnings("unused") CryptoMeters meters) {
        KeyOperation.addInterceptor(this);
    }

    static <R> R during(Call call, Supplier<R> work) {
        return ScopedValue.where(CALL, call).call(work::get);
    }

    @Override
    public <T> T around(Algorithm algorithm, KeyOperation operation, Supplier<T> work) {
        return CALL.isBound() ? CALL.get().schedule(algorithm, operation, work) : work.get();
    }

    @Override
    public void close() {
        KeyOperation.removeInterceptor(this);
    }
}
