package io.pqtrust.e2e;

import static io.pqtrust.e2e.Timeouts.await;
import static io.pqtrust.e2e.VaultIT.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.pqtrust.api.confidential.v1.Attestation;
import io.pqtrust.api.confidential.v1.ChangeVaultRequest;
import io.pqtrust.api.confidential.v1.VaultKeyCopy;
import io.pqtrust.api.confidential.v1.VaultReading;
import io.pqtrust.api.confidential.v1.VaultRecord;
import io.pqtrust.client.EnrollmentOptions;
import io.pqtrust.client.Invitation;
import io.pqtrust.client.PqTrust;
import io.pqtrust.client.Proofs;
import io.pqtrust.client.RekeyOptions;
import io.pqtrust.client.SendOptions;
import io.pqtrust.client.Session;
import io.pqtrust.client.SharedKey;
import io.pqtrust.client.Vault;
import io.pqtrust.client.VerifiedUser;
import io.pqtrust.client.confidential.DetachedSignature;
import io.pqtrust.client.wallet.WalletStore;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.pki.attest.DocumentDigest;
import io.pqtrust.pki.proof.Challenge;
import io.pqtrust.pki.vault.VaultId;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The confidential contracts, for users who have several devices. */
@StackTest
@Tag("ledger")
class VaultDevicesIT {
    private final Stack stack;
    private final PqTrust client;
    private final InterceptingProxy between;
    private final Session colleague;
    private final byte[] content = Randomness.bytes(200);
    private Session laptop;

    VaultDevicesIT(Stack stack) throws IOException {
        this.stack = stack;
        client = stack.client();
        between = new InterceptingProxy(stack);
        colleague = stack.session(stack.enroll("colleague"));
    }

    @BeforeEach
    void enroll() {
        between.hand = InterceptingProxy.HONEST;
        laptop = stack.session(stack.enroll("laptop"));
    }

    @AfterAll
    void close() {
        between.close();
    }

    @Test
    void the_last_device_left_has_every_record_from_before_during_and_after_its_invitation() {
        VaultId ownedBefore = put(laptop);
        VaultId neverOpened = put(colleague, laptop);
        Invitation invitation = invite(laptop);
        VaultId ownedMeanwhile = put(laptop);
        VaultId readMeanwhile = put(colleague, laptop);
        Session phone = join(invitation);
        VaultId ownedAfter = put(laptop, colleague);
        VaultId readAfter = put(colleague, laptop);
        VaultId byThePhone = put(phone);
        assertThat(invitation.warnings()).isEmpty();
        assertOpens(laptop, byThePhone, readAfter, neverOpened);

        client.devices(phone).remove(laptop.wallet().identity().serial());
        stack.awaitSettled();

        VaultId[] all = {ownedBefore, neverOpened, ownedMeanwhile, readMeanwhile, ownedAfter, readAfter, byThePhone};
        assertOpens(phone, all);
        assertOpens(join(invite(phone)), all);
        assertFails("certificate-revoked", () -> client.vault(laptop).get(ownedBefore));
        assertThat(client.vault(phone).rotate(ownedAfter).readers()).hasSize(1);
        assertOpens(colleague, ownedAfter);
        assertThat(client.vault(colleague).rotate(readAfter).dropped()).isEmpty();
        assertOpens(phone, readAfter);
        assertThat(client.vault(phone).delete(ownedBefore).hasCurrent()).isFalse();
    }

    @Test
    void what_a_stolen_device_made_stays_the_owners_and_reaches_readers_with_a_rotation() {
        Session phone = join(invite(laptop));
        VaultId id = put(phone, colleague);
        client.rekey(laptop.wallet().name(), RekeyOptions.defaults());
        Session rekeyed = client.session(laptop.wallet().name());

        stack.revoke(phone.user());

        assertFails("certificate-revoked", () -> client.vault(colleague).get(id));
        client.vault(rekeyed).rotate(id);
        assertOpens(colleague, id);
    }

    @Test
    void a_rotation_gives_a_removed_device_no_copy_not_even_for_its_invitation_key() {
        Session phone = join(invite(laptop));
        Vault watched = between.client.vault(laptop);
        VaultId id = VaultId.parse(watched.put(content).getId());
        assertThat(lastCopies()).containsExactly(kemKeyHash(phone));

        client.devices(laptop).remove(phone.wallet().identity().serial());
        stack.awaitSettled();
        watched.rotate(id);

        assertThat(lastCopies()).isEmpty();
        assertOpens(laptop, id);
    }

    @Test
    void a_readers_device_that_can_no_longer_open_the_envelope_uses_its_copy() {
        Session phone = join(invite(laptop));
        VaultId id = put(colleague, laptop);
        var prekeys = phone.wallet().entries(WalletStore.Kind.ONE_TIME_PREKEY);
        prekeys.list("").keySet().forEach(prekeys::delete);
        Session later = client.session(phone.wallet().name());
        between.alter(
                "/v1/vault/readings",
                VaultReading::newBuilder,
                reading -> reading.getMaterialBuilder().setCiphertext(ByteString.copyFrom(content)));
        assertFails("altered-file", () -> between.client.vault(later).get(id));
        assertThat(later.wallet().entries(WalletStore.Kind.VAULT_KEY).list(id.toString()))
                .as("a key that decrypted nothing")
                .isEmpty();

        assertThat(client.vault(later).get(id).owner())
                .isEqualTo(colleague.wallet().identity().certificate().subject());
    }

