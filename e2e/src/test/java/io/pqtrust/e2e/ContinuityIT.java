package io.pqtrust.e2e;

import static io.pqtrust.e2e.Timeouts.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqtrust.api.access.v1.ListAuditEntriesRequest;
import io.pqtrust.api.ca.v1.CreateCodeRequest;
import io.pqtrust.api.ca.v1.Profile;
import io.pqtrust.api.confidential.v1.VaultRecord;
import io.pqtrust.api.kex.v1.Exchange;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.client.EnrollmentOptions;
import io.pqtrust.client.PqTrust;
import io.pqtrust.client.Protocol;
import io.pqtrust.client.Service;
import io.pqtrust.client.Session;
import io.pqtrust.client.SharedKey;
import io.pqtrust.client.Vault;
import io.pqtrust.client.VerifiedUser;
import io.pqtrust.client.Wallet;
import io.pqtrust.client.confidential.LeaversVault;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.pki.vault.VaultId;
import io.pqtrust.pki.x509.Serial;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** A user outlasts one pair of certificates, and an organisation clears up after one who has left. */
@StackTest
class ContinuityIT {
    private static final byte[] CONTENT = "the balance sheet".getBytes(UTF_8);

    private final Stack stack;
    private final PqTrust client;
    private final Session colleague;

    /** What a user has: a record of its own, one that it may read, and an envelope that waits. */
    private record Belongings(Wallet wallet, VaultId owned, VaultId shared, SharedKey waiting) {}

    ContinuityIT(Stack stack) {
        this.stack = stack;
        client = stack.client();
        colleague = stack.session(stack.enroll("colleague"));
    }

    @Test
    void after_a_lost_wallet_the_user_has_the_same_sub_inbox_and_rights_but_not_the_lost_keys() {
        UnlockedWallet lost = stack.enroll("unlucky");
        Belongings had = belongingsOf(lost.wallet());
        String sub = sub(stack.session(lost));
        stack.revoke(lost);

        String name = stack.name("continued");
        String code = stack.cli()
                .json(0, "code", "create", "--continues", Stack.serial(lost))
                .required("code")
                .stringValue();
        client.enroll(name, EnrollmentOptions.ofCode(code));

        Session user = client.session(name);
        Vault vault = client.vault(user);
        assertThat(sub(user)).isEqualTo(sub);
        assertThat(colleague.directory().find(lost.wallet().name()).serial())
                .isEqualTo(user.wallet().identity().serial());
        assertThat(user.inbox())
                .map(Exchange::getId)
                .contains(had.waiting().id().toString());
        assertThat(vault.list())
                .map(record -> VaultId.parse(record.getId()))
                .containsExactlyInAnyOrder(had.owned(), had.shared());
        assertThatThrownBy(() -> user.receive(had.waiting().id())).hasMessageContaining("keys that are lost");
        assertThatThrownBy(() -> vault.get(had.owned())).hasMessageContaining("If that key is lost");
        assertThatThrownBy(() -> vault.get(had.shared())).hasMessageContaining("ask the owner to rotate");
        assertThat(client.vault(colleague).rotate(had.shared()).dropped()).isEmpty();
        assertThat(vault.get(had.shared()).content().toByteArray()).isEqualTo(CONTENT);
        assertThat(vault.delete(had.owned()).hasCurrent()).isFalse();
    }

    @Test
    void a_user_who_still_has_the_wallet_is_continued_into_it_and_no_other_user_is() {
        UnlockedWallet user = stack.enroll("returner");
        Belongings had = belongingsOf(user.wallet());
        client.certificates().revoke(Stack.serial(user), RevocationReason.REVOCATION_REASON_CESSATION_OF_OPERATION);
        String code = continuing(user.wallet());

        assertThatThrownBy(() -> client.enroll(colleague.wallet().name(), EnrollmentOptions.ofCode(code)))
                .hasMessageContaining("exists");
        assertOpensAllAfter(code, had);
    }

    /** The services run on the real clock, so this waits for a certificate that lasts a minute after its minute of backdating. */
    @Test
    @Tag("slow")
    void a_user_whose_identity_expired_is_continued_into_the_wallet() {
        Wallet wallet = enrolledFor("2m", true);
        Belongings had = belongingsOf(wallet);
        await("the identity to expire")
                .until(() -> Instant.now()
                        .isAfter(wallet.identity().certificate().notAfter().plusSeconds(1)));

        assertOpensAllAfter(continuing(wallet), had);
    }

