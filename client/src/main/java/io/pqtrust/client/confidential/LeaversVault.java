package io.pqtrust.client.confidential;

import io.pqtrust.api.Arguments;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ca.v1.CreateErasureOrderRequest;
import io.pqtrust.api.ca.v1.ErasureOrderServiceGrpc;
import io.pqtrust.api.confidential.v1.EraseVaultRequest;
import io.pqtrust.api.confidential.v1.VaultErasureServiceGrpc;
import io.pqtrust.api.confidential.v1.VaultListing;
import io.pqtrust.api.confidential.v1.VaultRecord;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.ca.Certificates;
import io.pqtrust.client.internal.AnchorWaiter;
import io.pqtrust.client.internal.Settings;
import io.pqtrust.client.internal.confidential.ContractConnection;
import io.pqtrust.client.internal.transport.Connection;
import io.pqtrust.pki.vault.VaultId;
import io.pqtrust.pki.x509.Serial;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The vault records that a user who has left owns on one channel. They can be found and erased, but not read. Every
 * identity of the user must be revoked or expired, and it takes an admin's token for ca-service and for ledger-adapter.
 */
public final class LeaversVault {
    private final Connection ca;
    private final Connection adapter;
    private final Settings settings;
    private final Serial leaver;
    private final String channel;

    /** Only the SDK calls this. */
    public LeaversVault(Connection ca, Connection adapter, Settings settings, Serial leaver, String channel) {
        this.ca = ca;
        this.adapter = adapter;
        this.settings = settings;
        this.leaver = leaver;
        this.channel = channel;
    }

    /** Returns a copy that uses this channel. The default is ledger-adapter's first. */
    public LeaversVault onChannel(String name) {
        Arguments.required(name, "name");
        return new LeaversVault(ca, adapter, settings, leaver, name);
    }

    /** The records that {@link #erase()} would erase, with their readers. */
    public List<VaultRecord> list() {
        return carryOut(CreateErasureOrderRequest.newBuilder().setDryRun(true));
    }

    /** Purges all of them for good, for their readers too, and returns them. After a failure it can be repeated. */
    public List<VaultRecord> erase() {
        return carryOut(CreateErasureOrderRequest.newBuilder());
    }

    /** Purges only these records. One that is not on this channel, or is gone already, is left out of the result. */
    public List<VaultRecord> erase(List<VaultId> records) {
        Arguments.required(records, "records");
        return records.isEmpty()
                ? List.of()
                : carryOut(CreateErasureOrderRequest.newBuilder()
                        .addAllRecords(records.stream().map(VaultId::toString).toList()));
    }

    private List<VaultRecord> carryOut(CreateErasureOrderRequest.Builder terms) {
        CreateErasureOrderRequest request = terms.setSerial(leaver.toString())
                .setChannel(new ContractConnection(adapter, settings, channel)
                        .channel()
                        .getName())
                .build();
        List<VaultRecord> records = new ArrayList<>();
        String cursor = "";
        do {
            // An order lasts 5 minutes, so each page has its own.
            VaultListing page = page(
                    ca.callAsOperator(ErasureOrderServiceGrpc.getCreateErasureOrderMethod(), request)
                            .getOrder(),
                    cursor);
            records.addAll(page.getRecordsList());
            cursor = page.getNextCursor();
        } while (!cursor.isEmpty());
        return List.copyOf(records);
    }

    /** The CA knows of a revocation before the contract does, and says when it is anchored. */
    private VaultListing page(Signed order, String cursor) {
        EraseVaultRequest request =
                EraseVaultRequest.newBuilder().setOrder(order).setCursor(cursor).build();
        return new AnchorWaiter(settings.timeouts())
                .until(leaver, "the revocation of " + leaver + " was not anchored", wait -> {
                    try {
                        return Optional.of(
                                adapter.callAsOperator(VaultErasureServiceGrpc.getEraseVaultMethod(), request));
                    } catch (RefusedException e) {
                        if (e.is(ProblemCode.STALE_STATUS)) {
                            Certificates.status(ca, leaver, wait);
                            return Optional.empty();
                        }
                        throw e;
                    }
                });
    }
}
