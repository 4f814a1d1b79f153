package io.pqtrust.kit.pipeline;

import com.google.protobuf.Message;
import io.pqtrust.api.MessageLimits;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.RequiredFields;
import io.pqtrust.kit.audit.AuditRecorder;
import io.pqtrust.kit.auth.Caller;
import io.pqtrust.kit.queue.AdmissionControl;
import io.pqtrust.kit.telemetry.RequestTelemetry;
import java.util.function.Function;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;

/**
 * The only way from a protocol to a handler. A call is timed and traced, authorised and counted against its rate, held
 * to the service's preconditions, read, admitted, handled and committed. What it did, or why it was refused, is audited.
 */
@Component
public final class CallPipeline {
    private final RequestTelemetry telemetry;
    private final AuditRecorder audit;

    private final AccessControl access;

    private final AdmissionControl admission;
    private final Committer committer;

    CallPipeline(
            RequestTelemetry telemetry,
            AuditRecorder audit,
            AccessControl access,
            AdmissionControl admission,
            Committer committer) {
        this.telemetry = telemetry;
        this.audit = audit;

        this.access = access;

        this.admission = admission;
        this.committer = committer;
    }

    /**
     * Runs an operation. Any failure comes out as the {@link ProblemException} that the caller is to be told.
     *
     * @param reader reads the request, once its caller is authorised and within its rate
     */
    public <Q, R> R call(Operation<Q, R> operation, CallMetadata metadata, Function<Caller, Q> reader) {
        Call call = begin(operation, metadata);
        return telemetry.watch(
                operation.name(),
                metadata.transport(),
                metadata.traceparent(),
                call,
                () -> run(operation, call, () -> {
                    call.setCaller(access.authorizeAndCount(operation, metadata, call));
                    return serve(operation, metadata, call, reader);
                }));
    }

    /** Asks for a stream's next event. The caller is authorised again, but the call is neither counted nor timed. */
    public <Q, R> R resume(Operation<Q, R> operation, CallMetadata metadata, Q request) {
        Call call = begin(operation, metadata);
        call.setContinuesStream();
        return run(operation, call, () -> {
            call.setCaller(access.authorize(operation, metadata, call));
            return serve(operation, metadata, call, _ -> request);
        });
    }

    private Call begin(Operation<?, ?> operation, CallMetadata metadata) {
        return new Call(
                operation, metadata, access, audit.begin(operation.name(), operation.writes()), admission.ticket());
    }

    private <R> R run(Operation<?, R> operation, Call call, Supplier<R> steps) {
        try {
            return audit.watch(call.auditEvent(), steps);
        } catch (RuntimeException failure) {
            throw Failures.toProblem(operation, failure);
        }
    }

    private <Q, R> R serve(Operation<Q, R> operation, CallMetadata metadata, Call call, Function<Caller, Q> reader) {
        access.requirePreconditions(operation, call);
        // Read the body before taking a permit, so that a slow upload blocks nobody.
        Q request = call.counted(reader.apply(call.caller()));
        call.auditEvent().setRequest(request);
        if (request instanceof Message message) {
            MessageLimits.check(message);
            RequiredFields.check(message);
        }
        return call.admit(() -> KeyOperationScheduler.during(call, () -> {
            access.authorizeBody(operation, request, call).ifPresent(call::setCaller);
            R response = committer.run(operation, request, call, metadata.idempotencyKey());
            return call.counted(operation.completion().complete(request, response, call));
        }));
    }
}
