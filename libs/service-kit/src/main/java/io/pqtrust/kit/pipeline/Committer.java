package io.pqtrust.kit.pipeline;

import static java.util.Objects.requireNonNull;

import io.pqtrust.kit.database.GroupCommit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Runs a handler so that its writes, its audit entry and its stored response commit together. */
@Component
final class Committer {
    private final TransactionTemplate transactions;
    private final GroupCommit groupCommit;
    private final Idempotency idempotency;

    Committer(TransactionTemplate transactions, GroupCommit groupCommit, Idempotency idempotency) {
        this.transactions = transactions;
        this.groupCommit = groupCommit;
        this.idempotency = idempotency;
    }

    <Q, R> R run(Operation<Q, R> operation, Q request, Call call, @Nullable String idempotencyKey) {
        Supplier<R> handler = () -> call.auditEvent().done(operation.handler().handle(request, call), call);
        if (operation.writes()
                && idempotencyKey != null
                && operation.idempotency().isPresent()) {
            return idempotency.once(operation, request, call.caller(), idempotencyKey, handler, call);
        }
        return switch (operation.commit()) {
            case NONE -> handler.get();
            case TRANSACTION -> requireNonNull(transactions.execute(_ -> handler.get()));
            case GROUP -> groupCommit.together(call, handler);
        };
    }
}
