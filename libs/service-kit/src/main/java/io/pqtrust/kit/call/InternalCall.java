package io.pqtrust.kit.call;

import io.pqtrust.crypto.Algorithm;
import io.pqtrust.kit.auth.Caller;
import io.pqtrust.kit.database.UnitOfWork;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;

record InternalCall(Caller caller, UnitOfWork unitOfWork) implements CallContext {
    @Override
    public void authenticated() {}

    @Override
    public void authenticatedAs(String actor) {}

    @Override
    public void audit(String name, Object value) {}

    @Override
    public void algorithm(Algorithm algorithm) {}

    @Override
    public void signature(Algorithm algorithm) {}

    @Override
    public Optional<String> idempotencyKey() {
        return Optional.empty();
    }

    @Override
    public void reauthorize() {}

    @Override
    public void charge(Duration price) {}

    @Override
    public <T> T metered(Supplier<T> work) {
        return work.get();
    }

    @Override
    public <T> T compute(Supplier<T> work) {
        return work.get();
    }

    @Override
    public <T, X extends Exception> T idle(Wait<T, X> wait) throws X {
        return wait.get();
    }

    @Override
    public void prioritize(Algorithm algorithm, Runnable step) {
        step.run();
    }
}
