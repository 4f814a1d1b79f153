package io.pqtrust.kit.audit;

import com.google.protobuf.Message;
import io.pqtrust.api.FieldText;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.kit.auth.Caller;
import io.pqtrust.kit.queue.AnonymousWork;
import org.jspecify.annotations.Nullable;

/** One call, on its way to becoming an entry. A handler adds what only it knows through the static methods. */
public final class AuditEvent {
    static final ScopedValue<AuditEvent> CURRENT = ScopedValue.newInstance();

    private final AuditLog log;
    private final String action;
    private final boolean writes;
    private final boolean everyWrite;
    private final AuditDetails particulars = new AuditDetails();
    private Caller caller = Caller.ANONYMOUS;
    private @Nullable String actor;
    private @Nullable Message request;

    AuditEvent(AuditLog log, String action, boolean writes, boolean everyWrite) {
        this.log = log;
        this.action = action;
        this.writes = writes;
        this.everyWrite = everyWrite;
    }

    /** Names whoever has proved a code, a password or a signature. The call is then logged, even if it only reads. */
    public static void by(String actor) {
        AnonymousWork.proven();
        if (CURRENT.isBound()) {
            CURRENT.get().actor = actor;
        }
    }

    /** Adds a fact that neither the request nor the answer shows. It must be no secret. */
    public static void note(String name, Object value) {
        if (CURRENT.isBound()) {
            CURRENT.get().particulars.add(name, value);
        }
    }

    /** Takes note of the caller, and returns it. */
    public Caller admitted(Caller admitted) {
        caller = admitted;
        return admitted;
    }

    public void asked(Message asked) {
        request = asked;
    }

    /** Logs the act, if it is privileged, and returns its answer. Call it inside the act's transaction. */
    public <R extends Message> R done(R answer) {
        if (isPrivileged()) {
            describeRequest();
            particulars.addAll("", answer);
            enter(AuditLog.DONE, particulars.toString());
        }
        return answer;
    }

    Caller caller() {
        return caller;
    }

    /** A read that finds nothing is no refusal, nor is the service's own failure. */
    boolean isRefusedBy(ProblemCode code) {
        int status = code.httpStatus();
        return status == 401 || status == 403 || status == 429 || (status < 500 && isPrivileged());
    }

    void refused(ProblemException problem) {
        // Input that is malformed or names nothing may be a secret in the wrong field, and its refusal may quote it.
        if (problem.code().httpStatus() == 400 || problem.code().httpStatus() == 404) {
            enter(problem.code().text(), particulars.toString());
            return;
        }
        describeRequest();
        particulars.add("refusal", problem.detail());
        enter(problem.code().text(), particulars.toString());
    }

    private boolean isPrivileged() {
        return actor != null || (writes && (everyWrite || caller.isOperator())) || triesPassword();
    }

    private boolean triesPassword() {
        return request != null
                && request.getAllFields().keySet().stream()
                        .anyMatch(field -> field.getName().endsWith("password"));
    }

    private void describeRequest() {
        if (request != null) {
            particulars.addAll("", request);
        }
    }

    /** A token's holder answers for a call, whatever else it proved. */
    private void enter(String outcome, String detail) {
        if (caller.isAnonymous()) {
            log.add(actor == null ? caller.id() : actor, AuditLog.NO_ROLE, action, outcome, detail);
        } else {
            log.add(caller.id(), FieldText.of(caller.access()), action, outcome, detail);
        }
    }
}
