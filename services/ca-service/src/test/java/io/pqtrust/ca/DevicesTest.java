package io.pqtrust.ca;

import static io.pqtrust.api.ProblemCode.ALREADY_EXISTS;
import static io.pqtrust.api.ProblemCode.CERTIFICATE_HELD;
import static io.pqtrust.api.ProblemCode.CERTIFICATE_REVOKED;
import static io.pqtrust.api.ProblemCode.CHALLENGE_FAILED;
import static io.pqtrust.api.ProblemCode.INVALID_CODE;
import static io.pqtrust.api.ProblemCode.POLICY_VIOLATION;
import static io.pqtrust.api.ProblemCode.UNKNOWN_CERTIFICATE;
import static io.pqtrust.api.record.v1.RevocationReason.REVOCATION_REASON_AFFILIATION_CHANGED;
import static io.pqtrust.api.record.v1.RevocationReason.REVOCATION_REASON_CERTIFICATE_HOLD;
import static io.pqtrust.api.record.v1.RevocationReason.REVOCATION_REASON_KEY_COMPROMISE;
import static io.pqtrust.api.record.v1.RevocationReason.REVOCATION_REASON_PRIVILEGE_WITHDRAWN;
import static io.pqtrust.api.record.v1.RevocationReason.REVOCATION_REASON_SUPERSEDED;
import static io.pqtrust.api.record.v1.RevocationReason.REVOCATION_REASON_UNSPECIFIED;
import static io.pqtrust.ca.TestCa.SERVICE;
import static io.pqtrust.ca.TestCa.anyone;
import static io.pqtrust.ca.TestCa.kem;
import static io.pqtrust.ca.TestCa.key;
import static io.pqtrust.ca.TestCa.release;
import static io.pqtrust.ca.TestCa.renew;
import static io.pqtrust.ca.TestCa.revoke;
import static io.pqtrust.ca.TestCa.user;
import static io.pqtrust.pki.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.ca.v1.Certificate;
import io.pqtrust.api.ca.v1.CertificateServiceGrpc;
import io.pqtrust.api.ca.v1.CodeServiceGrpc;
import io.pqtrust.api.ca.v1.CreateCodeRequest;
import io.pqtrust.api.ca.v1.CreateCustodyRequest;
import io.pqtrust.api.ca.v1.CreateInvitationRequest;
import io.pqtrust.api.ca.v1.CustodyServiceGrpc;
import io.pqtrust.api.ca.v1.DeviceServiceGrpc;
import io.pqtrust.api.ca.v1.EnrollmentCode;
import io.pqtrust.api.ca.v1.GetInvitationAttachmentRequest;
import io.pqtrust.api.ca.v1.IssueCertificateRequest;
import io.pqtrust.api.ca.v1.ListDevicesRequest;
import io.pqtrust.api.ca.v1.Profile;
import io.pqtrust.api.ca.v1.ProfileKind;
import io.pqtrust.api.ca.v1.ProfileServiceGrpc;
import io.pqtrust.api.ca.v1.RemoveDeviceRequest;
import io.pqtrust.api.ca.v1.RemoveDeviceResponse;
import io.pqtrust.api.ca.v1.SetProfileRequest;
import io.pqtrust.api.ca.v1.SurrenderCertificateRequest;
import io.pqtrust.api.ca.v1.UserDevice;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.ca.TestCa.Held;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.record.CodeText;
import io.pqtrust.pki.record.DeviceProof;
import io.pqtrust.pki.record.HolderProof;
import io.pqtrust.pki.x509.Serial;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Inviting and removing a user's devices, and how far each revocation reaches among them. */
class DevicesTest {
    private static final TestDevices DEVICES = new TestDevices(SERVICE);

    private final Held laptop = user("");

