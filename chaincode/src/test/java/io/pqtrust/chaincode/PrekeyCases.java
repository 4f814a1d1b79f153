package io.pqtrust.chaincode;

import static io.pqtrust.api.ProblemCode.ALREADY_EXISTS;
import static io.pqtrust.api.ProblemCode.BAD_SIGNATURE;
import static io.pqtrust.api.ProblemCode.CERTIFICATE_REVOKED;
import static io.pqtrust.api.ProblemCode.ENVELOPE_EXPIRED;
import static io.pqtrust.api.ProblemCode.MALFORMED_RECORD;
import static io.pqtrust.api.ProblemCode.NOT_A_PARTY;
import static io.pqtrust.api.ProblemCode.POLICY_VIOLATION;
import static io.pqtrust.api.ProblemCode.PREKEY_SPENT;
import static io.pqtrust.api.ProblemCode.UNKNOWN_ENVELOPE;
import static io.pqtrust.api.ProblemCode.UNSUPPORTED_ALGORITHM;
import static io.pqtrust.api.contract.v1.Verdict.VERDICT_ACCEPTED;
import static io.pqtrust.api.contract.v1.Verdict.VERDICT_DUPLICATE;
import static io.pqtrust.api.contract.v1.Verdict.VERDICT_REJECTED;
import static io.pqtrust.chaincode.Channel.assertRejected;
import static io.pqtrust.pki.TestConsortium.ORG1;
import static io.pqtrust.pki.TestConsortium.ORG2;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.contract.v1.Outcome;
import io.pqtrust.api.record.v1.Envelope;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.Secret;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.TestPrekeys;
import io.pqtrust.pki.TestUser;
import io.pqtrust.pki.envelope.EnvelopeDraft;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.envelope.KeyConfirmation;
import io.pqtrust.pki.envelope.SealedEnvelope;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Publishing and spending prekeys, and confirming envelopes. */
abstract class PrekeyCases {
    private final Channel channel;
    private final TestConsortium consortium;
    private final TestUser alice;
    private final TestUser bob;
    private final TestUser carol;

    PrekeyCases(Channel channel) {
        this.channel = channel;
        consortium = channel.consortium();
        alice = consortium.user("Alice");
        bob = consortium.user("Bob");
        carol = consortium.user("Carol");
        channel.anchor(alice, bob, carol);
    }

    @Test
    void a_prekey_is_spent_once_whichever_organisation_submits() {
        TestPrekeys prekeys = published(bob, 2, 2);
        LedgerRecord first = prekeys.envelope(alice, 0).toRecord();
        channel.anchorAs(ORG1, List.of(first));

        assertRejected(
                channel.submit(ORG2, List.of(prekeys.envelope(carol, 0).toRecord()))
                        .get(0),
                PREKEY_SPENT,
                "is spent");
        assertThat(channel.verdicts(
                        first,
                        prekeys.envelope(alice, 1).toRecord(),
                        prekeys.envelope(carol, 1).toRecord()))
                .containsExactly(VERDICT_DUPLICATE, VERDICT_ACCEPTED, VERDICT_REJECTED);
    }

    @Test
    void a_group_envelope_that_loses_one_prekey_spends_none() {
        TestPrekeys bobs = published(bob, 1, 1);
        TestPrekeys carols = published(carol, 1, 1);
        SealedEnvelope group = new EnvelopeDraft(
                        consortium.id(), alice.identity(), Secret.random(), "", consortium.now(), Duration.ofDays(1))
                .add(bob.kem(), Optional.of(bobs.prekey(0)))
                .add(carol.kem(), Optional.of(carols.prekey(0)))
                .sign(alice.identityKey());

        assertThat(channel.verdicts(
                        carols.envelope(bob, 0).toRecord(),
                        group.toRecord(),
                        bobs.envelope(alice, 0).toRecord()))
                .containsExactly(VERDICT_ACCEPTED, VERDICT_REJECTED, VERDICT_ACCEPTED);
    }

    @Test
    void a_sender_gets_one_share_under_any_certificate_until_the_holder_tops_up() {
        TestUser renewed = consortium.issuer().again(alice);
        channel.anchor(renewed);
        TestPrekeys prekeys = published(bob, 4, 1);
        channel.anchor(prekeys.envelope(alice, 0).toRecord());

        List<Outcome> outcomes = channel.submit(
                prekeys.record(),
                prekeys.envelope(renewed, 1).toRecord(),
                prekeys.envelope(carol, 1).toRecord());

        assertThat(outcomes.get(0).getVerdict()).isEqualTo(VERDICT_DUPLICATE);
        assertRejected(outcomes.get(1), PREKEY_SPENT, "its share");
        assertThat(outcomes.get(2).getVerdict()).isEqualTo(VERDICT_ACCEPTED);
        published(bob, 1, 1);
        channel.anchor(prekeys.envelope(renewed, 2).toRecord());
    }

