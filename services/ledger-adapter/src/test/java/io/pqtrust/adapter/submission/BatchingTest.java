package io.pqtrust.adapter.submission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.pki.TestAuthority;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.TestPrekeys;
import io.pqtrust.pki.TestUser;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class BatchingTest {
    private static final TestConsortium CONSORTIUM = new TestConsortium();
    private static final TestAuthority ISSUER = CONSORTIUM.issuer();

    private final TestUser alice = CONSORTIUM.user("Alice");
    private final LedgerRecord identity = alice.identity().toRecord();
    private final LedgerRecord kem = alice.kem().toRecord();
    private final LedgerRecord other = CONSORTIUM.user("Bob").identity().toRecord();

    @Test
    void a_record_shares_a_batch_with_what_it_depends_on() {
        assertThat(ReadWriteSet.ready(Polls.pending(List.of(identity, kem)), Set.of()))
                .map(PendingRecord::record)
                .containsExactly(identity, kem);
    }

    @Test
    void a_record_stays_behind_one_that_is_itself_held_back() {
        LedgerRecord kemRevoked = ISSUER.revoke(alice.kem());

        assertThat(readyBeside(identity, kem, kemRevoked, other)).containsExactly(other);
    }

    @Test
    void two_writers_of_one_key_are_never_in_flight_together() {
        assertThat(readyBeside(ISSUER.hold(alice.identity()), ISSUER.release(alice.identity()), other))
                .containsExactly(other);
        assertThat(readyBeside(ISSUER.heartbeat(), ISSUER.heartbeat(), other)).containsExactly(other);
    }

    @Test
    void a_senders_envelopes_are_in_flight_together_unless_they_spend_from_one_stock() {
        var bobs = new TestPrekeys(CONSORTIUM, CONSORTIUM.user("Bob"), 4, 2);
        var carols = new TestPrekeys(CONSORTIUM, CONSORTIUM.user("Carol"), 4, 2);
        TestUser dave = CONSORTIUM.user("Dave");
        LedgerRecord toCarol = carols.envelope(alice, 0).toRecord();
        LedgerRecord fromDave = bobs.envelope(dave, 2).toRecord();
        LedgerRecord sameStock = bobs.envelope(alice, 1).toRecord();
        LedgerRecord samePrekey = bobs.envelope(dave, 0).toRecord();

        assertThat(readyBeside(bobs.envelope(alice, 0).toRecord(), toCarol, fromDave, sameStock, samePrekey))
                .containsExactly(toCarol, fromDave);
    }

    @Test
    void everything_waits_for_a_trust_list() {
        assertThat(readyBeside(CONSORTIUM.trustList().toRecord(), other, ISSUER.heartbeat()))
                .isEmpty();
    }

    @Test
    void a_malformed_record_goes_on_to_be_rejected() {
        LedgerRecord malformed = LedgerRecord.newBuilder()
                .setStatus(Signed.newBuilder().setPayload(ByteString.fromHex("ff")))
                .build();

        assertThat(readyBeside(identity, malformed)).containsExactly(malformed);
    }

    @Test
    void a_batch_ends_at_either_limit_and_always_takes_one() {
        List<PendingRecord> waiting = Polls.pending(List.of(identity, kem, other));
        int two = identity.getSerializedSize() + kem.getSerializedSize();

        assertThat(new BatchSettings(2, 1 << 20, Duration.ZERO, 1).fitting(waiting))
                .map(PendingRecord::record)
                .containsExactly(identity, kem);
        assertThat(new BatchSettings(9, two, Duration.ZERO, 1).fitting(waiting))
                .map(PendingRecord::record)
                .containsExactly(identity, kem);
        assertThat(new BatchSettings(9, 1, Duration.ZERO, 1).fitting(waiting))
                .map(PendingRecord::record)
                .containsExactly(identity);
        assertThatThrownBy(() -> new BatchSettings(9, 1, Duration.ZERO, 0))
                .hasMessageContaining("PQTRUST_BATCH_IN_FLIGHT");
    }

    private static List<LedgerRecord> readyBeside(LedgerRecord inFlight, LedgerRecord... waiting) {
        return ReadWriteSet.ready(
                        Polls.pending(List.of(waiting)),
                        ReadWriteSet.of(inFlight).writes())
                .stream()
                .map(PendingRecord::record)
                .toList();
    }
}
