package io.pqtrust.kit.pipeline;

import io.pqtrust.api.ProblemException;
import io.pqtrust.api.v1.Access;
import io.pqtrust.kit.auth.Caller;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.database.GroupCommit;
import java.util.List;
import java.util.Optional;

/**
 * Something that a service does for a caller, over any protocol.
 *
 * @param id {@code service/Name}. Metrics and the audit log show the name
 * @param access the roles that may call it
 * @param idempotency without it, an idempotency key is ignored
 */
public record Operation<Q, R>(
        String id,
        List<Access> access,
        Commit commit,
        Handler<Q, R> handler,
        Optional<BodyAuthenticator<Q>> bodyAuthenticator,
        Optional<IdempotencyCodec<Q, R>> idempotency,
        Completion<Q, R> completion) {

    /** How the handler's writes commit, together with the call's audit entry and its stored response. */
    public enum Commit {
        /** The handler only reads, or makes its own transactions. */
        NONE,
        /** The handler runs in a transaction. */
        TRANSACTION,
        /** The handler holds no connection, and writes through {@link GroupCommit} alone. */
        GROUP
    }

    /** Runs only for an authorised caller. It refuses by throwing a {@link ProblemException}. */
    @FunctionalInterface
    public interface Handler<Q, R> {
        R handle(Q request, CallContext call);
    }

    /** Runs after the commit, and on a retry's stored response too. It holds no connection, so it is the place to wait. */
    @FunctionalInterface
    public interface Completion<Q, R> {
        R complete(Q request, R response, CallContext call);
    }

    /** Finds the caller in the request itself, such as the signer of a message, or throws a {@link ProblemException}. */
    @FunctionalInterface
    public interface BodyAuthenticator<Q> {
        Caller authenticate(Q request, CallContext call);
    }

    /** Lets a write be retried under an idempotency key. */
    public interface IdempotencyCodec<Q, R> {
        /** What must be equal in a retry. It must hold no password. */
        byte[] identify(Q request);

        byte[] encode(R response);

        R decode(byte[] response, CallContext call);
    }

    public static <Q, R> Operation<Q, R> of(String id, List<Access> access, Commit commit, Handler<Q, R> handler) {
        return new Operation<>(
                id, access, commit, handler, Optional.empty(), Optional.empty(), (_, response, _) -> response);
    }

    /** Takes the caller from the body and ignores any token. Until then the call is limited and billed as anonymous. */
    public Operation<Q, R> authenticatedBy(BodyAuthenticator<Q> authenticator) {
        return new Operation<>(id, access, commit, handler, Optional.of(authenticator), idempotency, completion);
    }

    public Operation<Q, R> idempotent(IdempotencyCodec<Q, R> codec) {
        return new Operation<>(id, access, commit, handler, bodyAuthenticator, Optional.of(codec), completion);
    }

    /** For a write that is safe to repeat by its nature. No answer is stored or looked up. */
    public Operation<Q, R> repeatable() {
        return new Operation<>(id, access, commit, handler, bodyAuthenticator, Optional.empty(), completion);
    }

    public Operation<Q, R> then(Completion<Q, R> last) {
        return new Operation<>(id, access, commit, handler, bodyAuthenticator, idempotency, last);
    }

    public String name() {
        return id.substring(id.lastIndexOf('/') + 1);
    }

    boolean writes() {
        return commit != Commit.NONE;
    }
}
