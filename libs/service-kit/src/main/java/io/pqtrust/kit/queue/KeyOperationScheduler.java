package io.pqtrust.kit.queue;

import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.KeyOperation;
import io.pqtrust.kit.telemetry.CryptoMeters;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;

/** Sends every use of a key through its algorithm's queue. */
@Component
public final class KeyOperationScheduler implements KeyOperation.Interceptor, AutoCloseable {
    /** Comes after the meters, and so stands outside them: they time the work and not the wait. */
    KeyOperationScheduler(@SuppressWarnings("unused") CryptoMeters meters) {
        KeyOperation.addInterceptor(this);
    }

    @Override
    public <T> T around(Algorithm algorithm, KeyOperation operation, Supplier<T> work) {
        return AdmissionControl.inTurn(algorithm, operation, AnonymousWork.counted(work));
    }

    @Override
    public void close() {
        KeyOperation.removeInterceptor(this);
    }
}
