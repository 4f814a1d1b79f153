package io.pqtrust.chaincode;

import static io.pqtrust.api.confidential.v1.VaultAction.VAULT_ACTION_DELETE;
import static io.pqtrust.api.confidential.v1.VaultAction.VAULT_ACTION_PURGE;
import static io.pqtrust.api.confidential.v1.VaultAction.VAULT_ACTION_PUT;
import static io.pqtrust.api.confidential.v1.VaultAction.VAULT_ACTION_REPLACE;
import static io.pqtrust.chaincode.VaultRecordDriver.CONTENT;
import static io.pqtrust.pki.Refusals.assertRefused;
import static io.pqtrust.pki.TestConsortium.ORG1;
import static io.pqtrust.pki.TestConsortium.ORG2;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.confidential.v1.EraseVaultRequest;
import io.pqtrust.api.confidential.v1.InvitationKey;
import io.pqtrust.api.confidential.v1.InvitationKeys;
import io.pqtrust.api.confidential.v1.VaultEpoch;
import io.pqtrust.api.confidential.v1.VaultErasure;
import io.pqtrust.api.confidential.v1.VaultKeyCopies;
import io.pqtrust.api.confidential.v1.VaultKeyCopy;
import io.pqtrust.api.confidential.v1.VaultListing;
import io.pqtrust.api.confidential.v1.VaultMaterial;
import io.pqtrust.api.confidential.v1.VaultQuery;
import io.pqtrust.api.confidential.v1.VaultRecord;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.pki.TestAuthority;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.TestUser;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.record.Records;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

abstract class VaultCases {
    private final Channel channel;
    private final TestUser owner;
    private final TestUser reader;

    VaultCases(Channel channel) {
        this.channel = channel;
        owner = channel.consortium().user("Owner");
        reader = channel.consortium().user("Reader");
        channel.anchor(owner, reader);
    }

    @Test
    void a_rotation_keeps_the_old_epoch_for_the_owner_alone_until_it_is_purged() {
        var record = new VaultRecordDriver(channel, owner, reader);
        assertThat(record.open(reader, false)).isEqualTo(CONTENT);
        assertThat(record.read(reader, false).getMaterial().getOwnerKey()).isEmpty();
        assertThat(VaultRecordDriver.list(channel, reader, "").getRecordsList()).containsExactly(record.state());

        record.rotate(owner, record.token());

        assertThat(record.open(owner, false)).isEqualTo(CONTENT);
        assertThat(record.open(owner, true)).isEqualTo(CONTENT);
        assertRefused(ProblemCode.NOT_A_PARTY, "nor a reader of epoch 1", () -> record.read(reader, false));
        assertRefused(ProblemCode.NOT_A_PARTY, "its past", () -> record.read(reader, true));
        assertThat(VaultRecordDriver.list(channel, reader, "").getRecordsList()).isEmpty();
        assertRefused(ProblemCode.WRONG_EPOCH, "is unfinished", () -> record.rotate(owner, record.token()));
        assertRefused(ProblemCode.WRONG_EPOCH, "is for epoch 0", () -> record.remove(owner, VAULT_ACTION_PURGE, 0));
        assertThat(record.remove(owner, VAULT_ACTION_PURGE, 1)).isTrue();
        assertRefused(ProblemCode.WRONG_EPOCH, "only its current epoch", () -> record.read(owner, true));
    }

    @Test
    void only_the_owner_changes_a_record_and_does_so_under_any_good_certificate() {
        var record = new VaultRecordDriver(channel, owner, reader);
        TestUser renewed = owner.issuer().again(owner);
        channel.anchor(renewed);
        ByteString token = record.token();

        assertRefused(ProblemCode.NOT_A_PARTY, "only its owner", () -> record.rotate(reader, token));
        assertRefused(ProblemCode.NOT_A_PARTY, "only its owner", () -> record.remove(reader, VAULT_ACTION_DELETE, 0));
        channel.anchor(owner.issuer().revoke(owner.identity()));
        assertRefused(ProblemCode.CERTIFICATE_REVOKED, "was revoked", () -> record.rotate(owner, token));
        record.rotate(renewed, token);
        assertThat(record.open(renewed, false)).isEqualTo(CONTENT);
    }

