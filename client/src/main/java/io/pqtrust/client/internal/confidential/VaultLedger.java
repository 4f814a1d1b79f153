package io.pqtrust.client.internal.confidential;

import io.pqtrust.api.confidential.v1.ChangeVaultRequest;
import io.pqtrust.api.confidential.v1.ListVaultRequest;
import io.pqtrust.api.confidential.v1.ReadVaultRequest;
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
import io.pqtrust.client.Session;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.vault.VaultId;
import io.pqtrust.pki.vault.VaultMaterials;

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
        Signed query = sign(VaultQuery.newBuilder().setId(id.toString()).setPrevious(previous));
        return contract.call(
                VaultServiceGrpc.getReadVaultMethod(),
                ReadVaultRequest.newBuilder().setQuery(query).build());
    }

    public VaultListing list(String cursor) {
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