    @Test
    void an_invited_device_is_the_same_user_and_keeps_its_own_id_through_a_rekey() {
        CodeText code = invite(laptop);
        Held phone = redeem(code);
        Held rekeyed = renew(phone, key());

        assertThat(phone.view().getUserId()).isEqualTo(laptop.view().getUserId());
        assertThat(phone.view().getSubject()).isEqualTo(laptop.view().getSubject());
        assertThat(phone.view().getInvitedBy()).isEqualTo(laptop.serial());
        assertThat(List.of(phone, rekeyed, kem(rekeyed)))
                .allSatisfy(held -> assertThat(held.certificate().deviceId()).contains(code.deviceId()));
        Held renewedLaptop = renew(laptop, laptop.key());
        List<UserDevice> listed = list(rekeyed);
        assertThat(listed).map(UserDevice::getSerial).containsExactly(renewedLaptop.serial(), rekeyed.serial());
        assertThat(listed).map(UserDevice::getCaller).containsExactly(false, true);
        assertThat(listed).map(UserDevice::getInvitedBy).containsExactly("", renewedLaptop.serial());
    }

    @Test
    void an_invitation_works_once_and_its_request_cannot_be_replayed_or_altered() {
        CodeText code = DEVICES.newCode(laptop.view());
        CreateInvitationRequest request = DEVICES.request(laptop.view(), laptop.key(), code, new byte[] {1});
        DEVICES.send(request);

        assertThat(TestCa.together(4, _ -> Problems.refusal(() -> redeem(code))))
                .filteredOn(Optional::isEmpty)
                .hasSize(1);
        assertRefused(ALREADY_EXISTS, "made already", () -> DEVICES.send(request));
        assertRefused(INVALID_CODE, "is spent", () -> redeem(code));
        for (CreateInvitationRequest.Builder altered : List.of(
                request.toBuilder().setCodeHash(ByteString.copyFrom(new byte[32])),
                request.toBuilder().clearAttachment(),
                request.toBuilder().setSerial(user("").serial()))) {
            assertRefused(CHALLENGE_FAILED, "does not verify", () -> DEVICES.send(altered.build()));
        }
    }

    @Test
    void an_invitation_lasts_ten_minutes_and_an_unsent_request_five() {
        CodeText early = invite(laptop);
        CodeText late = invite(laptop);
        CreateInvitationRequest unsent =
                DEVICES.request(laptop.view(), laptop.key(), DEVICES.newCode(laptop.view()), new byte[0]);

        SERVICE.clock().advance(Duration.ofMinutes(9));
        redeem(early);
        assertRefused(CHALLENGE_FAILED, "clock", () -> DEVICES.send(unsent));
        SERVICE.clock().advance(Duration.ofMinutes(1));
        assertRefused(INVALID_CODE, "is expired", () -> redeem(late));
    }

    @Test
    void an_invitation_dies_with_a_hold_that_is_released_and_with_a_rekey_and_a_revocation() {
        CodeText beforeHold = invite(laptop);
        revoke(laptop.serial(), REVOCATION_REASON_CERTIFICATE_HOLD);
        assertRefused(CERTIFICATE_HELD, laptop.serial(), () -> invite(laptop));
        release(laptop.serial());
        assertRefused(INVALID_CODE, "is cancelled", () -> redeem(beforeHold));

        CodeText beforeRekey = invite(laptop);
        Held rekeyed = renew(laptop, key());
        assertRefused(POLICY_VIOLATION, "was replaced", () -> redeem(beforeRekey));
        assertRefused(POLICY_VIOLATION, "was replaced", () -> invite(laptop));
        assertRefused(POLICY_VIOLATION, "was replaced", () -> remove(laptop, rekeyed, false));

        CodeText beforeRevocation = invite(rekeyed);
        revoke(rekeyed.serial(), REVOCATION_REASON_SUPERSEDED);
        assertRefused(INVALID_CODE, "is cancelled", () -> redeem(beforeRevocation));
    }

