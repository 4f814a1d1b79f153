package io.pqtrust.adapter.confidential;

import io.grpc.ServiceDescriptor;
import io.pqtrust.adapter.ledger.Ledgers;
import io.pqtrust.api.confidential.v1.EraseVaultRequest;
import io.pqtrust.api.confidential.v1.VaultErasure;
import io.pqtrust.api.confidential.v1.VaultErasureServiceGrpc;
import io.pqtrust.api.confidential.v1.VaultListing;
import io.pqtrust.api.confidential.v1.VaultRecord;
import io.pqtrust.chaincode.PqVault;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.serving.Api;
import io.pqtrust.kit.serving.Rpc;
import io.pqtrust.pki.record.Purpose;
import java.util.List;
import org.springframework.stereotype.Component;

@Component
final class VaultErasureApi implements Api {
    private final Ledgers ledgers;
    private final VaultWrites writes;

    VaultErasureApi(Ledgers ledgers, VaultWrites writes) {
        this.ledgers = ledgers;
        this.writes = writes;
    }

    @Override
    public ServiceDescriptor service() {
        return VaultErasureServiceGrpc.getServiceDescriptor();
    }

    @Override
    public List<Rpc<?, ?>> rpcs() {
        return List.of(Rpc.of(VaultErasureServiceGrpc.getEraseVaultMethod(), (request, call) -> erase(request, call)));
    }

    private VaultListing erase(EraseVaultRequest request, CallContext call) {
        VaultErasure order = Purpose.VAULT_ERASURE.peek(request.getOrder(), VaultErasure.parser());
        String channel = order.getCall().getChannel();
        VaultListing found = ledgers.ask(
                channel, PqVault.NAME, PqVault.FIND_ERASABLE, request.toByteString(), VaultListing.parser(), call);
        // This route runs outside a database transaction, so it must write its audit entry explicitly.
        call.authenticatedAs("the CA's order");
        call.audit("channel", channel);
        call.audit("userId", order.getUserId());
        if (order.getDryRun()) {
            call.audit("dryRun", true);
            return found;
        }
        List<String> ids =
                found.getRecordsList().stream().map(VaultRecord::getId).toList();
        call.audit("erased", ids.size());
        if (ids.isEmpty()) {
            return found;
        }
        call.audit("records", String.join(" ", ids));
        writes.commit(channel, PqVault.ERASE, request.getOrder(), found, call);
        return found.toBuilder()
                .clearRecords()
                .addAllRecords(ids.stream()
                        .map(id -> writes.readBack(channel, id, call))
                        .toList())
                .build();
    }
}
