package io.pqtrust.kit.pipeline;

import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.KeyOperation;
import io.pqtrust.kit.audit.AuditEvent;
import io.pqtrust.kit.auth.Caller;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.database.UnitOfWork;
import io.pqtrust.kit.limit.AnonymousWork;
import io.pqtrust.kit.queue.AdmissionControl;
import io.pqtrust.kit.queue.CpuPool;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The pipeline's state of one call. Only the call's own thread uses it. */
final class Call implements CallContext {
    private final AuditEvent audit;
    private final AnonymousWork work;
    private final AdmissionControl.Ticket ticket;
    private final UnitOfWork unitOfWork = UnitOfWork.cached();
    private @Nullable Algorithm algorithm;

    Call(AuditEvent audit, AnonymousWork work, AdmissionControl.Ticket ticket) {
        this.audit = audit;
        this.work = work;
        this.ticket = ticket;
    }

    @Override
    public Caller caller() {
        return audit.caller();
    }

    @Override
    public UnitOfWork unitOfWork() {
        return unitOfWork;
    }

    @Override
    public void authenticated() {
        work.waive();
    }

    @Override
    public void authenticatedAs(String actor) {
        authenticated();
        audit.setActor(actor);
    }

    @Override
    public void audit(String name, Object value) {
        audit.add(name, value);
    }

    @Override
    public void algorithm(Algorithm named) {
        if (algorithm == null) {
            algorithm = named;
        }
    }

    @Override
    public void charge(Duration price) {
        work.charge(price);
    }

    @Override
    public <T> T metered(Supplier<T> step) {
        return work.metered(step).get();
    }

    @Override
    public <T> T compute(Supplier<T> step) {
        return CpuPool.execute(work.metered(step));
    }

    @Override
    public <T, X extends Exception> T idle(Wait<T, X> wait) throws X {
        return ticket.idle(wait);
    }

    @Override
    public void prioritize(Algorithm signing, Runnable step) {
        ticket.prioritize(signing, step);
    }

    void setCaller(Caller caller) {
        audit.setCaller(caller);
        if (!caller.isAnonymous()) {
            authenticated();
        }
    }

    AuditEvent auditEvent() {
        return audit;
    }

    Optional<Algorithm> algorithmLabel() {
        return Optional.ofNullable(algorithm);
    }

    /** Runs the call's costly part, if the replica has room for it, and bills its work. */
    <R> R admit(Supplier<R> part) {
        try {
            return ticket.admit(part);
        } finally {
            work.bill();
        }
    }

    <T> T schedule(Algorithm used, KeyOperation operation, Supplier<T> step) {
        return ticket.schedule(used, operation, work.metered(step));
    }
}