    @Test
    void only_the_invited_device_gets_the_attachment() {
        CodeText code = DEVICES.newCode(laptop.view());
        DEVICES.send(DEVICES.request(laptop.view(), laptop.key(), code, new byte[] {1, 2, 3}));
        Held phone = redeem(code);

        assertThat(attachment(phone)).containsExactly(1, 2, 3);
        assertThat(attachment(laptop)).isEmpty();
        remove(laptop, phone, false);
        assertRefused(CERTIFICATE_REVOKED, phone.serial(), () -> attachment(phone));
    }

    @Test
    void an_invited_device_ends_with_its_inviter_and_renews_for_as_long_as_that_could() {
        Held brief = issued("", "30m");
        SERVICE.clock().advance(Duration.ofMinutes(5));
        Held phone = add(brief);
        Held tablet = add(phone);

        assertThat(tablet.certificate().notAfter())
                .isEqualTo(brief.certificate().notAfter());
        assertThat(kem(tablet).certificate().notAfter())
                .isEqualTo(brief.certificate().notAfter());
        assertThat(renew(renew(tablet, tablet.key()), key()).certificate().validity())
                .isEqualTo(Duration.ofMinutes(30));
    }

    @Test
    void a_profile_that_forbids_renewal_binds_the_invited_device() {
        Held fixed = issued(profile(Profile.newBuilder().setForbidRenewal(true)), "");
        SERVICE.clock().advance(Duration.ofSeconds(5));
        Held phone = add(fixed);

        assertThat(phone.view().getProfile()).isEqualTo(fixed.view().getProfile());
        assertThat(phone.certificate().notAfter()).isEqualTo(fixed.certificate().notAfter());
        assertRefused(POLICY_VIOLATION, "forbids renewal", () -> renew(phone, phone.key()));
    }

    @Test
    void a_pseudonymous_users_device_has_the_same_pseudonym_and_holder() {
        Held hidden = issued(profile(Profile.newBuilder().setPseudonymous(true)), "");
        Held phone = add(hidden);

        assertThat(phone.view().getSubject()).isEqualTo(hidden.view().getSubject());
        assertThat(phone.view().getHolder())
                .isNotEmpty()
                .isEqualTo(hidden.view().getHolder());
    }

    @Test
    void an_invited_device_has_new_keys_of_its_own() {
        CodeText code = invite(laptop);

        assertRefused(POLICY_VIOLATION, "another device's", () -> DEVICES.redeem(code, laptop.key()));
        assertRefused(
                POLICY_VIOLATION,
                "its own keys",
                () -> anyone(
                        CustodyServiceGrpc.getCreateCustodyMethod(),
                        CreateCustodyRequest.newBuilder()
                                .setCode(code.reveal())
                                .setPassword("a long password")
                                .build()));
        assertThat(redeem(code).view().hasDeviceId()).isTrue();
    }

    @Test
    void a_user_has_at_most_eight_devices_and_a_device_eight_open_invitations() {
        List<CodeText> codes =
                IntStream.range(0, 8).mapToObj(_ -> invite(laptop)).toList();
        assertRefused(POLICY_VIOLATION, "open invitations", () -> invite(laptop));

        assertThat(TestCa.together(8, at -> Problems.refusal(() -> redeem(codes.get(at)))))
                .filteredOn(Optional::isEmpty)
                .hasSize(7);
        assertRefused(POLICY_VIOLATION, "remove one first", () -> invite(laptop));
        remove(laptop, list(laptop).getLast().getSerial(), false);
        add(laptop);
        assertThat(list(laptop)).hasSize(8);
    }