    @Test
    void any_device_of_the_owner_changes_a_record_and_any_of_a_readers_reads_it() {
        var record = new VaultRecordDriver(channel, owner, reader);
        TestUser ownersPhone = owner.issuer().device(owner);
        TestUser readersPhone = reader.issuer().device(reader);
        channel.anchor(ownersPhone, readersPhone);
        ByteString token = record.token();
        channel.anchor(owner.issuer().revoke(owner.identity()));
        channel.anchor(reader.issuer().revoke(reader.identity()));

        record.rotate(ownersPhone, token, reader);

        assertThat(record.open(readersPhone, false)).isEqualTo(CONTENT);
        assertRefused(ProblemCode.CERTIFICATE_REVOKED, "was revoked", () -> record.read(reader, false));
        assertThat(record.remove(ownersPhone, VAULT_ACTION_DELETE, 0)).isTrue();
    }

    @Test
    void a_user_is_given_only_their_own_copies_with_the_change_that_the_owner_signed() {
        var record = new VaultRecordDriver(channel, owner, reader);
        VaultKeyCopies readers = VaultKeyCopies.newBuilder()
                .setUserId(userId(reader))
                .addCopies(VaultKeyCopy.newBuilder().setWrappedKey(CONTENT))
                .build();
        VaultMaterial bare = record.read(owner, false).getMaterial();
        VaultMaterial material = bare.toBuilder().addCopies(readers).build();
        Signed change = record.sign(
                owner,
                VAULT_ACTION_REPLACE,
                record.state().getCurrent().toBuilder().setNumber(1),
                material);
        assertRefused(
                ProblemCode.MALFORMED_RECORD,
                "signed for",
                () -> channel.request(PqVault.NAME, PqVault.CHANGE, change, bare));

        channel.request(PqVault.NAME, PqVault.CHANGE, change, material);

        assertThat(record.read(reader, false).getMaterial().getCopiesList()).containsExactly(readers);
        assertThat(record.read(reader, false).getMaterial().getChange()).isEqualTo(change);
        assertThat(record.read(owner, false).getMaterial()).isEqualTo(bare);
    }

    @Test
    void a_withdrawn_invitation_key_is_not_brought_back_by_a_replay() {
        String device = UUID.randomUUID().toString();
        Signed key = invitationKey(owner, device, CONTENT);
        Signed withdrawal = invitationKey(owner, device, ByteString.EMPTY);

        assertThat(set(withdrawal)).as("nothing to withdraw").isFalse();
        assertThat(set(key)).isTrue();
        assertThat(set(invitationKey(reader, device, ByteString.EMPTY)))
                .as("another user's")
                .isFalse();
        assertThat(invitationKeysOf(owner)).containsExactly(key);
        assertThat(set(withdrawal)).isTrue();
        assertThat(set(key)).isFalse();

        assertThat(invitationKeysOf(owner)).containsExactly(withdrawal);
        assertRefused(ProblemCode.MALFORMED_RECORD, "is a UUID", () -> set(invitationKey(owner, "phone", CONTENT)));
    }

    @Test
    void a_token_for_another_record_or_epoch_changes_nothing() {
        var record = new VaultRecordDriver(channel, owner);
        ByteString first = record.token();
        record.rotate(owner, first);
        record.remove(owner, VAULT_ACTION_PURGE, 1);
        VaultRecord before = record.state();

        for (ByteString token : List.of(first, new VaultRecordDriver(channel, owner).token())) {
            assertRefused(ProblemCode.WRONG_EPOCH, "another record or epoch", () -> record.rotate(owner, token));
        }
        assertRefused(ProblemCode.MALFORMED_RECORD, "236 bytes", () -> record.rotate(owner, first.substring(1)));
        assertThat(record.state()).isEqualTo(before);
    }

