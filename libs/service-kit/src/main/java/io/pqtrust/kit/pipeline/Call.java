package io.pqtrust.kit.pipeline;

import com.google.protobuf.Message;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.KeyOperation;
import io.pqtrust.kit.audit.AuditEvent;
import io.pqtrust.kit.auth.Caller;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.database.UnitOfWork;
import io.pqtrust.kit.limit.AnonymousWork;
import io.pqtrust.kit.queue.AdmissionControl;
import io.pqtrust.kit.queue.CpuPool;
import io.pqtrust.kit.telemetry.RequestTelemetry;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The pipeline's state of one call. Only the call's own thread uses it. */
final class Call implements CallContext, RequestTelemetry.Facts {
    private final Operation<?, ?> operation;
    private final CallMetadata metadata;
    private final AccessControl access;
    private final AuditEvent audit;
    private final AnonymousWork work;
    private final AdmissionControl.Ticket ticket;
    private final UnitOfWork unitOfWork = UnitOfWork.cached();
    private @Nullable Algorithm algorithm;
    private @Nullable Algorithm signature;
    private long waitedNanos;
    private long messageBytes;
    private boolean continuesStream;

    Call(
            Operation<?, ?> operation,
            CallMetadata metadata,
            AccessControl access,
            AuditEvent audit,
            AdmissionControl.Ticket ticket) {
        this.operation = operation;
        this.metadata = metadata;
        this.access = access;
        this.audit = audit;
        this.work = access.workOf(metadata.address());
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
    public void signature(Algorithm named) {
        signature = named;
    }

    @Override
    public Optional<String> idempotencyKey() {
        return Optional.ofNullable(metadata.idempotencyKey()).map(Idempotency::requireKey);
    }

    @Override
    public void reauthorize() {
        unitOfWork.refresh();
        access.authorize(operation, metadata, this);
        access.requirePreconditions(operation, this);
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
        Runnable leave = access.admitToWait(caller(), metadata.address());
        long start = System.nanoTime();
        try {
            return ticket.idle(wait);
        } finally {
            waitedNanos += System.nanoTime() - start;
            unitOfWork.refresh();
            leave.run();
        }
    }

    @Override
    public void prioritize(Algorithm signing, Runnable step) {
        ticket.prioritize(signing, step);
    }

    @Override
    public boolean continuesStream() {
        return continuesStream;
    }

    void setContinuesStream() {
        continuesStream = true;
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

    @Override
    public @Nullable Algorithm algorithmLabel() {
        return algorithm;
    }

    @Override
    public @Nullable Algorithm signatureLabel() {
        return signature;
    }

    /** Adds a request or a response to the call's size, if it is a protobuf message. */
    <M> M counted(M body) {
        if (body instanceof Message message) {
            messageBytes += message.getSerializedSize();
        }
        return body;
    }

    @Override
    public long messageBytes() {
        return messageBytes;
    }

    @Override
    public long waitedNanos() {
        return waitedNanos;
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