    @Test
    void neither_a_spent_nor_a_withdrawn_prekey_comes_back() {
        TestPrekeys prekeys = published(bob, 2, 2);
        LedgerRecord withdrawal = new TestPrekeys(consortium, bob, 1, 2).altered(batch -> batch.setReplaces(true), bob);
        channel.anchor(prekeys.envelope(alice, 0).toRecord(), withdrawal);

        List<Outcome> outcomes = channel.submit(
                prekeys.altered(batch -> batch.setShare(3), bob),
                prekeys.envelope(carol, 1).toRecord());

        assertRejected(outcomes.get(0), ALREADY_EXISTS, "published before");
        assertRejected(outcomes.get(1), PREKEY_SPENT, "withdrawn");
    }

    @Test
    void a_fallback_prekey_serves_any_number_of_envelopes_until_it_is_replaced_or_withdrawn() {
        TestPrekeys old = TestPrekeys.fallback(consortium, bob);
        TestPrekeys next = TestPrekeys.fallback(consortium, bob);
        channel.anchor(
                old.record(),
                old.envelope(alice, 0).toRecord(),
                old.envelope(alice, 0).toRecord());

        List<Outcome> outcomes = channel.submit(
                old.envelope(carol, 0).toRecord(),
                next.record(),
                old.record(),
                old.envelope(carol, 0).toRecord(),
                next.envelope(carol, 0).toRecord(),
                new TestPrekeys(consortium, bob, 0, 0).altered(batch -> batch.setReplaces(true), bob),
                next.envelope(carol, 0).toRecord());

        assertThat(outcomes)
                .extracting(Outcome::getVerdict)
                .containsExactly(
                        VERDICT_ACCEPTED,
                        VERDICT_ACCEPTED,
                        VERDICT_DUPLICATE,
                        VERDICT_REJECTED,
                        VERDICT_ACCEPTED,
                        VERDICT_ACCEPTED,
                        VERDICT_REJECTED);
        assertRejected(outcomes.get(3), PREKEY_SPENT, "replaced");
    }

    @Test
    void a_fallback_prekey_gives_no_new_share_and_an_envelope_names_its_kind_of_prekey_truly() {
        TestPrekeys oneTime = published(bob, 2, 1);
        TestPrekeys fallback = TestPrekeys.fallback(consortium, bob);
        channel.anchor(oneTime.envelope(alice, 0).toRecord(), fallback.record());

        List<Outcome> outcomes = channel.submit(
                oneTime.envelope(alice, 1).toRecord(),
                withOtherKind(oneTime.envelope(carol, 1)),
                withOtherKind(fallback.envelope(carol, 0)),
                TestPrekeys.fallback(consortium, bob).altered(batch -> batch.setShare(1), bob));

        assertRejected(outcomes.get(0), PREKEY_SPENT, "its share");
        assertRejected(outcomes.get(1), MALFORMED_RECORD, "is a one-time prekey");
        assertRejected(outcomes.get(2), MALFORMED_RECORD, "is a fallback prekey");
        assertRejected(outcomes.get(3), MALFORMED_RECORD, "alone in its batch");
    }

    @Test
    void one_batch_publishes_both_kinds_and_each_keeps_its_own_rules() {
        TestPrekeys earlier = TestPrekeys.fallback(consortium, bob);
        TestPrekeys both = new TestPrekeys(consortium, bob, 2, 1).withFallback();
        channel.anchor(
                earlier.record(),
                both.record(),
                both.envelope(alice, 0).toRecord(),
                both.envelope(alice, 2).toRecord(),
                both.envelope(alice, 2).toRecord());

        List<Outcome> outcomes = channel.submit(
                both.envelope(carol, 0).toRecord(),
                both.envelope(alice, 1).toRecord(),
                earlier.envelope(carol, 0).toRecord(),
                withOtherKind(both.envelope(carol, 2)),
                both.altered(batch -> batch.setShare(0), bob),
                both.altered(batch -> batch.clearPublicKeys(), bob));

        assertRejected(outcomes.get(0), PREKEY_SPENT, "is spent");
        assertRejected(outcomes.get(1), PREKEY_SPENT, "its share");
        assertRejected(outcomes.get(2), PREKEY_SPENT, "replaced");
        assertRejected(outcomes.get(3), MALFORMED_RECORD, "is a fallback prekey");
        assertRejected(outcomes.get(4), MALFORMED_RECORD, "share is from 1");
        assertRejected(outcomes.get(5), MALFORMED_RECORD, "lacks its fallback prekey");
        channel.anchor(
                TestPrekeys.fallback(consortium, bob).record(),
                both.envelope(carol, 1).toRecord());
    }