    @Test
    void after_a_garbage_token_the_last_good_epoch_stays_until_another_is_vouched_for() {
        var record = new VaultRecordDriver(channel, owner);
        record.rotate(
                owner, ByteString.copyFrom(new byte[100]).concat(record.token().substring(100)));
        assertRefused(ProblemCode.ALTERED_FILE, "altered", () -> record.open(owner, false));

        record.store(VAULT_ACTION_REPLACE, 2);

        assertThat(record.state().getPrevious().getNumber()).isZero();
        assertThat(record.open(owner, true)).isEqualTo(CONTENT);
        assertThat(record.open(owner, false)).isEqualTo(CONTENT);
    }

    @Test
    void a_deleted_record_is_gone_and_its_id_is_never_used_again() {
        var record = new VaultRecordDriver(channel, owner, reader);
        Signed deletion =
                record.sign(owner, VAULT_ACTION_DELETE, VaultEpoch.newBuilder(), VaultMaterial.getDefaultInstance());

        assertThat(channel.request(PqVault.NAME, PqVault.CHANGE, deletion, VaultMaterial.getDefaultInstance()))
                .isTrue();

        assertThat(channel.request(PqVault.NAME, PqVault.CHANGE, deletion, VaultMaterial.getDefaultInstance()))
                .isFalse();
        assertRefused(ProblemCode.UNKNOWN_VAULT_RECORD, "was deleted", () -> record.read(owner, false));
        assertRefused(ProblemCode.ALREADY_EXISTS, "has been used", () -> record.store(VAULT_ACTION_PUT, 0));
        assertThat(VaultRecordDriver.list(channel, owner, "").getRecordsList()).isEmpty();
    }

    @Test
    void whoever_relays_a_change_cannot_swap_its_ciphertext() {
        var record = new VaultRecordDriver(channel, owner);
        VaultMaterial material = record.read(owner, false).getMaterial();
        Signed change = record.sign(
                owner,
                VAULT_ACTION_REPLACE,
                record.state().getCurrent().toBuilder().setNumber(1),
                material);
        VaultMaterial swapped = material.toBuilder()
                .setCiphertext(ByteString.copyFrom(new byte[200]))
                .build();

        assertRefused(
                ProblemCode.MALFORMED_RECORD,
                "signed for",
                () -> channel.request(PqVault.NAME, PqVault.CHANGE, change, swapped));
    }

    @Test
    void a_cas_order_erases_what_a_leaver_owned_once_the_ledger_shows_the_user_as_revoked() {
        var owned = new VaultRecordDriver(channel, owner, reader);
        owned.rotate(owner, owned.token(), reader);
        var onlyRead = new VaultRecordDriver(channel, reader, owner);
        Signed order = signed(order(), owner.issuer());

        assertRefused(ProblemCode.STALE_STATUS, "neither revoked nor expired", () -> erase(ORG1, order, owned));
        channel.anchor(owner.issuer().hold(owner.identity()));
        assertRefused(ProblemCode.STALE_STATUS, "neither revoked nor expired", () -> erase(ORG1, order, owned));
        channel.anchor(owner.issuer().revoke(owner.identity()));

        assertThat(erasable(order)).containsExactly(owned.state());
        assertRefused(ProblemCode.NOT_A_PARTY, "does not cover", () -> erase(ORG1, order, onlyRead));
        assertThat(erase(ORG1, order, owned)).isTrue();
        assertThat(erase(ORG1, order, owned)).isFalse();
        assertThat(owned.state().hasCurrent() || owned.state().hasPrevious()).isFalse();
        assertThat(erasable(order)).isEmpty();
        assertThat(VaultRecordDriver.list(channel, reader, "").getRecordsList()).containsExactly(onlyRead.state());
    }

