package io.pqtrust.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.pqtrust.api.kex.v1.Candidate;
import io.pqtrust.api.kex.v1.FindUsersResponse;
import io.pqtrust.api.kex.v1.User;
import io.pqtrust.api.kex.v1.UserCertificate;
import io.pqtrust.pki.TestUser;
import io.pqtrust.pki.record.CertificateQuery;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.x509.CertificateDraft;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.Serial;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DirectoryTest extends ScriptedTest {
    private Directory directory;
    private PqTrust client;
    private Serial bob;
    private Serial namesake;

    @BeforeEach
    void enrol() throws IOException {
        bob = client().enroll("bob", EnrollmentOptions.of("CN=Bob,O=Bank B"))
                .wallet()
                .identity()
                .serial();
        namesake = client().enroll("other", EnrollmentOptions.of("CN=Bob,O=Bank C"))
                .wallet()
                .identity()
                .serial();
        Path trust = Files.writeString(home.resolve("trust.pem"), services.consortium.trustListFile());
        client = services.client(settings().trust(trust));
        directory = client.directory();
    }

    @Test
    void an_ambiguous_name_lists_its_candidates_and_looks_none_up() {
        services.calls.clear();

        assertThatExceptionOfType(AmbiguousNameException.class)
                .isThrownBy(() -> directory.find("bob"))
                .withMessageContainingAll("CN=Bob,O=Bank B (" + bob, "CN=Bob,O=Bank C (" + namesake)
                .satisfies(refusal -> assertThat(refusal.candidates())
                        .map(Candidate::getSerial)
                        .containsExactlyInAnyOrder(bob.toString(), namesake.toString()));
        assertThat(services.callsTo("GetUser")).isEmpty();
        assertThat(directory.find("o=bank b, cn=BOB").serial()).isEqualTo(bob);
        assertFails(() -> directory.find("Carol"), "unknown-user", "CN=Carol");
    }

    @Test
    void a_name_without_an_organisation_is_within_the_askers_own() {
        Directory ofBankB = directoryOf("CN=Bea,O=Bank B");
        Directory ofBankA = directoryOf("CN=Alice,O=Bank A");

        assertThat(ofBankB.find("bob").serial()).isEqualTo(bob);
        assertThat(ofBankB.find("CN=Bob,O=Bank C").serial()).isEqualTo(namesake);
        assertThat(ofBankA.find("alice").subject()).hasToString("CN=Alice,O=Bank A");
        assertFails(() -> ofBankA.find("Bea"), "unknown-user", "CN=Bea,O=Bank A");
        assertFails(() -> ofBankA.find("CN=Bea"), "unknown-user", "CN=Bea,O=Bank A");
    }

    @Test
    void domain_components_stand_for_an_organisation_where_there_is_no_other() {
        Directory ofBankB = directoryOf("CN=Bea,DC=bank-b,DC=example");
        directoryOf("CN=Cy,DC=bank-c,DC=example");

        assertThat(ofBankB.find("Bea").subject()).hasToString("CN=Bea,DC=bank-b,DC=example");
        assertFails(() -> ofBankB.find("Cy"), "unknown-user", "DC=bank-b");

        directoryOf("CN=Dan,O=Bank C,DC=bank-b,DC=example");
        assertFails(() -> ofBankB.find("Dan"), "ambiguous", "if you mean CN=Dan,O=Bank C");
    }

    @Test
    void whoever_has_no_organisation_must_name_one_or_ask_for_any() {
        directoryOf("CN=Carol,O=Bank C");
        Directory ofNone = directoryOf("CN=Loner");

        for (Directory asker : List.of(directory, ofNone)) {
            assertFails(() -> asker.find("Carol"), "ambiguous", "if you mean CN=Carol,O=Bank C");
            assertThat(asker.find("Loner").subject()).hasToString("CN=Loner");
            assertThat(asker.findInAnyOrganisation("Carol").subject()).hasToString("CN=Carol,O=Bank C");
        }
    }

    @Test
    void a_namesake_who_has_left_keeps_a_name_ambiguous() {
        services.alter(
                "FindUsers",
                FindUsersResponse.class,
                found -> found.toBuilder()
                        .addFormerUsers(Candidate.newBuilder()
                                .setSubject("CN=Bob,O=Bank B")
                                .setSerial("0bad"))
                        .build());

        assertFails(() -> directory.find("CN=Bob,O=Bank B"), "ambiguous", "(0bad), who has left");
    }

    @Test
    void a_service_cannot_answer_a_serial_with_another_cas_copy_of_it() {
        var model = services.issued.get(bob).certificate();
        services.show(services.consortium
                .root()
                .issue(CertificateDraft.identity(
                                model.subject(),
                                model.publicKey(),
                                UUID.randomUUID(),
                                model.notBefore(),
                                model.notAfter())
                        .numbered(bob)));

        assertFails(() -> directory.find(bob), "untrusted", "another certificate with the serial");
    }

    private Directory directoryOf(String subject) {
        String wallet = "user-" + UUID.randomUUID();
        client.enroll(wallet, EnrollmentOptions.of(subject));
        return client.session(wallet).directory();
    }

    @Test
    void one_candidate_of_a_search_that_was_cut_short_is_not_taken() {
        services.alter(
                "FindUsers",
                FindUsersResponse.class,
                found -> found.toBuilder().setMore(true).build());

        assertFails(() -> directory.find("O=Bank B"), "ambiguous", "and others");
    }

    @Test
    void a_service_cannot_answer_a_name_with_another_valid_user() {
        services.alter(
                "FindUsers",
                FindUsersResponse.class,
                found -> found.toBuilder()
                        .setUsers(0, found.getUsers(0).toBuilder().setSerial(namesake.toString()))
                        .build());

        assertFails(() -> directory.find("CN=Bob,O=Bank B"), "untrusted", "O=Bank C");
    }

    @Test
    void a_service_cannot_pass_a_namesake_off_as_a_renewal() {
        services.alter(
                "GetUser",
                User.class,
                user -> user.toBuilder().setRenewedAs(namesake.toString()).build());

        assertThat(directory.find(bob).serial()).isEqualTo(bob);
    }

    @Test
    void a_service_cannot_add_a_namesake_or_an_earlier_identity_as_a_device() {
        Serial phone = device(bob);
        Serial earlier = identity(
                "CN=Bob,O=Bank B",
                services.issued.get(bob).certificate().userId().orElseThrow(),
                60);

        showAsDevices(false, namesake, earlier, phone, phone);

        assertThat(directory.find(bob).devices()).map(VerifiedUser::serial).containsExactly(bob, phone);
    }

    @Test
    void a_service_cannot_offer_a_device_that_was_removed() {
        Serial phone = device(bob);
        services.consortium.issuer().revoke(services.issued.get(phone));

        showAsDevices(false, phone);

        assertFails(() -> directory.find(bob), "untrusted", "not revoked");
    }

    @Test
    void a_removed_device_names_only_its_own_user_and_only_as_a_recipient() {
        Serial phone = device(bob);
        services.consortium.issuer().revoke(services.issued.get(bob));

        showAsDevices(true, namesake);
        assertFails(() -> directory.findRecipient(CertificateQuery.of(bob)), "untrusted", "no other device");

        showAsDevices(true, phone);
        assertThat(directory.findRecipient(CertificateQuery.of(bob)).devices())
                .map(VerifiedUser::serial)
                .containsExactly(phone);
        assertFails(() -> directory.find(bob), "untrusted", "not revoked");
    }

    @Test
    void another_device_is_no_renewal() {
        assertThat(foundIfRenewed(bob, device(bob))).isEqualTo(bob);
    }

    private Serial device(Serial of) {
        var issuer = services.consortium.issuer();
        TestUser device =
                issuer.device(new TestUser(issuer, services.issued.get(of), null, services.kemOf.get(of), null));
        services.show(device.identity());
        services.kemOf.put(device.identity().ref().serial(), device.kem());
        return device.identity().ref().serial();
    }

    private void showAsDevices(boolean ended, Serial... others) {
        services.alter("GetUser", User.class, user -> {
            User.Builder answer = user.toBuilder().setEnded(ended);
            for (Serial other : others) {
                answer.addOtherDevices(services.user(other).toBuilder()
                        .setIdentity(UserCertificate.newBuilder().setSerial(other.toString())));
            }
            return answer.build();
        });
    }

    @Test
    void a_renewal_is_followed_forwards_or_within_a_second_but_never_back() {
        UUID user = UUID.randomUUID();
        Serial older = identity("CN=Eve", user, 60);
        Serial newer = identity("CN=Eve", user, 59);
        Serial prompt = identity("CN=Eve", user, 59);

        assertThat(foundIfRenewed(older, newer)).isEqualTo(newer);
        assertThat(foundIfRenewed(newer, prompt)).isEqualTo(prompt);
        assertThat(foundIfRenewed(newer, older)).isEqualTo(newer);
    }

    @Test
    void a_renewal_keeps_its_subject_and_only_a_pseudonym_may_gain_attributes() {
        UUID user = UUID.randomUUID();
        Serial named = identity("CN=Eve", user, 60);
        Serial pseudonym = identity("CN=" + user, user, 60);
        Serial scoped = identity("CN=" + user + ",O=Bank B", user, 30);

        assertThat(foundIfRenewed(named, identity("CN=Eve,O=Bank B", user, 30))).isEqualTo(named);
        assertThat(foundIfRenewed(pseudonym, scoped)).isEqualTo(scoped);
        assertThat(foundIfRenewed(scoped, identity("CN=" + user + ",O=Bank C", user, 10)))
                .isEqualTo(scoped);
    }

    private Serial foundIfRenewed(Serial asked, Serial claimed) {
        services.alter(
                "GetUser",
                User.class,
                user -> user.toBuilder().setRenewedAs(claimed.toString()).build());
        return directory.find(asked).serial();
    }

    /** Another identity over Bob's public keys. Its age is in seconds before his own began. */
    private Serial identity(String subject, UUID user, int age) {
        var model = services.issued.get(bob).certificate();
        var issuer = services.consortium.issuer();
        Instant from = model.notBefore().minusSeconds(age);
        Registration identity = issuer.issue(
                CertificateDraft.identity(Name.parse(subject), model.publicKey(), user, from, model.notAfter()));
        Registration kem = issuer.issue(CertificateDraft.kem(
                identity.certificate(), services.kemOf.get(bob).certificate().publicKey(), from, model.notAfter()));
        services.show(identity);
        services.kemOf.put(identity.ref().serial(), kem.boundTo(identity));
        return identity.ref().serial();
    }
}
