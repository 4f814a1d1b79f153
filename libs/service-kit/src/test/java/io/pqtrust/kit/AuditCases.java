package io.pqtrust.kit;

import static io.pqtrust.api.ProblemCode.ALREADY_EXISTS;
import static io.pqtrust.api.ProblemCode.FORBIDDEN;
import static io.pqtrust.api.ProblemCode.INTERNAL;
import static io.pqtrust.api.ProblemCode.INVALID_REQUEST;
import static io.pqtrust.api.ProblemCode.INVALID_TOKEN;
import static io.pqtrust.api.ProblemCode.MISSING_TOKEN;
import static io.pqtrust.api.ProblemCode.POLICY_VIOLATION;
import static io.pqtrust.api.ProblemCode.UNKNOWN_TOKEN;
import static io.pqtrust.api.access.v1.Role.ROLE_ADMIN;
import static io.pqtrust.api.access.v1.Role.ROLE_AUDITOR;
import static io.pqtrust.kit.AccessFixture.list;
import static io.pqtrust.kit.AccessFixture.mint;
import static io.pqtrust.kit.AccessFixture.revoke;
import static io.pqtrust.kit.AccessFixture.token;
import static io.pqtrust.pki.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.pqtrust.api.ProblemException;
import io.pqtrust.api.access.v1.AuditEntry;
import io.pqtrust.api.access.v1.AuditLogVerification;
import io.pqtrust.api.access.v1.AuditServiceGrpc;
import io.pqtrust.api.access.v1.ListAuditEntriesRequest;
import io.pqtrust.api.access.v1.ListTokensRequest;
import io.pqtrust.api.access.v1.OperatorToken;
import io.pqtrust.api.access.v1.VerifyAuditLogRequest;
import io.pqtrust.kit.audit.AuditEvent;
import io.pqtrust.kit.audit.AuditLog;
import io.pqtrust.kit.audit.AuditRecorder;
import io.pqtrust.kit.audit.RefusalBudget;
import io.pqtrust.kit.call.CallContext;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

abstract class AuditCases {
    static final int REFUSALS_PER_HOUR = 40;

    private final TestService service;
    private final String admin;
    private long before;

    AuditCases(TestService service) {
        this.service = service;
        this.admin = service.adminToken();
    }

    @BeforeEach
    void startAfresh() {
        service.clock().advance(Duration.ofHours(1));
        before = verify().getSequence();
    }

    @Test
    void acts_and_refusals_are_logged_and_reads_and_secrets_are_not() {
        String secret = mint(service, token("watcher", ROLE_AUDITOR).addNames("O=Bank A"), admin)
                .getToken();
        list(service, secret);
        assertRefused(FORBIDDEN, "role", () -> revoke(service, "watcher", secret));
        assertRefused(
                FORBIDDEN,
                "confined",
                () -> service.call(
                        AuditServiceGrpc.getListAuditEntriesMethod(),
                        ListAuditEntriesRequest.getDefaultInstance(),
                        secret));
        assertRefused(ALREADY_EXISTS, "watcher", () -> mint(service, token("watcher", ROLE_ADMIN), admin));
        assertRefused(INVALID_REQUEST, "name", () -> revoke(service, secret, admin));
        assertRefused(INVALID_TOKEN, "unknown", () -> list(service, secret + "x"));

        List<AuditEntry> entries = entries(ListAuditEntriesRequest.newBuilder());
        assertThat(entries)
                .extracting(AuditEntry::getActor, AuditEntry::getRole, AuditEntry::getAction, AuditEntry::getOutcome)
                .containsExactly(
                        tuple("bootstrap", "admin", "CreateToken", "done"),
                        tuple("watcher", "auditor", "RevokeToken", "forbidden"),
                        tuple("watcher", "auditor", "ListAuditEntries", "forbidden"),
                        tuple("bootstrap", "admin", "CreateToken", "already-exists"),
                        tuple("bootstrap", "admin", "RevokeToken", "invalid-request"),
                        tuple("anonymous", "none", "ListTokens", "invalid-token"));
        assertThat(entries.getFirst().getDetail()).startsWith("name=watcher role=auditor names=\"O=Bank A\"");
        assertThat(entries.toString()).doesNotContain(secret).doesNotContain(admin);
        assertThat(entries(ListAuditEntriesRequest.newBuilder()
                        .setActor("bootstrap")
                        .setAction("CreateToken")
                        .setRefused(true)))
                .containsExactly(entries.get(3));
    }