    @Test
    void only_the_leavers_own_organisation_erases_and_only_what_its_ca_signed_for() {
        var record = new VaultRecordDriver(channel, owner);
        String other = new VaultRecordDriver(channel, owner).state().getId();
        channel.anchor(owner.issuer().revoke(owner.identity()));
        Signed byUser = channel.sign(Purpose.VAULT_ERASURE, order().setCall(channel.callBy(reader)), reader);
        Signed forged = channel.sign(Purpose.VAULT_ERASURE, order(), reader);
        TestAuthority foreign = channel.consortium().newRoot("CN=Another member");
        channel.anchor(channel.consortium()
                .adopt(channel.consortium().nextList().addRoots(TestConsortium.trusted(foreign, ORG2))));
        channel.anchorAs(ORG2, List.of(foreign.record()));

        assertRefused(ProblemCode.FORBIDDEN, "is not a CA's", () -> erase(ORG1, byUser, record));
        assertRefused(ProblemCode.BAD_SIGNATURE, "does not verify", () -> erase(ORG1, forged, record));
        assertRefused(
                ProblemCode.FORBIDDEN, "submitted this", () -> erase(ORG2, signed(order(), owner.issuer()), record));
        assertRefused(ProblemCode.NOT_A_PARTY, "does not cover", () -> erase(ORG2, signed(order(), foreign), record));
        assertRefused(
                ProblemCode.FORBIDDEN,
                "dry run",
                () -> erase(ORG1, signed(order().setDryRun(true), owner.issuer()), record));
        assertRefused(
                ProblemCode.NOT_A_PARTY,
                "does not cover",
                () -> erase(ORG1, signed(order().addRecords(other), owner.issuer()), record));
        assertThat(record.state().hasCurrent()).isTrue();
    }

    private Signed invitationKey(TestUser by, String device, ByteString key) {
        return channel.sign(
                Purpose.INVITATION_KEY,
                InvitationKey.newBuilder()
                        .setCall(channel.callBy(by))
                        .setDeviceId(device)
                        .setPublicKey(key),
                by);
    }

    private boolean set(Signed key) {
        return channel.request(PqVault.NAME, PqVault.SET_INVITATION_KEY, key, VaultMaterial.getDefaultInstance());
    }

    private List<Signed> invitationKeysOf(TestUser user) {
        ByteString answer = VaultRecordDriver.query(
                channel,
                PqVault.LIST_INVITATION_KEYS,
                reader,
                VaultQuery.newBuilder().addUserIds(userId(user)));
        return Records.parse(InvitationKeys.parser(), answer, "keys").getEntriesList().stream()
                .map(InvitationKeys.Entry::getKey)
                .toList();
    }

    private static String userId(TestUser user) {
        return user.identity().certificate().userId().orElseThrow().toString();
    }

    private VaultErasure.Builder order() {
        return VaultErasure.newBuilder()
                .setCall(channel.callBy(owner).toBuilder()
                        .setSigner(owner.issuer().registration().ref().toId()))
                .setUserId(userId(owner))
                .addIdentities(owner.identity().ref().toId());
    }

    private Signed signed(VaultErasure.Builder order, TestAuthority signer) {
        order.getCallBuilder().setSigner(signer.registration().ref().toId());
        return Purpose.VAULT_ERASURE.sign(channel.consortium().id(), order.build(), signer.key());
    }

    private List<VaultRecord> erasable(Signed order) {
        ByteString request =
                EraseVaultRequest.newBuilder().setOrder(order).build().toByteString();
        return Records.parse(
                        VaultListing.parser(),
                        channel.evaluator().evaluate(PqVault.NAME, PqVault.FIND_ERASABLE, List.of(request)),
                        "list")
                .getRecordsList();
    }

    private boolean erase(String organisation, Signed order, VaultRecordDriver record) {
        ByteString page =
                VaultListing.newBuilder().addRecords(record.state()).build().toByteString();
        return channel.submitter()
                .submit(
                        organisation,
                        PqVault.NAME,
                        PqVault.ERASE,
                        List.of(order.toByteString()),
                        Map.of(Contract.INPUT, page))
                .equals(Contract.WRITTEN);
    }
}
