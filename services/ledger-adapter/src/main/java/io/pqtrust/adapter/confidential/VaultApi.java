package io.pqtrust.adapter.confidential;

import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import io.grpc.ServiceDescriptor;
import io.pqtrust.adapter.ledger.Ledgers;
import io.pqtrust.api.confidential.v1.ChangeVaultRequest;
import io.pqtrust.api.confidential.v1.VaultChange;
import io.pqtrust.api.confidential.v1.VaultListing;
import io.pqtrust.api.confidential.v1.VaultQuery;
import io.pqtrust.api.confidential.v1.VaultReading;
import io.pqtrust.api.confidential.v1.VaultRecord;
import io.pqtrust.api.confidential.v1.VaultServiceGrpc;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.chaincode.PqVault;
import io.pqtrust.kit.queue.AnonymousWork;
import io.pqtrust.kit.serving.Api;
import io.pqtrust.kit.serving.Rpc;
import io.pqtrust.pki.record.Purpose;
import java.util.List;
import org.springframework.stereotype.Component;

@Component
final class VaultApi implements Api {
    private final Ledgers ledgers;
    private final VaultWrites writes;

    VaultApi(Ledgers ledgers, VaultWrites writes) {
        this.ledgers = ledgers;
        this.writes = writes;
    }

    @Override
    public ServiceDescriptor service() {
        return VaultServiceGrpc.getServiceDescriptor();
    }

    @Override
    public List<Rpc<?, ?>> rpcs() {
        return List.of(
                Rpc.of(VaultServiceGrpc.getChangeVaultMethod(), (request, caller) -> change(request)),
                Rpc.of(
                        VaultServiceGrpc.getReadVaultMethod(),
                        (request, caller) -> query(PqVault.READ, request.getQuery(), VaultReading.parser())),
                Rpc.of(
                        VaultServiceGrpc.getListVaultMethod(),
                        (request, caller) -> query(PqVault.LIST, request.getQuery(), VaultListing.parser())));
    }

    private VaultRecord change(ChangeVaultRequest request) {
        VaultChange change = Purpose.VAULT_CHANGE.peek(request.getChange(), VaultChange.parser());
        String channel = change.getCall().getChannel();
        writes.commit(channel, PqVault.CHANGE, request.getChange(), request.getMaterial());
        return writes.readBack(channel, change.getId());
    }

    private <T extends Message> T query(String function, Signed query, Parser<T> parser) {
        String channel =
                Purpose.VAULT_QUERY.peek(query, VaultQuery.parser()).getCall().getChannel();
        T answer = ledgers.ask(channel, PqVault.NAME, function, query.toByteString(), parser);
        // The contract answers only a query whose signature it has verified.
        AnonymousWork.proven();
        return answer;
    }
}
