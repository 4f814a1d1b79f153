package io.pqtrust.kit.audit;

import com.google.protobuf.Message;
import io.pqtrust.api.FieldText;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.kit.auth.Caller;
import io.pqtrust.kit.call.CallContext;
import org.jspecify.annotations.Nullable;

/** One call, on its way to becoming an entry of the audit log. */
public final class AuditEvent {

    private final AuditLog log;
    private final String action;
    private final boolean writes;
    private final boolean everyWrite;
    private final AuditDetails details = new AuditDetails();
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
    public void setActor(String actor) {
        this.actor = actor;
    }

    public void setCaller(Caller caller) {
        this.caller = caller;
    }

    /** Of a protobuf message, the entry shows the public fields. Of anything else, only what is added. */
    public void setRequest(Object request) {
        this.request = request instanceof Message message ? message : null;
    }

    public void add(String name, Object value) {
        details.add(name, value);
    }

    /** Logs the call, if it is privileged, and returns its response. Call it inside the call's transaction. */
    public <R> R done(R response, CallContext call) {
        if (isPrivileged()) {
            describeRequest();
            if (response instanceof Message message) {
                details.addAll("", message);
            }
            if (writes) {
                append(AuditLog.DONE, details.toString(), call);
            } else {
                log.addAlone(own -> append(AuditLog.DONE, details.toString(), own));
            }
        }
        return response;
    }

    public Caller caller() {
        return caller;
    }

    /** A read that finds nothing is no refusal, nor is the service's own failure. */
    boolean isRefusedBy(ProblemCode code) {
        int status = code.httpStatus();
        return status == 401 || status == 403 || status == 429 || (status < 500 && isPrivileged());
    }

    void refused(ProblemException problem) {
        // Input that is malformed or names nothing may be a secret in the wrong field, and its refusal may quote it.
        if (problem.problemCode().httpStatus() == 400 || problem.problemCode().httpStatus() == 404) {
            log.addAlone(own -> append(problem.code(), details.toString(), own));
            return;
        }
        describeRequest();
        details.add("refusal", problem.detail());
        log.addAlone(own -> append(problem.code(), details.toString(), own));
    }

    private boolean isPrivileged() {
        return actor != null || (writes && (everyWrite || caller.isOperator())) || triesPassword();
    }

    private boolean triesPassword() {
        return request != null && !SecretFields.passwordsOf(request).isEmpty();
    }

    private void describeRequest() {
        if (request != null) {
            details.addAll("", request);
        }
    }

    /** If the call had a token, its holder is the actor, whatever else the call proved. */
    private void append(String outcome, String detail, CallContext call) {
        if (caller.isAnonymous()) {
            log.add(actor == null ? caller.id() : actor, AuditLog.NO_ROLE, action, outcome, detail, call);
        } else {
            log.add(caller.id(), FieldText.of(caller.access()), action, outcome, detail, call);
        }
    }
}
