package io.pqtrust.kit.audit;

import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.CryptoException;
import io.pqtrust.kit.auth.WrongRoleException;
import io.pqtrust.pki.Problems;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.stereotype.Component;

/** Watches calls, so that every way into a service is logged alike. */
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

    /** Runs a call, from its admission on. It must begin its transaction inside, so that a refusal outlives the rollback. */
    public <R> R watch(String action, boolean writes, Function<AuditEvent, R> call) {
        var act = new AuditEvent(log, action, writes, settings.everyWrite());
        try {
            return ScopedValue.where(AuditEvent.CURRENT, act).call(() -> call.apply(act));
        } catch (ProblemException problem) {
            if (problem instanceof WrongRoleException wrong) {
                act.admitted(wrong.caller());
            }
            refuse(act, problem);
            throw problem;
        } catch (CryptoException failure) {
            refuse(act, Problems.of(failure));
            throw failure;
        }
    }

    private void refuse(AuditEvent act, ProblemException problem) {
        if (act.isRefusedBy(problem.code()) && budget.admits(act.caller(), problem.code())) {
            try {
                act.refused(problem);
            } catch (RuntimeException e) {
                LOG.warn(
                        "A refusal ({}) could not be entered in the audit log: {}",
                        problem.code().text(),
                        e.toString());
            }
        }
    }
}
