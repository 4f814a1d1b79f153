package io.pqtrust.adapter.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqtrust.adapter.ledger.Block;
import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.adapter.ledger.LedgerException;
import io.pqtrust.api.contract.v1.Batch;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.chaincode.Contract;
import io.pqtrust.chaincode.PqCa;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.TestUser;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LocalLedgerTest {
    private static final LocalDatabase DATABASE = new LocalDatabase();

    private final TestConsortium consortium = new TestConsortium();
    private final TestUser alice = consortium.user("Alice");
    private final TestUser bob = consortium.user("Bob");
    private final Ledger ledger = DATABASE.ledger(UUID.randomUUID().toString(), TestConsortium.ORG1);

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

    @Test
    void an_envelope_endorsed_before_a_revocation_does_not_commit_after_it() {
        Ledger.Endorsed envelope =
                endorse(List.of(consortium.envelope(alice, bob).toRecord()));
        endorse(List.of(consortium.issuer().revoke(bob.identity()))).submit();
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
    void an_altered_block_is_not_read() {
        DATABASE.jdbc()
                .sql("UPDATE local_blocks SET data = data || 'x'::bytea WHERE channel = ? AND number = 1")
                .param(ledger.channel())
                .update();
        try (Ledger.Blocks blocks = ledger.blocks(1)) {
            assertThatThrownBy(blocks::next).hasMessage("block 1 of the local ledger does not match its hash");
        }
    }

    private Ledger.Endorsed endorse(List<LedgerRecord> records) {
        return ledger.endorse(
                Contract.storing(records.getFirst()),
                Contract.SUBMIT,
                List.of(Batch.newBuilder().addAllRecords(records).build().toByteString()));
    }
}