    /** A certificate is backdated by a minute, so one that lasts 2 minutes is due within 20 s. */
    @Test
    @Tag("slow")
    void a_session_renews_by_itself_and_others_then_reach_the_new_certificates() {
        Wallet first = enrolledFor("2m", false);
        SharedKey before = colleague.send(first.identity().serial());
        Session running = client.session(first.name());
        await("a renewal").pollInterval(Duration.ofSeconds(1)).until(() -> {
            client.vault(running).list().forEach(record -> {});
            return !running.wallet().identity().serial().equals(first.identity().serial());
        });

        Session user = client.session(first.name());
        SharedKey after = colleague.send(first.identity().serial());

        assertThat(user.wallet().identity().serial())
                .isNotEqualTo(first.identity().serial());
        assertThat(after.peer().serial()).isEqualTo(user.wallet().identity().serial());
        assertThat(user.receive(before.id()).key()).isEqualTo(before.key());
        assertThat(user.receive(after.id()).key()).isEqualTo(after.key());
    }

    @Test
    void an_admin_finds_and_erases_what_a_leaver_owned_and_nothing_else() {
        UnlockedWallet leaver = stack.enroll("leaver");
        Belongings had = belongingsOf(leaver.wallet());
        String second = client.vault(stack.session(leaver)).put(CONTENT).getId();
        Serial serial = Stack.serial(leaver);
        LeaversVault records = stack.client(Protocol.GRPC).leaversVault(serial);
        assertThatThrownBy(records::erase).hasMessageContaining("is still valid");
        client.certificates().revoke(serial, RevocationReason.REVOCATION_REASON_AFFILIATION_CHANGED);

        assertThat(records.list())
                .map(VaultRecord::getId)
                .containsExactlyInAnyOrder(had.owned().toString(), second);
        assertThatThrownBy(() -> records.erase(List.of(had.shared()))).hasMessageContaining("not this user's");
        assertThat(records.erase(List.of(VaultId.parse(second))))
                .map(VaultRecord::getId)
                .containsExactly(second);
        JsonNode erased = stack.cli().json(0, "vault", "erase", serial);

        assertThat(erased.findValuesAsString("id")).containsExactly(had.owned().toString());
        assertThat(records.erase()).isEmpty();
        assertThatThrownBy(() -> client.vault(colleague).get(had.owned())).hasMessageContaining("was deleted");
        assertThat(client.vault(colleague).get(had.shared()).content().toByteArray())
                .isEqualTo(CONTENT);
        await("the adapter's log")
                .untilAsserted(() -> assertThat(client.auditLog(Service.LEDGER)
                                .entries(ListAuditEntriesRequest.newBuilder()
                                        .setAction("EraseVault")
                                        .build()))
                        .anyMatch(
                                entry -> entry.getDetail().contains(had.owned().toString())));
    }

    private void assertOpensAllAfter(String code, Belongings had) {
        client.enroll(had.wallet().name(), EnrollmentOptions.ofCode(code));

        Session user = client.session(had.wallet().name());
        Vault vault = client.vault(user);
        assertThat(user.wallet().identity().certificate().publicKey())
                .isNotEqualTo(had.wallet().identity().certificate().publicKey());
        SharedKey received = user.receive(had.waiting().id());
        user.acknowledge(received);
        assertThat(received.key()).isEqualTo(had.waiting().key());
        assertThat(vault.get(had.shared()).content().toByteArray()).isEqualTo(CONTENT);
        vault.rotate(had.owned());
        assertThat(vault.get(had.owned()).content().toByteArray()).isEqualTo(CONTENT);
    }

    private Belongings belongingsOf(Wallet wallet) {
        Session user = client.session(wallet.name());
        VerifiedUser found = colleague.directory().find(wallet.identity().serial());
        VerifiedUser reader =
                user.directory().find(colleague.wallet().identity().serial());
        return new Belongings(
                wallet,
                VaultId.parse(client.vault(user).put(CONTENT, List.of(reader)).getId()),
                VaultId.parse(
                        client.vault(colleague).put(CONTENT, List.of(found)).getId()),
                colleague.send(found.serial()));
    }

    private Wallet enrolledFor(String validity, boolean forbidRenewal) {
        String name = stack.name("brief");
        Profile identity = client.profiles().get("identity");
        client.profiles()
                .set(identity.toBuilder()
                        .setName(name)
                        .setValidity(validity)
                        .setForbidRenewal(forbidRenewal)
                        .build());
        return client.enroll(
                        name, EnrollmentOptions.of("CN=" + name + ",O=Bank A").withProfile(name))
                .wallet();
    }

    private String continuing(Wallet wallet) {
        return client.codes()
                .create(CreateCodeRequest.newBuilder()
                        .setContinues(wallet.identity().serial().toString())
                        .setProfile("identity")
                        .build())
                .getCode();
    }

    private String sub(Session user) {
        return client.directory()
                .introspect(user.login("library").value(), "library")
                .orElseThrow()
                .getSub();
    }
}
