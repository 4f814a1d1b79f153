package io.pqtrust.pki.chain;

import static io.pqtrust.pki.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.record.v1.Policy;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.KeyOperation;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.TestUser;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.trust.Consortium;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated("counts every verification in the process")
class RememberedVerdictsTest {
    private final TestConsortium consortium = new TestConsortium();
    private final TestUser alice = consortium.user("CN=alice,O=Org1");
    private final TestUser bob = consortium.user("CN=bob,O=Org1");
    private final SealedEnvelope envelope = consortium.envelope(alice, bob);

    @Test
    void a_new_envelope_between_known_users_takes_one_verification_however_often_it_is_judged() {
        judge(envelope);
        SealedEnvelope next = consortium.envelope(alice, bob);

        assertThat(verificationsIn(() -> judge(next))).isEqualTo(1);
        assertThat(verificationsIn(() -> judge(SealedEnvelope.of(next.signed()))))
                .isZero();
    }

    @Test
    void a_certificate_and_a_trust_list_are_parsed_once() {
        assertThat(Registration.of(alice.kem().toProto()).certificate())
                .isSameAs(Registration.of(alice.kem().toProto()).certificate());
        assertThat(Consortium.restored(consortium.trustList().signed()))
                .isSameAs(Consortium.restored(consortium.trustList().signed()));
    }

    @Test
    void a_remembered_signature_serves_no_other_bytes_key_purpose_or_consortium() {
        judge(envelope);
        Signed signed = envelope.signed();
        var sender = alice.identity().certificate();

        for (Runnable check : List.<Runnable>of(
                () -> Purpose.ENVELOPE.verify(consortium.id(), withBadSignature(signed), sender),
                () -> Purpose.ENVELOPE.verify(
                        consortium.id(),
                        signed.toBuilder()
                                .setPayload(flipped(signed.getPayload()))
                                .build(),
                        sender),
                () -> Purpose.ENVELOPE.verify(
                        consortium.id(), signed.toBuilder().setVersion(1).build(), sender),
                () -> Purpose.ENVELOPE.verify(
                        consortium.id(), signed, bob.identity().certificate()),
                () -> Purpose.ENVELOPE.verify("another", signed, sender),
                () -> Purpose.PREKEYS.verify(consortium.id(), signed, sender))) {
            assertRefused(ProblemCode.BAD_SIGNATURE, "does not verify", check::run);
            assertRefused(ProblemCode.BAD_SIGNATURE, "does not verify", check::run);
        }
    }

    @Test
    void a_remembered_chain_serves_no_certificate_with_another_signature() {
        var record = alice.identity().toProto();
        rules().certificate(record);

        assertRefused(
                ProblemCode.BAD_SIGNATURE,
                "does not verify",
                () -> rules().certificate(record.toBuilder()
                        .setDer(flipped(record.getDer()))
                        .build()));
    }

    @Test
    void the_time_is_judged_again() {
        judge(envelope);

        assertRefused(
                ProblemCode.CERTIFICATE_EXPIRED,
                "expired",
                () -> rules().envelope(envelope, consortium.now().plus(Duration.ofDays(800))));
    }

    @Test
    void the_status_is_judged_again() {
        judge(envelope);
        consortium.issuer().revoke(bob.identity());

        assertRefused(ProblemCode.CERTIFICATE_REVOKED, "revoked", () -> judge(envelope));
    }

    @Test
    void the_trust_list_is_judged_again() {
        judge(envelope);

        consortium.adopt(consortium.nextList().setPolicy(Policy.newBuilder().setMinimumLevel(5)));
        assertRefused(ProblemCode.POLICY_VIOLATION, "level", () -> judge(envelope));
        consortium.adopt(consortium.nextList().clearPolicy().clearRoots());
        assertRefused(ProblemCode.UNTRUSTED, "not trusted", () -> judge(envelope));
    }

    @Test
    void a_batch_that_was_verified_ahead_is_judged_without_verifying_and_its_bad_records_are_still_refused() {
        judge(envelope);
        List<SealedEnvelope> envelopes =
                Stream.generate(() -> consortium.envelope(alice, bob)).limit(5).toList();
        Registration carol = consortium.user("CN=carol,O=Org1").identity();
        SealedEnvelope forged = SealedEnvelope.of(withBadSignature(envelope.signed()));
        List<LedgerRecord> batch = new ArrayList<>(List.of(
                forged.toRecord(),
                carol.toRecord(),
                LedgerRecord.newBuilder()
                        .setEnvelope(Signed.getDefaultInstance())
                        .build()));
        envelopes.forEach(each -> batch.add(each.toRecord()));

        assertThat(verificationsIn(() -> BatchVerifier.verifyAhead(batch, consortium.id(), consortium)))
                .isEqualTo(7);
        assertThat(verificationsIn(() -> {
                    envelopes.forEach(this::judge);
                    rules().certificate(carol.toProto());
                }))
                .isZero();
        assertRefused(ProblemCode.BAD_SIGNATURE, "does not verify", () -> judge(forged));
    }

    private void judge(SealedEnvelope sealed) {
        rules().envelope(sealed, consortium.now());
    }

    private RecordRules rules() {
        return new RecordRules(consortium.trustList(), consortium);
    }

    private static Signed withBadSignature(Signed signed) {
        return signed.toBuilder().setSignature(flipped(signed.getSignature())).build();
    }

    private static ByteString flipped(ByteString bytes) {
        byte[] changed = bytes.toByteArray();
        changed[changed.length - 100] ^= 1;
        return ByteString.copyFrom(changed);
    }

    private static int verificationsIn(Runnable work) {
        var count = new AtomicInteger();
        var counter = new KeyOperation.Interceptor() {
            @Override
            public <T> T around(Algorithm algorithm, KeyOperation operation, Supplier<T> inner) {
                if (operation == KeyOperation.VERIFY) {
                    count.incrementAndGet();
                }
                return inner.get();
            }
        };
        KeyOperation.addInterceptor(counter);
        try {
            work.run();
        } finally {
            KeyOperation.removeInterceptor(counter);
        }
        return count.get();
    }
}
