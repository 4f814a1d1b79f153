package io.pqtrust.ca.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.pqtrust.api.access.v1.CreateTokenRequest;
import io.pqtrust.api.access.v1.Role;
import io.pqtrust.api.access.v1.TokenServiceGrpc;
import io.pqtrust.api.record.v1.AuditHead;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.ca.CaService;
import io.pqtrust.kit.Sql;
import io.pqtrust.kit.TestService;
import io.pqtrust.kit.audit.AuditLog;
import io.pqtrust.pki.audit.AuditChain;
import io.pqtrust.pki.record.Purpose;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Kafka is down, so the newest head stays in the outbox. */
@Tag("slow")
class AuditAnchorerTest {
    @Test
    void a_head_claims_to_continue_the_last_only_if_the_log_does() {
        try (TestService service = new TestService(CaService.class)
                .with("pqtrust.consortium", "test")
                .start()) {
            act(service, "first");
            AuditHead first = nextHead(service);

            act(service, "second");
            AuditHead second = nextHead(service);
            assertThat(second.getPrevious()).isEqualTo(first.getPosition());

            // What is entered from here on follows a hash that the ledger never saw.
            service.jdbc()
                    .sql("UPDATE kit.audit_log SET hash = sha256(hash) WHERE sequence = ?")
                    .param(second.getPosition().getSequence())
                    .update();
            act(service, "third");
            assertThat(nextHead(service).hasPrevious()).isFalse();
        }
    }

    private static void act(TestService service, String name) {
        service.call(
                TokenServiceGrpc.getCreateTokenMethod(),
                CreateTokenRequest.newBuilder()
                        .setName(name)
                        .setRole(Role.ROLE_AUDITOR)
                        .build());
    }

    private static AuditHead nextHead(TestService service) {
        AuditLog log = service.bean(AuditLog.class);
        log.chain();
        return await().atMost(Duration.ofMinutes(2))
                .until(
                        () -> {
                            service.clock().advance(Duration.ofMinutes(1));
                            return service.jdbc()
                                    .sql("SELECT record FROM kit.outbox WHERE series = 'audit head'")
                                    .query(Sql.message(LedgerRecord.parser()))
                                    .optional()
                                    .map(record -> Purpose.AUDIT_HEAD.peek(record.getAuditHead(), AuditHead.parser()))
                                    .orElse(AuditHead.getDefaultInstance());
                        },
                        head -> AuditChain.at(head.getPosition()).equals(log.head()));
    }
}
