package io.pqtrust.kit.serving;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.Message;
import io.pqtrust.api.MessageLimits;
import io.pqtrust.api.Routes;
import io.pqtrust.kit.audit.AuditRecorder;
import io.pqtrust.kit.auth.Authorizer;
import io.pqtrust.kit.auth.Caller;
import io.pqtrust.kit.database.GroupCommit;
import io.pqtrust.kit.database.Revisions;
import io.pqtrust.kit.limit.RateLimiter;
import io.pqtrust.kit.queue.AdmissionControl;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Runs an operation, the same way for both protocols. */
@Component
final class CallPipeline {
    private final AuditRecorder audit;
    private final List<Precondition> preconditions;
    private final Authorizer gate;
    private final RateLimiter rates;
    private final TransactionTemplate transactions;
    private final GroupCommit inserts;
    private final Revisions revisions;
    private final AdmissionControl queues;
    private final Idempotency idempotency;

    CallPipeline(
            Authorizer gate,
            RateLimiter rates,
            TransactionTemplate transactions,
            GroupCommit inserts,
            Revisions revisions,
            AdmissionControl queues,
            Idempotency idempotency,
            AuditRecorder audit,
            List<Precondition> preconditions) {
        this.inserts = inserts;
        this.preconditions = preconditions;
        this.revisions = revisions;
        this.queues = queues;
        this.audit = audit;
        this.gate = gate;
        this.rates = rates;
        this.transactions = transactions;
        this.idempotency = idempotency;
    }

    /** The request is read only once the caller is admitted, and within its rate. */
    <Q extends Message, R extends Message> R call(Rpc<Q, R> operation, Origin origin, Function<Caller, Q> reader) {
        return run(operation, origin, () -> rates.count(origin.address(), () -> admit(operation, origin)), reader);
    }

    /** A stream's later calls are the service's own doing, so they count against no rate. */
    <Q extends Message, R extends Message> R resume(Rpc<Q, R> operation, Origin origin, Q request) {
        return run(operation, origin, () -> admit(operation, origin), _ -> request);
    }

    private Caller admit(Rpc<?, ?> operation, Origin origin) {
        return gate.admit(operation.route(), origin.authorization());
    }

    private <Q extends Message, R extends Message> R run(
            Rpc<Q, R> operation, Origin origin, Supplier<Caller> admission, Function<Caller, Q> reader) {
        boolean writes = Routes.writes(operation.route());
        String idempotencyKey = origin.idempotencyKey();
        return revisions.during(() -> audit.watch(operation.name(), writes, act -> {
            Caller caller = act.admitted(admission.get());
            preconditions.forEach(precondition -> precondition.require(operation));
            Q request = reader.apply(caller);
            act.asked(request);
            MessageLimits.check(request);
            Supplier<R> handler = () -> act.done(operation.handler().apply(request, caller));
            // A caller who is slow to send has held no place meanwhile.
            return rates.ration(
                    caller,
                    origin.address(),
                    () -> queues.admit(() -> {
                        if (!writes) {
                            return handler.get();
                        }
                        return idempotencyKey == null
                                ? write(operation, handler)
                                : idempotency.once(operation, request, caller, idempotencyKey, handler);
                    }));
        }));
    }

    private <R> R write(Rpc<?, ?> operation, Supplier<R> handler) {
        return operation.onlyInserts()
                ? inserts.together(handler)
                : requireNonNull(transactions.execute(transaction -> handler.get()));
    }
}
