package io.pqtrust.e2e;

import static io.pqtrust.e2e.Timeouts.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.api.access.v1.ListAuditEntriesRequest;
import io.pqtrust.api.record.v1.AuditHeads;
import io.pqtrust.client.PqTrust;
import io.pqtrust.client.Protocol;
import io.pqtrust.client.Service;
import io.pqtrust.client.audit.AuditLog;
import io.pqtrust.pki.audit.AuditVerdict;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Tokens, master keys and the audit log, as an operator meets them. */
@StackTest
class AccessIT {
    private final Stack stack;

    AccessIT(Stack stack) {
        this.stack = stack;
    }

    @Test
    void an_issuance_is_in_the_log_and_the_ledger_vouches_for_the_log() {
        PqTrust client = stack.client(Protocol.GRPC);
        String serial = client.certificates().issue(stack.request("audited")).getSerial();
        AuditLog log = client.auditLog(Service.CA);

        assertThat(log.entries(ListAuditEntriesRequest.newBuilder()
                        .setAction("IssueCertificate")
                        .build()))
                .filteredOn(entry -> entry.getDetail().contains("serial=" + serial))
                .singleElement()
                .satisfies(entry -> assertThat(entry.getActor()).isEqualTo("bootstrap"));

        AuditHeads heads = anchoredHeads(client);
        AuditVerdict verdict = log.verify(heads, Instant.EPOCH).verdict();
        assertThat(verdict.fault()).isEmpty();
        assertThat(verdict.anchored()).isPositive();

        AuditHeads forged = heads.toBuilder().setConsortium("another").build();
        assertThat(log.verify(forged, Instant.EPOCH).verdict().fault())
                .get()
                .asString()
                .contains("does not verify");
    }

    @Test
    @Tag("slow")
    void an_auditor_gets_a_token_reads_the_log_and_loses_the_token(@TempDir Path dir) {
        Cli cli = stack.cli();
        String name = stack.name("auditor");
        Path ca = dir.resolve("ca.token");
        Path ledger = dir.resolve("ledger.token");
        assertThat(cli.json(0, "token", "create", name, "--role", "auditor", "--lifetime", "8h", "-o", ca)
                        .has("token"))
                .isFalse();
        cli.json(0, "token", "create", name, "--role", "auditor", "--service", "ledger", "-o", ledger);
        anchoredHeads(stack.client());

        JsonNode verdict = cli.json(0, "audit", "log", "verify", "--token-file", ca, "--ledger-token-file", ledger);
        assertThat(verdict.required("anchored").longValue()).isPositive();
        String key = cli.json(0, "master-key", "list", "--token-file", ca)
                .at("/keys/0/id")
                .stringValue();
        assertThat(cli.json(1, "master-key", "retire", key, "--token-file", ca)
                        .required("code")
                        .stringValue())
                .isEqualTo("forbidden");
        assertThat(cli.json(0, "audit", "log", "--actor", name, "--refused").findValuesAsString("action"))
                .containsExactly("RetireMasterKey");

        cli.json(0, "token", "revoke", name);
        assertThat(cli.json(1, "token", "list", "--token-file", ca)
                        .required("error")
                        .stringValue())
                .contains(name + " was revoked");
    }

    private static AuditHeads anchoredHeads(PqTrust client) {
        return await("a head on the ledger")
                .until(() -> client.ledger().auditHeads(), heads -> heads.getHeadsCount() > 0);
    }
}