    @Test
    void removing_a_device_supersedes_its_renewals_and_spares_the_rest() {
        Held phone = add(laptop);
        Held tablet = add(phone);
        Held phonesKem = kem(phone);
        Held renewed = renew(phone, phone.key());

        RemoveDeviceResponse answer = remove(laptop, phonesKem, false);

        assertThat(answer.getRemoved().getSerial()).isEqualTo(renewed.serial());
        assertThat(answer.getDevicesList())
                .map(UserDevice::getSerial)
                .containsExactly(laptop.serial(), tablet.serial());
        assertThat(statuses(laptop, phone, renewed, tablet)).containsExactly("active", "revoked", "revoked", "active");
        assertThat(revoke(phone.serial(), REVOCATION_REASON_SUPERSEDED)
                        .getRevocation()
                        .getReason())
                .isEqualTo(REVOCATION_REASON_SUPERSEDED);
        assertThat(remove(laptop, phone, false)).isEqualTo(answer);
        assertRefused(CERTIFICATE_REVOKED, renewed.serial(), () -> list(renewed));
        assertRefused(CERTIFICATE_REVOKED, renewed.serial(), () -> remove(renewed, laptop, false));
    }

    @Test
    void a_device_removes_neither_another_users_nor_the_last_one() {
        Held stranger = user("");
        assertRefused(UNKNOWN_CERTIFICATE, "no device of this user", () -> remove(laptop, stranger, true));
        assertRefused(POLICY_VIOLATION, "only device", () -> remove(laptop, laptop, false));

        List<Held> both = List.of(laptop, add(laptop));
        TestCa.together(2, at -> Problems.refusal(() -> remove(both.get(at), both.get(1 - at), false)));

        assertThat(both).map(TestCa::status).containsExactlyInAnyOrder("active", "revoked");
    }

    @Test
    void a_compromise_holds_what_the_device_invited_even_through_a_removed_one() {
        Held phone = add(laptop);
        Held other = add(laptop);
        Held relay = add(renew(phone, key()));
        Held hidden = add(relay);
        remove(hidden, relay, false);

        Certificate answer = revoke(phone.serial(), REVOCATION_REASON_KEY_COMPROMISE);

        assertThat(answer.getEffects().getHeldDevicesList()).containsExactly(hidden.serial());
        assertThat(answer.getEffects().getAlsoChangedList()).contains(relay.serial());
        assertThat(revoke(relay.serial(), REVOCATION_REASON_SUPERSEDED)
                        .getRevocation()
                        .getReason())
                .isEqualTo(REVOCATION_REASON_KEY_COMPROMISE);
        assertThat(statuses(laptop, other, hidden)).containsExactly("active", "active", "held");
        assertRefused(CERTIFICATE_HELD, hidden.serial(), () -> remove(hidden, laptop, true));
        assertRefused(CERTIFICATE_HELD, "only as compromised", () -> remove(laptop, hidden, false));
        assertThat(remove(laptop, hidden, true).getDevicesList()).hasSize(2);
    }

    @Test
    void a_release_frees_only_the_named_device_and_its_own_and_the_thief_cannot_hold_them_again() {
        Held phone = add(laptop);
        Held tablet = add(phone);
        Held thief = add(laptop);
        // An earlier release says nothing about a later compromise.
        revoke(tablet.serial(), REVOCATION_REASON_CERTIFICATE_HOLD);
        assertThat(statuses(laptop, phone, thief)).containsOnly("held");
        release(phone.serial());
        assertThat(statuses(laptop, tablet, thief)).containsOnly("active");

        remove(phone, laptop, true);
        assertThat(statuses(phone, tablet, thief)).containsOnly("held");
        release(phone.serial());
        Held added = add(phone);
        surrender(laptop, REVOCATION_REASON_KEY_COMPROMISE);
        surrender(laptop, REVOCATION_REASON_AFFILIATION_CHANGED);
        revoke(laptop.serial(), REVOCATION_REASON_KEY_COMPROMISE);
        assertThat(statuses(phone, tablet, added, thief)).containsExactly("active", "active", "active", "held");

        revoke(added.serial(), REVOCATION_REASON_CERTIFICATE_HOLD);
        release(added.serial());
        assertThat(statuses(phone, tablet, added, thief)).containsExactly("active", "active", "active", "held");
    }

