package io.pqtrust.kit.pipeline;

import io.pqtrust.api.v1.Access;
import io.pqtrust.kit.auth.Authorizer;
import io.pqtrust.kit.auth.Caller;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.limit.AnonymousWork;
import io.pqtrust.kit.limit.RateLimiter;
import io.pqtrust.kit.limit.StreamLimiter;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Decides who a caller is, whether it may call an operation, and whether it is within its rate. */
@Component
final class AccessControl {
    private final Authorizer authorizer;
    private final RateLimiter rates;
    private final StreamLimiter streams;
    private final List<Precondition> preconditions;

    AccessControl(Authorizer authorizer, RateLimiter rates, StreamLimiter streams, List<Precondition> preconditions) {
        this.streams = streams;
        this.preconditions = preconditions;
        this.authorizer = authorizer;
        this.rates = rates;
    }

    AnonymousWork workOf(String address) {
        return rates.workOf(address);
    }

    void requirePreconditions(Operation<?, ?> operation, CallContext call) {
        preconditions.forEach(precondition -> precondition.require(operation, call));
    }

    /** Takes a place among the calls that wait, and returns what gives it back. */
    Runnable admitToWait(Caller caller, String address) {
        return streams.takeForWait(caller.isAnonymous() ? address : caller.id());
    }

    /** The caller that the headers and TLS show. */
    Caller authorize(Operation<?, ?> operation, CallMetadata metadata, CallContext call) {
        List<Access> allowed =
                operation.bodyAuthenticator().isPresent() ? List.of(Access.ACCESS_ANYONE) : operation.access();
        return authorizer.authorize(allowed, metadata.credentials().get(), call);
    }

    Caller authorizeAndCount(Operation<?, ?> operation, CallMetadata metadata, CallContext call) {
        return rates.count(metadata.address(), () -> authorize(operation, metadata, call));
    }

    /** The caller that the request shows, if the operation looks for one there. The address has been counted already. */
    <Q> Optional<Caller> authorizeBody(Operation<Q, ?> operation, Q request, CallContext call) {
        return operation
                .bodyAuthenticator()
                .map(authenticator ->
                        Authorizer.requireRole(operation.access(), authenticator.authenticate(request, call)))
                .map(rates::countKnown);
    }
}
