package io.pqtrust.chaincode;

import static io.pqtrust.api.contract.v1.Verdict.VERDICT_ACCEPTED;
import static io.pqtrust.api.contract.v1.Verdict.VERDICT_DUPLICATE;
import static io.pqtrust.api.contract.v1.Verdict.VERDICT_REJECTED;
import static io.pqtrust.pki.Refusals.assertRefused;
import static io.pqtrust.pki.TestConsortium.ORG1;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.contract.v1.Batch;
import io.pqtrust.api.contract.v1.Outcome;
import io.pqtrust.api.contract.v1.Outcomes;
import io.pqtrust.api.contract.v1.StoredPrekey;
import io.pqtrust.api.contract.v1.StoredSpending;
import io.pqtrust.api.contract.v1.StoredStock;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.chaincode.MemoryLedger.Footprint;
import io.pqtrust.crypto.Secret;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.TestPrekeys;
import io.pqtrust.pki.TestUser;
import io.pqtrust.pki.VerdictCache;
import io.pqtrust.pki.chain.Person;
import io.pqtrust.pki.envelope.KeyConfirmation;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.record.Purpose;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a transaction reads, writes and leaves in a Fabric block. */
class FootprintTest {
    private final TestConsortium consortium = new TestConsortium();
    private final MemoryLedger ledger = new MemoryLedger(Clock.systemUTC());
    private final Channel channel = Channel.on(ledger, consortium);
    private final TestUser alice = consortium.user("Alice");
    private final TestUser bob = consortium.user("Bob");
    private final TestPrekeys bobs = new TestPrekeys(consortium, bob, 8, 4);

    @BeforeEach
    void enrol() {
        channel.anchorAs(ORG1, consortium.founding());
        channel.anchor(alice, bob);
        channel.anchor(bobs.record());
    }

    @Test
    void a_batch_takes_the_same_few_round_trips_however_many_records_it_has() {
        List<TestUser> users = IntStream.range(0, 10)
                .mapToObj(index -> consortium.user("User " + index))
                .toList();
        channel.anchor(users.toArray(TestUser[]::new));
        assertThat(ledger.latest().roundTrips).as("certificates").isEqualTo(2);

        List<TestPrekeys> stocks = users.stream()
                .map(user -> new TestPrekeys(consortium, user, 4, 1))
                .toList();
        channel.anchorAs(ORG1, stocks.stream().map(TestPrekeys::record).toList());
        assertThat(ledger.latest().roundTrips).as("prekeys").isEqualTo(5);

        List<SealedEnvelope> envelopes =
                stocks.stream().map(stock -> stock.envelope(alice, 0)).toList();
        channel.anchorAs(ORG1, envelopes.stream().map(SealedEnvelope::toRecord).toList());
        assertThat(ledger.latest().roundTrips).as("envelopes").isEqualTo(6);

        channel.anchorAs(
                ORG1,
                IntStream.range(0, users.size())
                        .mapToObj(index -> confirmation(envelopes.get(index), users.get(index)))
                        .toList());
        assertThat(ledger.latest().roundTrips).as("confirmations").isEqualTo(6);

        channel.anchorAs(
                ORG1,
                users.stream()
                        .map(user -> consortium.issuer().revoke(user.identity()))
                        .toList());
        assertThat(ledger.latest().roundTrips).as("statuses").isEqualTo(2);
    }

    @Test
    void more_parties_than_one_invocation_fetches_are_all_found() {
        TestUser[] users = IntStream.range(0, 50)
                .mapToObj(index -> consortium.user("User " + index))
                .toArray(TestUser[]::new);
        channel.anchor(users);
        SealedEnvelope envelope = consortium.envelope(alice, users);

        assertThat(channel.verdicts(envelope.toRecord(), confirmation(envelope, users[49])))
                .containsOnly(VERDICT_ACCEPTED);
    }

    @Test
    void one_senders_envelopes_to_different_users_do_not_conflict() {
        TestUser carol = channel.enrolled("Carol");
        var carols = new TestPrekeys(consortium, carol, 4, 1);
        channel.anchor(carols.record());

        Footprint toBob = onAnotherPeer(bobs.envelope(alice, 0).toRecord());
        Footprint toCarol = onAnotherPeer(carols.envelope(alice, 0).toRecord());

        assertThat(toBob.reads).doesNotContainAnyElementsOf(toCarol.writes.keySet());
        assertThat(toCarol.reads).doesNotContainAnyElementsOf(toBob.writes.keySet());
    }

    @Test
    void one_senders_envelopes_to_one_user_share_a_batch_up_to_the_senders_share() {
        assertThat(channel.verdicts(IntStream.range(0, 5)
                        .mapToObj(index -> bobs.envelope(alice, index).toRecord())
                        .toList()))
                .containsExactly(
                        VERDICT_ACCEPTED, VERDICT_ACCEPTED, VERDICT_ACCEPTED, VERDICT_ACCEPTED, VERDICT_REJECTED);
    }

