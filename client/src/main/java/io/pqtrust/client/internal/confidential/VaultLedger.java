package io.pqtrust.client.internal.confidential;

import com.google.protobuf.ByteString;
import io.pqtrust.api.confidential.v1.ChangeVaultRequest;
import io.pqtrust.api.confidential.v1.InvitationKey;
import io.pqtrust.api.confidential.v1.InvitationKeys;
import io.pqtrust.api.confidential.v1.ListInvitationKeysRequest;
import io.pqtrust.api.confidential.v1.ListVaultRequest;
import io.pqtrust.api.confidential.v1.ReadVaultRequest;
import io.pqtrust.api.confidential.v1.SetInvitationKeyRequest;
import io.pqtrust.api.confidential.v1.VaultAction;
import io.pqtrust.api.confidential.v1.VaultChange;
import io.pqtrust.api.confidential.v1.VaultEpoch;
import io.pqtrust.api.confidential.v1.VaultListing;
import io.pqtrust.api.confidential.v1.VaultMaterial;
import io.pqtrust.api.confidential.v1.VaultQuery;
import io.pqtrust.api.confidential.v1.VaultReading;
import io.pqtrust.api.confidential.v1.VaultRecord;
import io.pqtrust.api.confidential.v1.VaultServiceGrpc;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.Session;
import io.pqtrust.client.internal.Pages;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.vault.SignedInvitationKey;
import io.pqtrust.pki.vault.VaultId;
import io.pqtrust.pki.vault.VaultMaterials;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** One user's signed requests to PqVault. */
public record VaultLedger(ContractConnection contract, Session user) {
    public VaultRecord change(VaultId id, VaultAction action, VaultEpoch epoch, VaultMaterial material) {
        VaultChange change = VaultChange.newBuilder()
                .setCall(contract.callBy(user))
                .setId(id.toString())
                .setAction(action)
                .setEpoch(epoch)
                .setMaterialHash(VaultMaterials.hash(material))
                .build();
        return contract.call(
                VaultServiceGrpc.getChangeVaultMethod(),
                ChangeVaultRequest.newBuilder()
                        .setChange(contract.sign(Purpose.VAULT_CHANGE, change, user))
                        .setMaterial(material)
                        .build());
    }

    public VaultRecord remove(VaultId id, VaultAction action, long epoch) {
        return change(id, action, VaultEpoch.newBuilder().setNumber(epoch).build(), VaultMaterial.getDefaultInstance());
    }

    public VaultReading read(VaultId id, boolean previous) {
        return read(VaultQuery.newBuilder().setId(id.toString()).setPrevious(previous));
    }

    public VaultReading readKeys(VaultId id, boolean previous) {
        return read(VaultQuery.newBuilder()
                .setId(id.toString())
                .setPrevious(previous)
                .setWithoutCiphertext(true));
    }

    public Iterable<VaultRecord> list() {
        return Pages.of(this::page, VaultListing::getRecordsList, VaultListing::getNextCursor);
    }

    /** Without a key, it withdraws the device's. */
    public void setInvitationKey(UUID device, Optional<PublicKey> key) {
        InvitationKey.Builder content =
                InvitationKey.newBuilder().setCall(contract.callBy(user)).setDeviceId(device.toString());
        key.ifPresent(present -> content.setPublicKey(ByteString.copyFrom(present.encoded())));
        contract.call(
                VaultServiceGrpc.getSetInvitationKeyMethod(),
                SetInvitationKeyRequest.newBuilder()
                        .setKey(contract.sign(Purpose.INVITATION_KEY, content.build(), user))
                        .build());
    }

    public List<SignedInvitationKey> invitationKeys(List<UUID> users) {
        Signed query = sign(VaultQuery.newBuilder()
                .addAllUserIds(users.stream().map(UUID::toString).toList()));
        InvitationKeys found = contract.call(
                VaultServiceGrpc.getListInvitationKeysMethod(),
                ListInvitationKeysRequest.newBuilder().setQuery(query).build());
        return RefusedException.checking(() -> found.getEntriesList().stream()
                .map(entry -> SignedInvitationKey.of(entry.getKey()))
                .toList());
    }

    private VaultReading read(VaultQuery.Builder query) {
        return contract.call(
                VaultServiceGrpc.getReadVaultMethod(),
                ReadVaultRequest.newBuilder().setQuery(sign(query)).build());
    }

    private VaultListing page(String cursor) {
        Signed query = sign(VaultQuery.newBuilder().setCursor(cursor));
        return contract.call(
                VaultServiceGrpc.getListVaultMethod(),
                ListVaultRequest.newBuilder().setQuery(query).build());
    }

    private Signed sign(VaultQuery.Builder query) {
        return contract.sign(
                Purpose.VAULT_QUERY, query.setCall(contract.callBy(user)).build(), user);
    }
}
