package io.pqtrust.kit.access;

import io.grpc.ServiceDescriptor;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.access.v1.AuditEntry;
import io.pqtrust.api.access.v1.AuditLogVerification;
import io.pqtrust.api.access.v1.AuditServiceGrpc;
import io.pqtrust.api.access.v1.ListAuditEntriesRequest;
import io.pqtrust.api.access.v1.ListAuditEntriesResponse;
import io.pqtrust.api.access.v1.VerifyAuditLogRequest;
import io.pqtrust.kit.audit.AuditLog;
import io.pqtrust.kit.auth.Caller;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.serving.Api;
import io.pqtrust.kit.serving.Page;
import io.pqtrust.kit.serving.Rpc;
import io.pqtrust.pki.audit.AuditChain;
import io.pqtrust.pki.audit.AuditVerdict;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import org.springframework.stereotype.Component;

/** Reads and checks the audit log. */
@Component
public final class AuditApi implements Api {
    private static final int MAX_VERIFIED = 100_000;

    private final AuditLog log;

    AuditApi(AuditLog log) {
        this.log = log;
    }

    @Override
    public ServiceDescriptor service() {
        return AuditServiceGrpc.getServiceDescriptor();
    }

    @Override
    public List<Rpc<?, ?>> rpcs() {
        return List.of(
                Rpc.of(AuditServiceGrpc.getListAuditEntriesMethod(), this::list),
                Rpc.of(AuditServiceGrpc.getVerifyAuditLogMethod(), this::verify));
    }

    private ListAuditEntriesResponse list(ListAuditEntriesRequest request, CallContext call) {
        open(call.caller(), request.getAfter());
        Page page = Page.of(request.getLimit(), request.getCursor());
        List<AuditEntry> fetched = log.find(request, page.after().orElse(request.getAfter()), page.fetch());
        var answer = ListAuditEntriesResponse.newBuilder().addAllEntries(page.items(fetched));
        page.nextCursor(fetched, AuditEntry::getSequence).ifPresent(answer::setNextCursor);
        return answer.build();
    }

    private AuditLogVerification verify(VerifyAuditLogRequest request, CallContext call) {
        open(call.caller(), request.getAfter(), request.getThrough());
        long end = request.getThrough() == 0 ? log.head().sequence() : request.getThrough();
        if (request.getAfter() > end) {
            throw new ProblemException(
                    ProblemCode.INVALID_REQUEST, "after lies beyond the last entry to check, which is " + end);
        }
        AuditChain start = log.atOrBefore(request.getAfter());
        long through = Math.min(end, start.sequence() + MAX_VERIFIED);
        AuditVerdict verdict = log.verify(start, through);
        long reached = verdict.end().sequence();
        Optional<String> fault = verdict.fault()
                .or(() -> reached < through ? Optional.of("entry " + (reached + 1) + " is missing") : Optional.empty());
        var answer = AuditLogVerification.newBuilder()
                .setValid(fault.isEmpty())
                .setSequence(reached)
                .setHash(verdict.end().hash())
                .setMore(fault.isEmpty() && through < end);
        fault.ifPresent(answer::setReason);
        return answer.build();
    }

    /** Chains the queued entries first, so that a reader finds the entry of a call that has just returned. */
    private void open(Caller caller, long... sequences) {
        caller.scope().requireEverything("read the audit log");
        if (LongStream.of(sequences).anyMatch(sequence -> sequence < 0)) {
            throw new ProblemException(ProblemCode.INVALID_REQUEST, "a sequence is at most " + Long.MAX_VALUE);
        }
        log.chain();
    }
}