    @Test
    void a_peer_reads_and_writes_the_same_whatever_it_remembers() {
        SealedEnvelope envelope = bobs.envelope(alice, 0);
        LedgerRecord[] batch = {envelope.toRecord(), confirmation(envelope, bob)};

        VerdictCache.clear();
        Footprint cold = onAnotherPeer(batch);
        Footprint warm = onAnotherPeer(batch);

        assertThat(warm.reads).isEqualTo(cold.reads).anyMatch(key -> key.startsWith("pqca:status/"));
        assertThat(warm.writes).isEqualTo(cold.writes);
    }

    @Test
    void a_block_holds_each_signature_once_and_gives_back_every_record_in_order() throws Exception {
        TestUser carol = consortium.user("Carol");
        SealedEnvelope envelope = bobs.envelope(alice, 0);

        assertStoredOnce(
                carol.identity().toRecord(),
                consortium.issuer().heartbeat(),
                carol.kem().toRecord());
        assertStoredOnce(
                new TestPrekeys(consortium, carol, 8, 4).record(),
                envelope.toRecord(),
                confirmation(envelope, bob),
                bobs.envelope(alice, 1).toRecord());
    }

    @Test
    void what_the_first_release_needs_from_a_block_stays_in_the_argument() {
        ByteString batch = batch(
                consortium.adopt(consortium.nextList()),
                consortium.issuer().revoke(bob.identity()),
                consortium.issuer().heartbeat(),
                LedgerRecord.newBuilder()
                        .setEnvelope(Purpose.ENVELOPE.sign(
                                1,
                                consortium.id(),
                                consortium.envelope(alice, bob).content(),
                                alice.identityKey()))
                        .build());

        assertThat(TransientRecords.split(batch).argument()).isEqualTo(batch);
    }

    @Test
    void a_confirmation_is_still_a_duplicate_without_its_signature_in_the_state() {
        SealedEnvelope envelope = bobs.envelope(alice, 0);
        LedgerRecord confirmation = confirmation(envelope, bob);
        channel.anchor(envelope.toRecord(), confirmation);

        assertThat(channel.verdicts(confirmation)).containsExactly(VERDICT_DUPLICATE);
    }

    @Test
    void a_senders_count_and_a_confirmation_take_short_keys() {
        SealedEnvelope envelope = bobs.envelope(alice, 0);

        Map<String, ByteString> writes = onAnotherPeer(envelope.toRecord(), confirmation(envelope, bob)).writes;

        assertThat(writes.keySet())
                .filteredOn(key -> key.matches("pquser:(spending|confirmation)/[\\w-]{32}"))
                .hasSize(2)
                .allMatch(key -> writes.get(key).size() < 40);
    }

    @Test
    void a_count_that_the_first_release_stored_holds_until_the_next_batch() {
        ledger.put(
                PqUser.NAME,
                "stock/" + bob.kem().ref(),
                StoredStock.newBuilder()
                        .setVersion(1)
                        .setNewestBatch(1)
                        .setShare(4)
                        .build()
                        .toByteString());
        ledger.put(
                PqUser.NAME,
                "spending/" + bob.kem().ref() + "/" + key(alice),
                StoredSpending.newBuilder()
                        .setVersion(1)
                        .setBatch(1)
                        .setSpent(3)
                        .build()
                        .toByteString());

        assertThat(channel.verdicts(
                        bobs.envelope(alice, 0).toRecord(),
                        bobs.envelope(alice, 1).toRecord(),
                        new TestPrekeys(consortium, bob, 1, 1).record(),
                        bobs.envelope(alice, 2).toRecord(),
                        bobs.envelope(alice, 3).toRecord()))
                .containsExactly(
                        VERDICT_ACCEPTED, VERDICT_REJECTED, VERDICT_ACCEPTED, VERDICT_ACCEPTED, VERDICT_REJECTED);
    }

    @Test
    void a_prekey_that_the_first_release_stored_serves_only_its_holder() {
        for (int index = 0; index < 2; index++) {
            ledger.put(
                    PqUser.NAME,
                    "prekey/" + bobs.prekey(index).id(),
                    StoredPrekey.newBuilder()
                            .setVersion(1)
                            .setHolder((index == 0 ? bob : alice).kem().ref().toId())
                            .setBatch(1)
                            .setCiphertextBytes(
                                    bobs.prekey(index).key().algorithm().outputBytes())
                            .setExpiresAt(Timestamps.of(consortium.now().plus(Duration.ofDays(120))))
                            .build()
                            .toByteString());
        }

        assertThat(channel.verdicts(
                        bobs.envelope(alice, 0).toRecord(),
                        bobs.envelope(alice, 0).toRecord(),
                        bobs.envelope(alice, 1).toRecord()))
                .containsExactly(VERDICT_ACCEPTED, VERDICT_REJECTED, VERDICT_REJECTED);
    }