    @Test
    void a_thief_who_rekeys_and_then_invites_is_held_when_the_old_key_reports() {
        Held stolen = renew(laptop, key());
        Held thief = add(stolen);

        surrender(laptop, REVOCATION_REASON_KEY_COMPROMISE);

        assertThat(statuses(stolen, thief)).containsOnly("held");
    }

    @Test
    void a_key_that_has_expired_holds_no_device() {
        Held brief = issued("", "3m");
        Held phone = add(brief);
        SERVICE.clock().advance(Duration.ofSeconds(90));
        Held renewed = renew(phone, phone.key());
        SERVICE.clock().advance(Duration.ofSeconds(45));

        surrender(brief, REVOCATION_REASON_KEY_COMPROMISE);

        assertThat(statuses(renewed)).containsExactly("active");
    }

    @Test
    void reporting_a_device_with_a_bystanders_key_does_not_touch_the_bystander() {
        Held bystander = user("");
        Certificate replayed = DEVICES.redeem(invite(laptop), bystander.key());

        remove(laptop, replayed.getSerial(), true);

        assertThat(statuses(renew(bystander, bystander.key()))).containsExactly("active");
        assertRefused(CERTIFICATE_REVOKED, "as compromised", () -> DEVICES.redeem(invite(laptop), bystander.key()));
    }

    @Test
    void a_leavers_revocation_by_a_removed_devices_serial_ends_all_even_while_devices_join() {
        Held phone = add(laptop);
        Held tablet = add(laptop);
        remove(laptop, phone, false);
        List<CodeText> codes = List.of(invite(laptop), invite(tablet), invite(tablet));

        TestCa.together(
                4,
                at -> at == 3
                        ? revoke(phone.serial(), REVOCATION_REASON_AFFILIATION_CHANGED)
                        : Problems.refusal(() -> redeem(codes.get(at))));

        assertThat(statuses(laptop, tablet)).containsOnly("revoked");
        // It is refused while any identity is left.
        assertThat(continuing(phone).getUserId()).isEqualTo(laptop.view().getUserId());
    }

    @Test
    void a_holder_ends_the_other_devices_only_by_leaving() {
        Held phone = add(laptop);
        Held tablet = add(laptop);

        surrender(tablet, REVOCATION_REASON_UNSPECIFIED);
        assertThat(statuses(laptop, phone)).containsOnly("active");
        surrender(phone, REVOCATION_REASON_AFFILIATION_CHANGED);
        assertThat(statuses(laptop, phone)).containsOnly("revoked");
    }

    @Test
    void an_owner_whom_a_thief_removed_is_continued_and_the_thiefs_keys_have_no_say() {
        Held phone = add(laptop);
        Held thief = add(laptop);
        remove(thief, phone, false);
        remove(thief, laptop, false);
        assertRefused(POLICY_VIOLATION, thief.serial() + " is still valid", () -> continuing(phone));

        revoke(laptop.serial(), REVOCATION_REASON_KEY_COMPROMISE);
        revoke(laptop.serial(), REVOCATION_REASON_PRIVILEGE_WITHDRAWN);
        CodeText code = CodeText.parse(continuing(phone).getCode());
        surrender(thief, REVOCATION_REASON_KEY_COMPROMISE);
        Held owner = redeem(code);
        Held added = add(owner);
        for (Held stolen : List.of(laptop, thief)) {
            surrender(stolen, REVOCATION_REASON_AFFILIATION_CHANGED);
            surrender(stolen, REVOCATION_REASON_KEY_COMPROMISE);
        }

        assertThat(owner.view().getDeviceId()).isEqualTo(phone.view().getDeviceId());
        assertThat(statuses(owner, added)).containsOnly("active");
    }