    /** A device that was away needs this to check the signer of its copy. */
    @Test
    void the_sender_of_an_expired_envelope_is_still_shown_to_its_recipient() {
        SharedKey sent = colleague.send(
                List.of(found(laptop)),
                SendOptions.of("").withLifetime(Duration.ofSeconds(stack.isOnFabric() ? 10 : 3)));
        Rest kex = stack.loggedIn(laptop.user());
        String envelope = "/v1/exchanges/" + sent.id();
        await("the envelope to expire").until(() -> kex.get(envelope).status() == 410);

        assertThat(kex.get(envelope + "/signers/"
                                + colleague.wallet().identity().serial())
                        .json(200)
                        .required("certificates"))
                .isNotEmpty();
        assertFails("envelope-expired", () -> laptop.receive(sent.id()));
    }

    @Test
    void a_record_that_is_being_stored_while_a_device_is_invited_reaches_that_device() {
        var invitation = new AtomicReference<Invitation>();
        between.hand = (path, body, pass) -> {
            if (path.equals("/v1/vault") && invitation.get() == null) {
                invitation.set(invite(laptop));
            }
            return pass.apply(body);
        };

        VaultRecord record = between.client.vault(colleague).put(content, List.of(found(laptop)));

        assertOpens(join(invitation.get()), VaultId.parse(record.getId()));
    }

    @Test
    void a_copy_counts_only_with_the_change_that_the_owner_signed_for_its_epoch() {
        Session phone = join(invite(laptop));
        between.client.vault(laptop).put(content);
        ChangeVaultRequest another =
                between.changes().getLast().as(ChangeVaultRequest.newBuilder()).build();
        VaultId id = put(laptop);
        Vault deceived = between.client.vault(phone);

        between.alter(
                "/v1/vault/readings",
                VaultReading::newBuilder,
                reading -> reading.getMaterialBuilder().setChange(another.getChange()));
        assertFails("untrusted", () -> deceived.get(id));
        between.alter(
                "/v1/vault/readings",
                VaultReading::newBuilder,
                reading -> reading.getMaterialBuilder()
                        .getChangeBuilder()
                        .setSignature(another.getChange().getSignature()));
        assertFails("bad-signature", () -> deceived.get(id));
    }

    @Test
    void any_device_attests_and_proves_and_a_credential_is_spent_for_all_of_them() {
        Session phone = join(invite(laptop));
        VerifiedUser user = found(laptop);
        var signature = DetachedSignature.overDocument(
                content, phone.user().identityKey().sign(content));
        Proofs proofs = client.proofs();
        byte[] credential = proofs.grant(colleague, user, "balance", 5_000, Duration.ofHours(1));

        Attestation detached = client.attestations().verify(colleague, signature, user);

        assertThat(detached.getValid()).isTrue();
        assertThat(detached.getSigner().getSerial())
                .isEqualTo(phone.wallet().identity().serial().toString());
        assertThat(client.attestations().sign(phone, DocumentDigest.of(content)).getValid())
                .isTrue();
        assertThat(proofs.provePossession(phone, Challenge.random("library")).isBy(user))
                .isTrue();
        assertThat(proofs.proveAtLeast(phone, Challenge.random("library"), proofs.open(phone, credential), 100)
                        .showsAtLeast(found(colleague), "balance", 100))
                .isTrue();
        assertFails(
                "credential-spent",
                () -> proofs.proveAtLeast(laptop, Challenge.random("library"), proofs.open(laptop, credential), 200));
    }

    private Invitation invite(Session device) {
        return client.devices(device).invite();
    }

    private Session join(Invitation invitation) {
        String name = stack.name("device");
        client.enroll(name, EnrollmentOptions.ofCode(invitation.code()));
        return client.session(name);
    }

    private VaultId put(Session owner, Session... readers) {
        return VaultId.parse(client.vault(owner)
                .put(content, Stream.of(readers).map(this::found).toList())
                .getId());
    }

    private VerifiedUser found(Session device) {
        return colleague.directory().find(device.wallet().identity().serial());
    }

    private void assertOpens(Session device, VaultId... records) {
        Vault vault = client.vault(device);
        assertThat(records)
                .allSatisfy(
                        id -> assertThat(vault.get(id).content().toByteArray()).isEqualTo(content));
    }

    /** The keys for which the last epoch that went through the proxy has copies. */
    private List<ByteString> lastCopies() {
        return between.changes().stream()
                .map(change -> change.as(ChangeVaultRequest.newBuilder()).getMaterial())
                .filter(material -> !material.getOwnerKey().isEmpty())
                .toList()
                .getLast()
                .getCopiesList()
                .stream()
                .flatMap(user -> user.getCopiesList().stream())
                .map(VaultKeyCopy::getKeyHash)
                .toList();
    }

    private static ByteString kemKeyHash(Session device) {
        return ByteString.copyFrom(
                device.wallet().kem().certificate().publicKey().hash());
    }
}