    @Test
    void each_kind_in_a_batch_expires_at_its_own_time() {
        var soon = Timestamps.of(consortium.now().plusSeconds(3600));
        TestPrekeys bobs = new TestPrekeys(consortium, bob, 1, 1).withFallback();
        TestPrekeys carols = new TestPrekeys(consortium, carol, 1, 1).withFallback();
        channel.anchor(
                bobs.altered(batch -> batch.setExpiresAt(soon), bob),
                carols.altered(batch -> batch.setFallbackExpiresAt(soon), carol),
                bobs.envelope(alice, 1).toRecord(),
                carols.envelope(alice, 0).toRecord());

        List<Outcome> outcomes = channel.submit(
                bobs.envelope(alice, 0).toRecord(),
                carols.envelope(alice, 1).toRecord(),
                new TestPrekeys(consortium, alice, 1, 1)
                        .withFallback()
                        .altered(
                                batch -> batch.setFallbackExpiresAt(
                                        Timestamps.of(consortium.now().minusSeconds(3600))),
                                alice));

        assertRejected(outcomes.get(0), MALFORMED_RECORD, "would outlive");
        assertRejected(outcomes.get(1), MALFORMED_RECORD, "would outlive");
        assertRejected(outcomes.get(2), MALFORMED_RECORD, "expired at");
    }

    @Test
    void only_a_good_holder_publishes_and_only_kem_keys_that_the_policy_admits() {
        var prekeys = new TestPrekeys(consortium, bob, 1, 1);
        channel.anchor(consortium.issuer().revoke(carol.identity()));

        List<Outcome> outcomes = channel.submit(
                prekeys.altered(batch -> batch, alice),
                prekeys.altered(
                        batch -> batch.setPublicKeys(
                                0,
                                ByteString.copyFrom(
                                        bob.identityKey().publicKey().encoded())),
                        bob),
                prekeys.altered(
                        batch -> batch.setPublicKeys(
                                0,
                                ByteString.copyFrom(PrivateKey.generate(Catalogue.named("HQC-128"))
                                        .publicKey()
                                        .encoded())),
                        bob),
                prekeys.altered(batch -> batch.addPublicKeys(batch.getPublicKeys(0)), bob),
                new TestPrekeys(consortium, carol, 1, 1).record());

        assertRejected(outcomes.get(0), BAD_SIGNATURE, "does not verify");
        assertRejected(outcomes.get(1), UNSUPPORTED_ALGORITHM, "ML-DSA-65");
        assertRejected(outcomes.get(2), POLICY_VIOLATION, "HQC-128");
        assertRejected(outcomes.get(3), MALFORMED_RECORD, "each prekey once");
        assertRejected(outcomes.get(4), CERTIFICATE_REVOKED, "key compromise");
    }

    @Test
    void an_entry_spends_only_its_own_recipients_prekey_and_does_not_outlive_it() {
        TestPrekeys bobs = published(bob, 1, 1);
        var brief = new TestPrekeys(consortium, carol, 1, 1);
        channel.anchor(brief.altered(
                batch -> batch.setExpiresAt(Timestamps.of(consortium.now().plusSeconds(3600))), carol));
        SealedEnvelope crossed = new EnvelopeDraft(
                        consortium.id(), alice.identity(), Secret.random(), "", consortium.now(), Duration.ofMinutes(5))
                .add(carol.kem(), Optional.of(bobs.prekey(0)))
                .sign(alice.identityKey());
        SealedEnvelope late = new EnvelopeDraft(
                        consortium.id(),
                        alice.identity(),
                        Secret.random(),
                        "",
                        consortium.now().minusSeconds(600),
                        Duration.ofMinutes(1))
                .add(bob.kem(), Optional.empty())
                .sign(alice.identityKey());

        List<Outcome> outcomes =
                channel.submit(crossed.toRecord(), brief.envelope(alice, 0).toRecord(), late.toRecord());

        assertRejected(outcomes.get(0), MALFORMED_RECORD, "no such prekey");
        assertRejected(outcomes.get(1), MALFORMED_RECORD, "would outlive");
        assertRejected(outcomes.get(2), ENVELOPE_EXPIRED, "expired at");
    }

