package io.pqtrust.chaincode;

import static io.pqtrust.api.contract.v1.Verdict.VERDICT_ACCEPTED;
import static io.pqtrust.api.contract.v1.Verdict.VERDICT_DEFERRED;
import static io.pqtrust.api.contract.v1.Verdict.VERDICT_REJECTED;
import static io.pqtrust.pki.TestConsortium.ORG1;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.contract.v1.Outcome;
import io.pqtrust.api.contract.v1.Verdict;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.record.v1.TrustList;
import io.pqtrust.api.v1.Verification;
import io.pqtrust.pki.Mutations;
import io.pqtrust.pki.TestAuthority;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.TestUser;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.status.Heartbeats;
import io.pqtrust.pki.status.Statuses;
import io.pqtrust.pki.trust.Consortium;
import java.time.Clock;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** No record, however damaged and whoever signed it, may crash a contract or a view that reads what it accepted. */
class DamagedRecordsTest {
    private final TestConsortium consortium = new TestConsortium();
    private final TestAuthority issuer = consortium.issuer();
    private final TestUser alice = consortium.user("Alice");
    private final TestUser bob = consortium.user("Bob");
    private final SealedEnvelope envelope = consortium.envelope(alice, alice);
    private final LedgerRecord status = issuer.hold(alice.identity());
    private final LedgerRecord heartbeat = issuer.heartbeat();
    private final TrustList nextList = consortium.nextList().build();
    private final List<LedgerRecord> genuine = List.of(
            LedgerRecord.newBuilder()
                    .setTrustList(Consortium.sign(nextList, consortium.governanceKeys()))
                    .build(),
            issuer.subordinate("CN=Branch").record(),
            bob.kem().toRecord(),
            status,
            heartbeat,
            envelope.toRecord());
    private final MemoryLedger prepared = new MemoryLedger(Clock.systemUTC());

    DamagedRecordsTest() {
        Channel channel = Channel.on(prepared, consortium);
        channel.anchorAs(ORG1, consortium.founding());
        channel.anchor(
                alice.identity().toRecord(),
                alice.kem().toRecord(),
                bob.identity().toRecord());
    }

    @Test
    void a_record_damaged_on_the_way_is_refused_unless_all_that_was_signed_is_intact() {
        var random = new Random(21);
        Set<Verdict> seen = new HashSet<>();
        for (int round = 0; round < 900; round++) {
            LedgerRecord original = genuine.get(round % genuine.size());

            Outcome outcome = submit(Mutations.of(original, random));

            seen.add(outcome.getVerdict());
            if (outcome.getVerdict() == VERDICT_ACCEPTED) {
                assertThat(outcome.getRecordId()).isEqualTo(Records.id(original));
            }
        }
        assertThat(seen).contains(VERDICT_REJECTED, VERDICT_DEFERRED);
    }

    @Test
    void whatever_a_rightful_signer_signs_gets_a_verdict() {
        var random = new Random(22);
        List<Supplier<LedgerRecord>> signers = List.of(
                () -> issuer.sign(Mutations.of(Statuses.read(status.getStatus()), random)),
                () -> issuer.sign(Mutations.of(Heartbeats.read(heartbeat.getHeartbeat()), random)),
                () -> consortium.sign(Mutations.of(envelope.content(), random).toBuilder(), alice.identityKey()),
                () -> LedgerRecord.newBuilder()
                        .setTrustList(Consortium.sign(Mutations.of(nextList, random), consortium.governanceKeys()))
                        .build(),
                () -> LedgerRecord.newBuilder()
                        .setCertificate(bob.kem().toProto().toBuilder()
                                .setDer(ByteString.copyFrom(Mutations.signedAgain(
                                        Mutations.of(bob.kem().certificate().der(), random), issuer.key()))))
                        .build());

        for (Supplier<LedgerRecord> signer : signers) {
            assertThat(Stream.generate(signer)
                            .limit(120)
                            .map(record -> submit(record).getVerdict()))
                    .contains(VERDICT_ACCEPTED, VERDICT_REJECTED);
        }
    }

    private Outcome submit(LedgerRecord record) {
        MemoryLedger ledger = prepared.copy();
        Channel channel = Channel.on(ledger, consortium);
        Outcome outcome = channel.submit(record).get(0);
        if (outcome.getVerdict() == VERDICT_ACCEPTED) {
            Verification after =
                    channel.verify(record.hasCertificate() ? Registration.of(record.getCertificate()) : alice.kem());
            assertThat(after.hasReason()).isEqualTo(!after.getValid());
        } else {
            assertThat(ledger.state()).isEqualTo(prepared.state());
        }
        if (outcome.getVerdict() == VERDICT_REJECTED || outcome.getVerdict() == VERDICT_DEFERRED) {
            assertThat(ProblemCode.parse(outcome.getCode())).isPresent();
            assertThat(outcome.getReason()).hasSizeBetween(1, 5000).doesNotContainPattern("\\p{Cc}");
        }
        return outcome;
    }
}
