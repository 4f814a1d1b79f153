package io.pqtrust.kex;

import static io.pqtrust.api.ProblemCode.CERTIFICATE_HELD;
import static io.pqtrust.api.ProblemCode.CERTIFICATE_REVOKED;
import static io.pqtrust.api.ProblemCode.NOT_A_PARTY;
import static io.pqtrust.api.ProblemCode.RECIPIENT_CHANGED;
import static io.pqtrust.api.kex.v1.DeliveryState.DELIVERY_STATE_CONFIRMED;
import static io.pqtrust.api.kex.v1.DeliveryState.DELIVERY_STATE_DEVICE_GONE;
import static io.pqtrust.api.kex.v1.DeliveryState.DELIVERY_STATE_EXPIRED;
import static io.pqtrust.api.kex.v1.DeliveryState.DELIVERY_STATE_PREKEYS_LOST;
import static io.pqtrust.api.kex.v1.DeliveryState.DELIVERY_STATE_SENDER_REVOKED;
import static io.pqtrust.api.kex.v1.DeliveryState.DELIVERY_STATE_WAITING;
import static io.pqtrust.api.record.v1.RevocationReason.REVOCATION_REASON_AFFILIATION_CHANGED;
import static io.pqtrust.api.record.v1.RevocationReason.REVOCATION_REASON_PRIVILEGE_WITHDRAWN;
import static io.pqtrust.api.record.v1.RevocationReason.REVOCATION_REASON_SUPERSEDED;
import static io.pqtrust.pki.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.api.kex.v1.Candidate;
import io.pqtrust.api.kex.v1.ConfirmExchangeRequest;
import io.pqtrust.api.kex.v1.CreateExchangeRequest;
import io.pqtrust.api.kex.v1.DeliveryState;
import io.pqtrust.api.kex.v1.Exchange;
import io.pqtrust.api.kex.v1.ExchangeDevice;
import io.pqtrust.api.kex.v1.ExchangeRecipient;
import io.pqtrust.api.kex.v1.ExchangeServiceGrpc;
import io.pqtrust.api.kex.v1.FindUsersRequest;
import io.pqtrust.api.kex.v1.GetExchangeRequest;
import io.pqtrust.api.kex.v1.GetExchangeSignerRequest;
import io.pqtrust.api.kex.v1.GetPrekeyStockRequest;
import io.pqtrust.api.kex.v1.GetUserRequest;
import io.pqtrust.api.kex.v1.ListExchangesRequest;
import io.pqtrust.api.kex.v1.PrekeyServiceGrpc;
import io.pqtrust.api.kex.v1.ReceiveExchangeRequest;
import io.pqtrust.api.kex.v1.User;
import io.pqtrust.api.kex.v1.UserServiceGrpc;
import io.pqtrust.api.record.v1.Evidence;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.api.record.v1.State;
import io.pqtrust.crypto.Secret;
import io.pqtrust.kit.TestService;
import io.pqtrust.pki.TestAuthority;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.TestPrekeys;
import io.pqtrust.pki.TestUser;
import io.pqtrust.pki.chain.Supersession;
import io.pqtrust.pki.envelope.EnvelopeDraft;
import io.pqtrust.pki.envelope.KeyConfirmation;
import io.pqtrust.pki.envelope.SealedEnvelope;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Lookups, inboxes and delivery states for a user who has a laptop and a phone. */
class DevicesTest {
    private static final TestService SERVICE = new TestService(KexService.class);
    private static final TestConsortium CONSORTIUM = new TestConsortium(SERVICE.clock());
    private static final TestAuthority ISSUER = CONSORTIUM.issuer();
    private static final TestLedger LEDGER = new TestLedger(SERVICE, CONSORTIUM);

    private final String name = "Bob " + UUID.randomUUID();
    private TestUser alice;
    private TestUser laptop;
    private TestUser phone;

    @BeforeAll
    static void start() {
        LEDGER.found();
    }

    @AfterAll
    static void stop() {
        SERVICE.close();
    }

    @BeforeEach
    void enrol() {
        LEDGER.pass(Duration.ZERO);
        alice = LEDGER.anchored(ISSUER.user("Alice"));
        laptop = LEDGER.anchored(ISSUER.user(name));
        phone = LEDGER.anchored(ISSUER.device(laptop));
    }

    @Test
    void a_lookup_gives_the_current_certificates_of_each_device_that_can_receive() {
        TestUser renewedPhone = LEDGER.anchored(ISSUER.again(phone));
        LEDGER.commit(ISSUER.device(laptop).identity().toRecord());
        TestUser held = LEDGER.anchored(ISSUER.device(laptop));
        LEDGER.commit(ISSUER.hold(held.identity()), ISSUER.heartbeat());

        assertThat(lookUp(laptop, false).hasRenewedAs()).isFalse();
        assertThat(others(lookUp(laptop, false))).containsExactly(serial(renewedPhone));
        assertThat(lookUp(phone, false).getRenewedAs()).isEqualTo(serial(renewedPhone));
        assertThat(others(lookUp(phone, false))).containsExactly(serial(laptop));
        assertThat(others(lookUp(held, true))).containsExactly(serial(renewedPhone), serial(laptop));
        assertThat(named()).containsExactly(serial(renewedPhone));
    }