    @Test
    void a_recipient_confirms_once_under_a_renewed_identity_too_and_nobody_else_does() {
        Secret key = Secret.random();
        SealedEnvelope envelope = consortium.envelope(key, "", alice, bob);
        TestUser renewed = consortium.issuer().again(bob);
        channel.anchor(renewed);
        channel.anchor(envelope.toRecord());
        LedgerRecord genuine = confirmation(envelope.id(), key, renewed, renewed);

        List<Outcome> outcomes = channel.submit(
                ORG2,
                List.of(
                        confirmation(envelope.id(), key, carol, carol),
                        confirmation(envelope.id(), key, bob, carol),
                        confirmation(EnvelopeId.random(), key, bob, bob),
                        genuine,
                        genuine,
                        confirmation(envelope.id(), key, bob, bob)));

        assertRejected(outcomes.get(0), NOT_A_PARTY, "not addressed to");
        assertRejected(outcomes.get(1), BAD_SIGNATURE, "does not verify");
        assertRejected(outcomes.get(2), UNKNOWN_ENVELOPE, "is not on the ledger");
        assertThat(outcomes.subList(3, 5))
                .extracting(Outcome::getVerdict)
                .containsExactly(VERDICT_ACCEPTED, VERDICT_DUPLICATE);
        assertRejected(outcomes.get(5), ALREADY_EXISTS, "confirmation");
    }

    @Test
    void each_device_that_has_an_entry_confirms_once_and_no_other_does() {
        TestUser phone = consortium.issuer().device(bob);
        TestUser tablet = consortium.issuer().device(bob);
        channel.anchor(phone);
        channel.anchor(tablet);
        Secret key = Secret.random();
        SealedEnvelope envelope = consortium.envelope(key, "", alice, bob, phone);
        channel.anchor(envelope.toRecord());

        List<Outcome> outcomes = channel.submit(
                ORG2,
                List.of(
                        confirmation(envelope.id(), key, phone, phone),
                        confirmation(envelope.id(), key, bob, bob),
                        confirmation(envelope.id(), key, tablet, tablet),
                        confirmation(envelope.id(), Secret.random(), phone, phone)));

        assertThat(outcomes.subList(0, 2)).extracting(Outcome::getVerdict).containsOnly(VERDICT_ACCEPTED);
        assertRejected(outcomes.get(2), NOT_A_PARTY, "not addressed to the device");
        assertRejected(outcomes.get(3), ALREADY_EXISTS, "confirmation by this device");
    }

    @Test
    void an_envelope_cannot_pass_a_second_user_off_as_a_device_of_the_first() {
        TestUser phone = consortium.issuer().device(bob);
        channel.anchor(phone);

        List<Outcome> outcomes = channel.submit(ORG1, List.of(toBobAndHisDevice(phone), toBobAndHisDevice(carol)));

        assertThat(outcomes.get(0).getVerdict()).isEqualTo(VERDICT_ACCEPTED);
        assertRejected(outcomes.get(1), MALFORMED_RECORD, "does not follow one for the same user");
    }

    private LedgerRecord toBobAndHisDevice(TestUser device) {
        return new EnvelopeDraft(
                        consortium.id(), alice.identity(), Secret.random(), "", consortium.now(), Duration.ofDays(1))
                .add(bob.kem(), Optional.empty())
                .add(device.kem(), Optional.empty(), true)
                .sign(alice.identityKey())
                .toRecord();
    }

    private LedgerRecord withOtherKind(SealedEnvelope fromCarol) {
        Envelope.Builder content = fromCarol.content().toBuilder();
        content.getEntriesBuilder(0).setFallback(!content.getEntries(0).getFallback());
        return consortium.sign(content, carol.identityKey());
    }

    private TestPrekeys published(TestUser holder, int count, int share) {
        var prekeys = new TestPrekeys(consortium, holder, count, share);
        channel.anchor(prekeys.record());
        return prekeys;
    }

    private LedgerRecord confirmation(EnvelopeId id, Secret key, TestUser named, TestUser signer) {
        return KeyConfirmation.sign(consortium.id(), id, key, named.identity(), signer.identityKey(), consortium.now())
                .toRecord();
    }
}
