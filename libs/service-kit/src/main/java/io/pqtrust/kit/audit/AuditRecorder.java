package io.pqtrust.kit.audit;

import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.CryptoException;
import io.pqtrust.kit.auth.WrongRoleException;
import io.pqtrust.pki.Problems;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.stereotype.Component;

/** Makes the audit event of each call, and logs refusals. */
@Component
@EnableConfigurationProperties(AuditSettings.class)
public final class AuditRecorder {
    private static final Logger LOG = LoggerFactory.getLogger(AuditRecorder.class);

    private final AuditLog log;
    private final RefusalBudget budget;
    private final AuditSettings settings;

    AuditRecorder(AuditLog log, RefusalBudget budget, AuditSettings settings) {
        this.log = log;
        this.budget = budget;
        this.settings = settings;
    }

    public AuditEvent begin(String action, boolean writes) {
        return new AuditEvent(log, action, writes, settings.everyWrite());
    }

    /** Runs a call and logs its refusal. The call's transaction must begin inside, so that the entry outlives the rollback. */
    public <R> R watch(AuditEvent event, Supplier<R> call) {
        try {
            return call.get();
        } catch (ProblemException problem) {
            if (problem instanceof WrongRoleException wrong) {
                event.setCaller(wrong.caller());
            }
            refuse(event, problem);
            throw problem;
        } catch (CryptoException failure) {
            refuse(event, Problems.of(failure));
            throw failure;
        }
    }

    private void refuse(AuditEvent event, ProblemException problem) {
        if (event.isRefusedBy(problem.problemCode()) && budget.admits(event.caller(), problem.problemCode())) {
            try {
                event.refused(problem);
            } catch (RuntimeException e) {
                LOG.warn("A refusal ({}) could not be entered in the audit log: {}", problem.code(), e.toString());
            }
        }
    }
}