    @Test
    void a_removed_device_names_its_user_to_a_sender_until_no_device_is_left() {
        revoke(phone, REVOCATION_REASON_SUPERSEDED);

        assertThat(lookUp(phone, true).getEnded()).isTrue();
        assertThat(lookUp(phone, true).hasKem()).isFalse();
        assertThat(others(lookUp(phone, true))).containsExactly(serial(laptop));
        assertThat(named()).containsExactly(serial(laptop));
        assertRefused(CERTIFICATE_REVOKED, "is certificate " + serial(laptop), () -> lookUp(phone, false));

        revoke(laptop, REVOCATION_REASON_AFFILIATION_CHANGED);
        assertRefused(CERTIFICATE_REVOKED, "superseded", () -> lookUp(phone, true));
    }

    @Test
    void a_sender_who_asks_is_told_of_a_device_that_it_left_out_once_that_has_a_prekey() {
        TestPrekeys laptops = published(new TestPrekeys(CONSORTIUM, laptop, 4, 4));
        sendIfCurrent(laptops.envelope(alice, 0));

        TestPrekeys fallback = published(TestPrekeys.fallback(CONSORTIUM, phone));
        assertRefused(RECIPIENT_CHANGED, "leaves out", () -> sendIfCurrent(laptops.envelope(alice, 1)));
        sendIfCurrent(toBoth(laptops, 1, fallback));

        published(new TestPrekeys(CONSORTIUM, phone, 4, 4));
        assertRefused(RECIPIENT_CHANGED, "one-time prekeys again", () -> sendIfCurrent(toBoth(laptops, 2, fallback)));
    }

    @Test
    void one_devices_confirmation_leaves_the_envelope_and_its_fallback_prekey_waiting_on_the_other() {
        SealedEnvelope envelope = deliver(toBoth(
                published(TestPrekeys.fallback(CONSORTIUM, laptop)),
                0,
                published(TestPrekeys.fallback(CONSORTIUM, phone))));

        confirm(envelope, laptop);
        assertThat(waiting(laptop)).isEmpty();
        assertThat(waiting(phone)).containsExactly(envelope.id().toString());
        assertThat(List.of(waitingForFallback(laptop), waitingForFallback(phone)))
                .containsExactly(0, 1);
        assertStates(envelope, DELIVERY_STATE_CONFIRMED, DELIVERY_STATE_CONFIRMED, DELIVERY_STATE_WAITING);

        confirm(envelope, LEDGER.anchored(ISSUER.again(phone)));
        assertThat(waiting(phone)).isEmpty();
        assertThat(waitingForFallback(phone)).isZero();
        assertStates(envelope, DELIVERY_STATE_CONFIRMED, DELIVERY_STATE_CONFIRMED, DELIVERY_STATE_CONFIRMED);
    }

    @Test
    void what_was_sent_before_a_device_was_added_is_not_in_its_inbox() {
        SealedEnvelope envelope = deliver(CONSORTIUM.envelope(alice, laptop));

        assertThat(waiting(phone)).isEmpty();
        assertRefused(
                NOT_A_PARTY,
                "only to your other devices",
                () -> SERVICE.call(
                        ExchangeServiceGrpc.getReceiveExchangeMethod(),
                        ReceiveExchangeRequest.newBuilder()
                                .setId(envelope.id().toString())
                                .build(),
                        LEDGER.login(phone)));
    }

    @Test
    void the_sender_sees_a_device_go_but_not_one_that_is_held_or_has_rekeyed() {
        SealedEnvelope envelope = deliver(CONSORTIUM.envelope(alice, laptop, phone));
        TestUser rekeyed = LEDGER.anchored(ISSUER.again(laptop));
        revoke(laptop, REVOCATION_REASON_SUPERSEDED);
        LEDGER.commit(ISSUER.hold(phone.identity()), ISSUER.heartbeat());
        assertStates(envelope, DELIVERY_STATE_WAITING, DELIVERY_STATE_WAITING, DELIVERY_STATE_WAITING);

        LEDGER.commit(ISSUER.revoke(rekeyed.identity()), ISSUER.heartbeat());
        assertStates(envelope, DELIVERY_STATE_WAITING, DELIVERY_STATE_DEVICE_GONE, DELIVERY_STATE_WAITING);

        revoke(phone, REVOCATION_REASON_SUPERSEDED);
        assertStates(envelope, DELIVERY_STATE_DEVICE_GONE, DELIVERY_STATE_DEVICE_GONE, DELIVERY_STATE_DEVICE_GONE);
    }

