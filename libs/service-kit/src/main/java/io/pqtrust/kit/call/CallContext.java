package io.pqtrust.kit.call;

import io.pqtrust.crypto.Algorithm;
import io.pqtrust.kit.auth.Caller;
import io.pqtrust.kit.database.UnitOfWork;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;

/** One call in progress. The pipeline gives it to the handler, which passes it on to whatever works for the call. */
public interface CallContext {
    /** For the service's own work outside any call. Nothing of it is cached, limited, billed or audited. */
    static CallContext internal() {
        return internal(Caller.ANONYMOUS);
    }

    /** The same, with this caller's rights. */
    static CallContext internal(Caller caller) {
        return new InternalCall(caller, UnitOfWork.uncached());
    }

    Caller caller();

    /** The call's pending writes and guards, and the revisions by which caches answer it. */
    UnitOfWork unitOfWork();

    /** Says that the caller has proved a key, a password or a code, so the call's work is not billed to its address. */
    void authenticated();

    /** Like {@link #authenticated}, and has the call audited under this name, even if it only reads. */
    void authenticatedAs(String actor);

    /** Adds to the audit entry a fact that neither the request nor the response shows. It must be no secret. */
    void audit(String name, Object value);

    /** Labels the call's latency with the algorithm of the key that it is about. The first one named stays. */
    void algorithm(Algorithm algorithm);

    /** Gives the call's latency a second label, for a call that is about a KEM key and also checks a signature. */
    void signature(Algorithm algorithm);

    /** The {@code Idempotency-Key} that the caller sent, for a {@code repeatable} write that tells retries apart itself. */
    Optional<String> idempotencyKey();

    /** Whether this asks an open stream for its next event. The call that opens one must not wait, or its headers would. */
    default boolean continuesStream() {
        return false;
    }

    /** Throws if the caller would no longer be admitted. What the call reads afterwards is no older than this. */
    void reauthorize();

    /** Bills an anonymous caller a set price, for work that is done elsewhere. Throws if its address is over its limit. */
    void charge(Duration price);

    /** Runs costly work and bills an anonymous caller for its time. Operations with a key are billed without this. */
    <T> T metered(Supplier<T> work);

    /** Like {@link #metered}, for work so long that it must not hold a virtual thread's carrier. */
    <T> T compute(Supplier<T> work);

    /** Waits for something outside this replica. The wait counts neither as a call in progress nor as latency. */
    <T, X extends Exception> T idle(Wait<T, X> wait) throws X;

    /** Runs a step whose operations with a key of this algorithm skip its queue, as a revocation's must. */
    void prioritize(Algorithm algorithm, Runnable step);

    @FunctionalInterface
    interface Wait<T, X extends Exception> {
        T get() throws X;
    }
}