    @Test
    void a_repeated_bulk_run_takes_a_user_whose_first_device_was_removed_as_enrolled() {
        CreateCodeRequest row = CreateCodeRequest.newBuilder()
                .setSubject(TestCa.subject())
                .setReuse(true)
                .build();
        EnrollmentCode code = SERVICE.call(CodeServiceGrpc.getCreateCodeMethod(), row);
        Held first = redeem(CodeText.parse(code.getCode()));
        remove(add(first), first, false);

        assertThat(SERVICE.call(CodeServiceGrpc.getCreateCodeMethod(), row).getId())
                .isEqualTo(code.getId());
    }

    private static List<String> statuses(Held... devices) {
        return Stream.of(devices).map(TestCa::status).toList();
    }

    private static String profile(Profile.Builder rules) {
        return SERVICE.call(
                        ProfileServiceGrpc.getSetProfileMethod(),
                        SetProfileRequest.newBuilder()
                                .setName(TestCa.name("profile"))
                                .setProfile(rules.setKind(ProfileKind.PROFILE_KIND_IDENTITY)
                                        .setValidity("1d"))
                                .build())
                .getName();
    }

    private static Held issued(String profile, String validity) {
        PrivateKey key = key();
        return new Held(
                TestCa.issue(IssueCertificateRequest.newBuilder()
                        .setCsr(TestCa.csr(TestCa.subject(), key))
                        .setProfile(profile)
                        .setValidity(validity)),
                key);
    }

    private static EnrollmentCode continuing(Held ended) {
        return SERVICE.call(
                CodeServiceGrpc.getCreateCodeMethod(),
                CreateCodeRequest.newBuilder().setContinues(ended.serial()).build());
    }

    private static CodeText invite(Held inviter) {
        return DEVICES.invite(inviter.view(), inviter.key());
    }

    private static Held redeem(CodeText code) {
        PrivateKey key = PrivateKey.generate(Catalogue.ML_DSA_65);
        return new Held(DEVICES.redeem(code, key), key);
    }

    private static Held add(Held inviter) {
        return redeem(invite(inviter));
    }

    private static List<UserDevice> list(Held caller) {
        DeviceProof proof = DEVICES.proof(caller.view());
        return anyone(
                        DeviceServiceGrpc.getListDevicesMethod(),
                        ListDevicesRequest.newBuilder()
                                .setSerial(caller.serial())
                                .setTime(Timestamps.of(proof.time()))
                                .setSignature(sign(caller, proof.list()))
                                .build())
                .getDevicesList();
    }

    private static byte[] attachment(Held caller) {
        DeviceProof proof = DEVICES.proof(caller.view());
        return anyone(
                        DeviceServiceGrpc.getGetInvitationAttachmentMethod(),
                        GetInvitationAttachmentRequest.newBuilder()
                                .setSerial(caller.serial())
                                .setTime(Timestamps.of(proof.time()))
                                .setSignature(sign(caller, proof.attachment()))
                                .build())
                .getAttachment()
                .toByteArray();
    }

    private static RemoveDeviceResponse remove(Held caller, Held device, boolean compromised) {
        return remove(caller, device.serial(), compromised);
    }

    private static RemoveDeviceResponse remove(Held caller, String device, boolean compromised) {
        DeviceProof proof = DEVICES.proof(caller.view());
        return anyone(
                DeviceServiceGrpc.getRemoveDeviceMethod(),
                RemoveDeviceRequest.newBuilder()
                        .setSerial(caller.serial())
                        .setTime(Timestamps.of(proof.time()))
                        .setSignature(sign(caller, proof.removal(Serial.parse(device), compromised)))
                        .setDevice(device)
                        .setCompromised(compromised)
                        .build());
    }

    private static void surrender(Held holder, RevocationReason reason) {
        anyone(
                CertificateServiceGrpc.getSurrenderCertificateMethod(),
                SurrenderCertificateRequest.newBuilder()
                        .setSerial(holder.serial())
                        .setReason(reason)
                        .setSignature(sign(holder, HolderProof.surrender("test", holder.certificate(), reason)))
                        .build());
    }

    private static ByteString sign(Held signer, byte[] message) {
        return ByteString.copyFrom(signer.key().sign(message));
    }
}