    @Test
    void replacing_prekeys_as_lost_ends_only_that_devices_earlier_envelopes_whose_prekeys_it_lacks() {
        TestPrekeys laptops = published(new TestPrekeys(CONSORTIUM, laptop, 4, 4));
        TestPrekeys phones = published(new TestPrekeys(CONSORTIUM, phone, 4, 4));
        SealedEnvelope lost = deliver(toBoth(laptops, 0, phones));
        SealedEnvelope kept = deliver(phones.envelope(alice, 1));
        SealedEnvelope plain = deliver(CONSORTIUM.envelope(alice, phone));
        var replacement = new TestPrekeys(CONSORTIUM, phone, 4, 4);

        LEDGER.commit(new TestPrekeys(CONSORTIUM, laptop, 0, 0).altered(batch -> batch.setReplaces(true), laptop));
        SealedEnvelope later = replacement.envelope(alice, 0);
        LEDGER.commit(
                replacement.altered(
                        batch -> batch.setReplaces(true)
                                .setKept(phones.prekey(1).id().bytes().substring(0, 8)),
                        phone),
                later.toRecord());

        assertStates(lost, DELIVERY_STATE_WAITING, DELIVERY_STATE_WAITING, DELIVERY_STATE_PREKEYS_LOST);
        assertThat(waiting(laptop)).containsExactly(lost.id().toString());
        assertThat(waiting(phone))
                .containsExactly(
                        kept.id().toString(), plain.id().toString(), later.id().toString());
        assertThat(inbox(phone, false).getFirst().getState()).isEqualTo(DELIVERY_STATE_PREKEYS_LOST);
    }

    @Test
    void an_envelope_expires_only_where_it_was_not_confirmed() {
        SealedEnvelope envelope = deliver(CONSORTIUM.envelope(alice, laptop, phone));
        confirm(envelope, phone);

        LEDGER.pass(SealedEnvelope.MAX_LIFETIME);

        assertStates(envelope, DELIVERY_STATE_CONFIRMED, DELIVERY_STATE_EXPIRED, DELIVERY_STATE_CONFIRMED);
        assertThat(signer(envelope, phone).getProofsList()).isNotEmpty();
    }

    @Test
    void what_a_stolen_device_sent_will_never_be_opened_but_what_a_removed_one_sent_will() {
        TestUser stolen = LEDGER.anchored(ISSUER.device(alice));
        TestUser removed = LEDGER.anchored(ISSUER.device(alice));
        SealedEnvelope fromStolen = deliver(CONSORTIUM.envelope(stolen, laptop));
        SealedEnvelope fromRemoved = deliver(CONSORTIUM.envelope(removed, laptop));

        LEDGER.commit(ISSUER.revoke(stolen.identity()));
        revoke(removed, REVOCATION_REASON_SUPERSEDED);

        assertStates(fromStolen, DELIVERY_STATE_SENDER_REVOKED, DELIVERY_STATE_SENDER_REVOKED);
        assertStates(fromRemoved, DELIVERY_STATE_WAITING, DELIVERY_STATE_WAITING);
    }

    @Test
    void a_past_signer_answers_for_a_hold_of_its_own_device_and_for_a_withdrawal_of_its_user() {
        SealedEnvelope envelope = deliver(CONSORTIUM.envelope(laptop, alice));
        TestUser rekeyed = LEDGER.anchored(ISSUER.again(laptop));
        TestUser tablet = LEDGER.anchored(ISSUER.device(laptop));
        revoke(laptop, REVOCATION_REASON_SUPERSEDED);
        LEDGER.commit(ISSUER.hold(phone.identity()));
        LEDGER.commit(ISSUER.revoke(tablet.identity()), ISSUER.heartbeat());
        assertThat(Supersession.departureIn(signer(envelope, alice))).isEmpty();

        LEDGER.commit(ISSUER.hold(rekeyed.identity()), ISSUER.heartbeat());
        assertRefused(CERTIFICATE_HELD, "other certificate", () -> signer(envelope, alice));

        LEDGER.commit(ISSUER.release(rekeyed.identity()));
        revoke(phone, REVOCATION_REASON_PRIVILEGE_WITHDRAWN);
        assertRefused(CERTIFICATE_REVOKED, "other certificate", () -> signer(envelope, alice));
    }

    @Test
    void a_removed_devices_envelope_says_that_its_user_has_left_since() {
        SealedEnvelope envelope = deliver(CONSORTIUM.envelope(phone, alice));
        revoke(phone, REVOCATION_REASON_SUPERSEDED);
        assertThat(Supersession.departureIn(signer(envelope, alice))).isEmpty();

        revoke(laptop, REVOCATION_REASON_AFFILIATION_CHANGED);

        assertThat(Supersession.departureIn(signer(envelope, alice))).isPresent();
    }

