package io.pqtrust.kex;

import static io.pqtrust.pki.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.kex.v1.CreateExchangeRequest;
import io.pqtrust.api.kex.v1.ExchangeServiceGrpc;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.kit.TestService;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.TestPrekeys;
import io.pqtrust.pki.TestUser;
import io.pqtrust.pki.envelope.SealedEnvelope;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class RebuildTest {
    private static final String ANCHORED =
            "SELECT (id, record_id, sender, expires_at, summary, signed)::text FROM envelopes WHERE anchored ORDER BY id";
    private static final String INBOXES = "SELECT inboxes::text FROM inboxes ORDER BY envelope, recipient";

    private final TestConsortium consortium = new TestConsortium();

    /** The service accepts each envelope, since it cannot know which the ledger will take first. */
    @Test
    void a_rebuilt_database_lacks_only_the_envelopes_that_lost_a_race_for_a_prekey() {
        TestUser alice = consortium.user("Alice");
        TestUser carol = consortium.user("Carol");
        TestUser bob = consortium.user("Bob");
        var prekeys = new TestPrekeys(consortium, bob, 4, 4);
        SealedEnvelope winner = prekeys.envelope(alice, 0);
        SealedEnvelope loser = prekeys.envelope(carol, 0);
        SealedEnvelope retry = prekeys.envelope(carol, 1);
        LedgerRecord[] before = Stream.concat(
                        Stream.of(alice, carol, bob).flatMap(user -> user.records().stream()),
                        Stream.of(
                                consortium.root().heartbeat(),
                                consortium.issuer().heartbeat(),
                                prekeys.record()))
                .toArray(LedgerRecord[]::new);

        try (var original = new TestService(KexService.class);
                var rebuilt = new TestService(KexService.class)) {
            var ledger = new TestLedger(original, consortium);
            ledger.found();
            ledger.commit(before);
            send(original, ledger.login(alice), winner);
            send(original, ledger.login(carol), loser);
            ledger.commit(winner.toRecord());
            // The contract applies the same rule to the loser, and rejects it.
            assertRefused(
                    ProblemCode.PREKEY_SPENT,
                    "is spent",
                    () -> send(original, ledger.login(carol), prekeys.envelope(carol, 0)));
            send(original, ledger.login(carol), retry);
            ledger.commit(retry.toRecord());

            var replay = new TestLedger(rebuilt, consortium);
            replay.found();
            replay.commit(before);
            replay.commit(winner.toRecord(), retry.toRecord());

            assertThat(rows(rebuilt, INBOXES)).hasSize(2).isEqualTo(rows(original, INBOXES));
            assertThat(rows(rebuilt, ANCHORED)).hasSize(2).isEqualTo(rows(original, ANCHORED));
            assertThat(rows(original, "SELECT id FROM envelopes WHERE NOT anchored"))
                    .containsExactly(loser.id().toString());
            assertThat(rows(rebuilt, "SELECT id FROM envelopes WHERE NOT anchored"))
                    .isEmpty();
        }
    }

    private static void send(TestService service, String token, SealedEnvelope envelope) {
        service.call(
                ExchangeServiceGrpc.getCreateExchangeMethod(),
                CreateExchangeRequest.newBuilder()
                        .setEnvelope(envelope.signed())
                        .build(),
                token);
    }

    private static List<String> rows(TestService service, String query) {
        return service.jdbc().sql(query).query(String.class).list();
    }
}
