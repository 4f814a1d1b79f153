package io.pqtrust.adapter.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.pqtrust.adapter.ledger.Block;
import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.adapter.ledger.LedgerException;
import io.pqtrust.api.contract.v1.Batch;
import io.pqtrust.api.contract.v1.RegisteredCertificate;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.chaincode.Contract;
import io.pqtrust.chaincode.PqCa;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.TestPrekeys;
import io.pqtrust.pki.TestUser;
import io.pqtrust.pki.record.Records;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LocalLedgerTest {
    private static final LocalDatabase DATABASE = new LocalDatabase();

    private final TestConsortium consortium = new TestConsortium();
    private final TestUser alice = consortium.user("Alice");
    private final TestUser bob = consortium.user("Bob");
    private final Ledger ledger = DATABASE.ledger(UUID.randomUUID().toString(), TestConsortium.ORG1);

    private final Ledger replica = DATABASE.ledger(ledger.channel(), TestConsortium.ORG1);

    @BeforeEach
    void found() {
        endorse(Stream.of(consortium.founding(), alice.records(), bob.records())
                        .flatMap(List::stream)
                        .toList())
                .submit();
    }

    @AfterAll
    static void close() {
        DATABASE.close();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void an_envelope_endorsed_before_a_revocation_does_not_commit_after_it(boolean byAnotherReplica) {
        Ledger.Endorsed envelope =
                endorse(List.of(consortium.envelope(alice, bob).toRecord()));
        endorse(byAnotherReplica ? replica : ledger, List.of(consortium.issuer().revoke(bob.identity())))
                .submit();

        assertThatThrownBy(envelope::submit)
                .isInstanceOfSatisfying(
                        LedgerException.class, e -> assertThat(e.stage()).isEqualTo(LedgerException.Stage.CONFLICT));
    }

    @Test
    void transactions_that_do_not_conflict_become_blocks_in_the_order_they_commit() {
        Ledger.Endorsed envelope =
                endorse(List.of(consortium.envelope(alice, bob).toRecord()));
        endorse(consortium.user("Carol").records()).submit();
        envelope.submit();
        try (Ledger.Blocks blocks = ledger.blocks(2)) {
            assertThat(blocks.next().transactions())
                    .extracting(Block.Transaction::contract)
                    .containsExactly(PqCa.NAME);
            assertThat(blocks.next().transactions())
                    .extracting(Block.Transaction::event)
                    .containsExactly(envelope.result());
        }
    }

    @Test
    void a_query_that_is_all_cached_still_sees_another_replicas_revocation() {
        assertThat(isRevoked(bob)).isFalse();
        assertThat(DATABASE.roundTrips(() -> isRevoked(bob))).isOne();

        endorse(replica, List.of(consortium.issuer().revoke(bob.identity()))).submit();

        assertThat(isRevoked(bob)).isTrue();
    }

    @Test
    void replicas_that_commit_at_once_make_one_chain_with_every_transaction() {
        List<Ledger.Endorsed> endorsed = IntStream.range(0, 12)
                .mapToObj(at -> endorse(
                        at % 2 == 0 ? ledger : replica,
                        consortium.user("User " + at).records()))
                .toList();

        endorsed.stream()
                .map(one -> CompletableFuture.runAsync(one::submit, Thread::startVirtualThread))
                .toList()
                .forEach(CompletableFuture::join);

        List<ByteString> events = new ArrayList<>();
        ledger.examine(
                2,
                ledger.height(),
                hashed -> events.add(hashed.block().transactions().getFirst().event()));
        assertThat(events)
                .containsExactlyInAnyOrderElementsOf(
                        endorsed.stream().map(Ledger.Endorsed::result).toList());
    }

    @Test
    void no_block_is_added_after_one_that_the_database_has_lost() {
        endorse(List.of(consortium.envelope(alice, bob).toRecord())).submit();
        Ledger.Endorsed next = endorse(consortium.user("Carol").records());
        DATABASE.jdbc()
                .sql("DELETE FROM local_blocks WHERE channel = ? AND number = 2")
                .param(ledger.channel())
                .update();

        next.submit();

        try (Ledger.Blocks blocks = replica.blocks(2)) {
            assertThat(ledger.height()).isEqualTo(3);
            assertThat(blocks.next().transactions().getFirst().event()).isEqualTo(next.result());
        }
    }

    @Test
    void a_hundred_certificates_take_one_statement_to_judge_one_to_commit_and_none_to_read() {
        List<LedgerRecord> records = Stream.generate(
                        () -> consortium.user("Someone").records())
                .limit(50)
                .flatMap(List::stream)
                .toList();

        try (Ledger.Blocks blocks = ledger.blocks(2)) {
            assertThat(DATABASE.roundTrips(() -> {
                        endorse(records).submit();
                        assertThat(blocks.next().transactions().getFirst().accepted())
                                .isEqualTo(records);
                    }))
                    .isEqualTo(2);
        }
    }

    @Test
    void a_hundred_envelopes_take_one_statement_to_judge_and_one_to_commit() {
        var prekeys = new TestPrekeys(consortium, bob, 101, 101);
        endorse(List.of(prekeys.record())).submit();
        endorse(List.of(prekeys.envelope(alice, 100).toRecord())).submit();
        List<LedgerRecord> records = IntStream.range(0, 100)
                .mapToObj(at -> prekeys.envelope(alice, at).toRecord())
                .toList();

        try (Ledger.Blocks blocks = ledger.blocks(ledger.height())) {
            assertThat(DATABASE.roundTrips(() -> endorse(records).submit())).isEqualTo(2);
            assertThat(blocks.next().transactions().getFirst().accepted()).isEqualTo(records);
        }
    }

    @Test
    void an_altered_block_is_not_read() {
        DATABASE.jdbc()
                .sql("UPDATE local_blocks SET data = data || 'x'::bytea WHERE channel = ? AND number = 1")
                .param(ledger.channel())
                .update();
        try (Ledger.Blocks blocks = ledger.blocks(1)) {
            assertThatThrownBy(blocks::next).hasMessage("block 1 of the local ledger does not match its hash");
        }
    }

    private boolean isRevoked(TestUser user) {
        ByteString name = ByteString.copyFromUtf8(user.identity().ref().toString());
        return Records.stored(
                        RegisteredCertificate.parser(),
                        ledger.evaluate(PqCa.NAME, PqCa.QUERY_CERTIFICATE, List.of(name))
                                .toByteArray())
                .hasStatus();
    }

    private Ledger.Endorsed endorse(List<LedgerRecord> records) {
        return endorse(ledger, records);
    }

    private static Ledger.Endorsed endorse(Ledger ledger, List<LedgerRecord> records) {
        return ledger.endorse(
                Contract.storing(records.getFirst()),
                Contract.SUBMIT,
                List.of(Batch.newBuilder().addAllRecords(records).build().toByteString()));
    }
}