    /** The devices are the laptop, and then the phone. */
    private void assertStates(SealedEnvelope envelope, DeliveryState user, DeliveryState... devices) {
        List<ExchangeRecipient> recipients = SERVICE.call(
                        ExchangeServiceGrpc.getGetExchangeMethod(),
                        GetExchangeRequest.newBuilder()
                                .setId(envelope.id().toString())
                                .build(),
                        LEDGER.login(alice))
                .getRecipientsList();
        assertThat(recipients).map(ExchangeRecipient::getState).containsExactly(user);
        assertThat(recipients.getFirst().getDevicesList())
                .map(ExchangeDevice::getState)
                .containsExactly(devices);
    }

    private SealedEnvelope toBoth(TestPrekeys laptops, int index, TestPrekeys phones) {
        return new EnvelopeDraft(
                        CONSORTIUM.id(), alice.identity(), Secret.random(), "", CONSORTIUM.now(), Duration.ofDays(1))
                .add(laptop.kem(), Optional.of(laptops.prekey(index)))
                .add(phone.kem(), Optional.of(phones.prekey(0)), true)
                .sign(alice.identityKey());
    }

    private void sendIfCurrent(SealedEnvelope envelope) {
        SERVICE.call(
                ExchangeServiceGrpc.getCreateExchangeMethod(),
                CreateExchangeRequest.newBuilder()
                        .setEnvelope(envelope.signed())
                        .setRequireCurrent(true)
                        .build(),
                LEDGER.login(alice));
    }

    private List<String> named() {
        return SERVICE
                .call(
                        UserServiceGrpc.getFindUsersMethod(),
                        FindUsersRequest.newBuilder().setSubject(name).build())
                .getUsersList()
                .stream()
                .map(Candidate::getSerial)
                .toList();
    }

    private static User lookUp(TestUser device, boolean allowEnded) {
        return SERVICE.call(
                UserServiceGrpc.getGetUserMethod(),
                GetUserRequest.newBuilder()
                        .setSerial(serial(device))
                        .setDevices(true)
                        .setAllowEnded(allowEnded)
                        .build());
    }

    private static List<String> others(User user) {
        return user.getOtherDevicesList().stream()
                .map(other -> other.getIdentity().getSerial())
                .toList();
    }

    private static Evidence signer(SealedEnvelope envelope, TestUser asker) {
        return SERVICE.call(
                ExchangeServiceGrpc.getGetExchangeSignerMethod(),
                GetExchangeSignerRequest.newBuilder()
                        .setId(envelope.id().toString())
                        .setSerial(envelope.sender().serial().toString())
                        .build(),
                LEDGER.login(asker));
    }

    private static void confirm(SealedEnvelope envelope, TestUser device) {
        KeyConfirmation confirmation = KeyConfirmation.sign(
                CONSORTIUM.id(),
                envelope.id(),
                Secret.random(),
                device.identity(),
                device.identityKey(),
                CONSORTIUM.now());
        SERVICE.call(
                ExchangeServiceGrpc.getConfirmExchangeMethod(),
                ConfirmExchangeRequest.newBuilder()
                        .setId(envelope.id().toString())
                        .setConfirmation(confirmation.signed())
                        .build(),
                LEDGER.login(device));
        LEDGER.commit(confirmation.toRecord());
    }

    private static List<Exchange> inbox(TestUser device, boolean waiting) {
        return SERVICE.call(
                        ExchangeServiceGrpc.getListExchangesMethod(),
                        ListExchangesRequest.newBuilder().setWaiting(waiting).build(),
                        LEDGER.login(device))
                .getExchangesList();
    }

    private static List<String> waiting(TestUser device) {
        return inbox(device, true).stream().map(Exchange::getId).toList();
    }

    private static int waitingForFallback(TestUser device) {
        return SERVICE.call(
                        PrekeyServiceGrpc.getGetPrekeyStockMethod(),
                        GetPrekeyStockRequest.getDefaultInstance(),
                        LEDGER.login(device))
                .getFallback()
                .getWaiting();
    }

    private static TestPrekeys published(TestPrekeys prekeys) {
        LEDGER.commit(prekeys.record());
        return prekeys;
    }

    private static SealedEnvelope deliver(SealedEnvelope envelope) {
        LEDGER.commit(envelope.toRecord());
        return envelope;
    }

    private static void revoke(TestUser device, RevocationReason reason) {
        LEDGER.commit(ISSUER.status(device.identity(), State.STATE_REVOKED, reason), ISSUER.heartbeat());
    }

    private static String serial(TestUser device) {
        return device.identity().ref().serial().toString();
    }
}