    @Test
    void a_confirmation_that_the_first_release_stored_is_still_the_users_only_one() {
        SealedEnvelope envelope = SealedEnvelope.of(Purpose.ENVELOPE.sign(
                1,
                consortium.id(),
                consortium.envelope(alice, bob).content().toBuilder()
                        .clearEncryptedContext()
                        .build(),
                alice.identityKey()));
        channel.anchor(envelope.toRecord());
        LedgerRecord stored = confirmation(envelope, bob);
        ledger.put(
                PqUser.NAME,
                "confirmation/" + envelope.id() + "/" + key(bob),
                stored.getConfirmation().toByteString());

        assertThat(channel.verdicts(stored, confirmation(envelope, bob)))
                .containsExactly(VERDICT_DUPLICATE, VERDICT_REJECTED);
    }

    @Test
    void an_empty_record_does_not_take_the_place_of_a_transient_one() throws Exception {
        LedgerRecord carol = consortium.user("Carol").identity().toRecord();

        ByteString event = submit(PqCa.NAME, TransientRecords.split(batch(LedgerRecord.getDefaultInstance(), carol)));

        assertThat(Outcomes.parseFrom(event).getOutcomesList())
                .extracting(Outcome::getVerdict)
                .containsExactly(VERDICT_REJECTED, VERDICT_ACCEPTED);
    }

    @Test
    void a_record_that_readers_could_not_find_in_the_write_set_may_not_be_transient() {
        ByteString place = batch(LedgerRecord.getDefaultInstance());

        for (LedgerRecord record : List.of(
                consortium.issuer().revoke(bob.identity()),
                consortium.issuer().heartbeat(),
                consortium.adopt(consortium.nextList()),
                new TestPrekeys(consortium, alice, 1, 1).record(),
                confirmation(consortium.envelope(alice, bob), bob))) {
            assertRefused(
                    ProblemCode.MALFORMED_RECORD,
                    "only certificates and envelopes",
                    () -> submit(Contract.storing(record), new TransientRecords(place, batch(record))));
        }
    }

    @Test
    void a_transient_record_needs_a_place_in_the_argument() {
        assertRefused(
                ProblemCode.MALFORMED_RECORD,
                "no place",
                () -> submit(
                        PqCa.NAME,
                        new TransientRecords(batch(), batch(alice.identity().toRecord()))));
    }

    private void assertStoredOnce(LedgerRecord... records) throws InvalidProtocolBufferException {
        String contract = Contract.storing(records[0]);
        var split = TransientRecords.split(batch(records));
        ByteString event = submit(contract, split);
        Map<String, ByteString> writes = new HashMap<>();
        ledger.latest().writes.forEach((key, value) -> writes.put(key.substring(contract.length() + 1), value));
        List<ByteString> block = new ArrayList<>(writes.values());
        block.addAll(List.of(split.argument(), event));

        assertThat(TransientRecords.restore(split.argument(), event, writes)).isEqualTo(batch(records));
        for (LedgerRecord record : records) {
            // The signature is most of each of these records, and lies at or near its end.
            int end = record.getSerializedSize() - 500;
            String signature = latin1(record.toByteString().substring(end - 32, end));
            assertThat(latin1(ByteString.copyFrom(block))).containsOnlyOnce(signature);
        }
    }

    private ByteString submit(String contract, TransientRecords records) {
        return ledger.submit(
                ORG1,
                contract,
                Contract.SUBMIT,
                List.of(records.argument()),
                Map.of(TransientRecords.FIELD, records.transientBatch()));
    }

    private Footprint onAnotherPeer(LedgerRecord... records) {
        MemoryLedger peer = ledger.copy();
        Channel.on(peer, consortium).anchor(records);
        return peer.latest();
    }

    private LedgerRecord confirmation(SealedEnvelope envelope, TestUser user) {
        return KeyConfirmation.sign(
                        consortium.id(),
                        envelope.id(),
                        Secret.random(),
                        user.identity(),
                        user.identityKey(),
                        consortium.now())
                .toRecord();
    }

    private static String key(TestUser user) {
        return PrekeyState.key(
                new Person(ORG1, user.identity().certificate().userId().orElseThrow()));
    }

    private static ByteString batch(LedgerRecord... records) {
        return Batch.newBuilder().addAllRecords(List.of(records)).build().toByteString();
    }

    private static String latin1(ByteString bytes) {
        return bytes.toString(ISO_8859_1);
    }
}