    @Test
    void an_act_whose_entry_cannot_be_written_does_not_happen() {
        service.jdbc()
                .sql("ALTER TABLE kit.audit_queue ADD CONSTRAINT jammed CHECK (detail NOT LIKE 'name=unlogged%')")
                .update();
        assertRefused(INTERNAL, "incident", () -> mint(service, token("unlogged", ROLE_ADMIN), admin));
        service.jdbc().sql("ALTER TABLE kit.audit_queue DROP CONSTRAINT jammed").update();

        assertThat(list(service, admin)).extracting(OperatorToken::getName).doesNotContain("unlogged");
    }

    @Test
    void a_rollback_takes_the_act_out_and_leaves_the_refusal_under_the_name_that_the_handler_gave() {
        AuditRecorder audit = service.bean(AuditRecorder.class);
        AuditEvent event = audit.begin("Renew", true);
        assertRefused(
                POLICY_VIOLATION,
                "too late",
                () -> audit.watch(event, () -> {
                    service.inTransaction(() -> {
                        event.setActor("user 3fa1\nforged line");
                        event.done(ListTokensRequest.getDefaultInstance(), CallContext.internal());
                        throw new ProblemException(POLICY_VIOLATION, "too late");
                    });
                    return event;
                }));

        assertThat(entries(ListAuditEntriesRequest.newBuilder()))
                .extracting(AuditEntry::getActor, AuditEntry::getOutcome)
                .containsExactly(tuple("user 3fa1\\0aforged line", "policy-violation"));
    }

    @Test
    void a_flood_is_counted_and_hides_no_operator() {
        for (int i = 0; i < REFUSALS_PER_HOUR + 25; i++) {
            assertRefused(MISSING_TOKEN, "missing", () -> list(service, null));
        }
        assertRefused(UNKNOWN_TOKEN, "nobody", () -> revoke(service, "nobody", admin));
        service.bean(RefusalBudget.class).summarise();

        assertThat(entries(ListAuditEntriesRequest.newBuilder().setActor("anonymous")))
                .hasSize(REFUSALS_PER_HOUR);
        assertThat(entries(ListAuditEntriesRequest.newBuilder().setActor("bootstrap")))
                .extracting(AuditEntry::getOutcome, AuditEntry::getDetail)
                .containsExactly(tuple("unknown-token", ""));
        // The minute's own summary may have fallen inside the flood.
        assertThat(entries(ListAuditEntriesRequest.newBuilder().setAction("CountRefusals")).stream()
                        .mapToInt(entry -> Integer.parseInt(
                                entry.getDetail().replaceFirst(".*anonymous missing-token=(\\d+).*", "$1")))
                        .sum())
                .isEqualTo(25);
    }

    @Test
    void writers_and_chainers_at_once_leave_one_chain() {
        try (var threads = Executors.newFixedThreadPool(8)) {
            IntStream.range(0, 40)
                    .forEach(i -> threads.execute(() -> {
                        mint(service, token("busy-" + i, ROLE_AUDITOR), admin);
                        service.bean(AuditLog.class).chain();
                    }));
        }

        assertThat(entries(ListAuditEntriesRequest.newBuilder()))
                .extracting(AuditEntry::getDetail)
                .hasSize(40)
                .doesNotHaveDuplicates();
        assertThat(verify().getSequence()).isEqualTo(before + 40);
    }

    @Test
    void an_entry_altered_in_the_database_is_found() {
        mint(service, token("culprit", ROLE_ADMIN), admin);
        assertThat(verify().getValid()).isTrue();

        blame("someone");
        AuditLogVerification altered = verify();
        blame("bootstrap");

        assertThat(altered.getValid()).isFalse();
        assertThat(altered.getReason()).contains("entry " + (before + 1) + " does not match");
    }

    private void blame(String actor) {
        service.jdbc()
                .sql("UPDATE kit.audit_log SET actor = ? WHERE sequence = ?")
                .params(actor, before + 1)
                .update();
    }

    private AuditLogVerification verify() {
        return service.call(AuditServiceGrpc.getVerifyAuditLogMethod(), VerifyAuditLogRequest.getDefaultInstance());
    }

    private List<AuditEntry> entries(ListAuditEntriesRequest.Builder filter) {
        return service.call(
                        AuditServiceGrpc.getListAuditEntriesMethod(),
                        filter.setAfter(before).setLimit(500).build())
                .getEntriesList();
    }
}
