package io.pqtrust.adapter.confidential;

import com.google.protobuf.Empty;
import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import io.grpc.ServiceDescriptor;
import io.pqtrust.adapter.ledger.Ledgers;
import io.pqtrust.api.confidential.v1.ChangeVaultRequest;
import io.pqtrust.api.confidential.v1.InvitationKey;
import io.pqtrust.api.confidential.v1.InvitationKeys;
import io.pqtrust.api.confidential.v1.SetInvitationKeyRequest;
import io.pqtrust.api.confidential.v1.SetInvitationKeyResponse;
import io.pqtrust.api.confidential.v1.VaultChange;
import io.pqtrust.api.confidential.v1.VaultListing;
import io.pqtrust.api.confidential.v1.VaultQuery;
import io.pqtrust.api.confidential.v1.VaultReading;
import io.pqtrust.api.confidential.v1.VaultRecord;
import io.pqtrust.api.confidential.v1.VaultServiceGrpc;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.chaincode.PqVault;
import io.pqtrust.kit.call.CallContext;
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
                Rpc.of(VaultServiceGrpc.getChangeVaultMethod(), (request, call) -> change(request, call)),
                Rpc.of(
                        VaultServiceGrpc.getReadVaultMethod(),
                        (request, call) -> query(PqVault.READ, request.getQuery(), VaultReading.parser(), call)),
                Rpc.of(
                        VaultServiceGrpc.getListVaultMethod(),
                        (request, call) -> query(PqVault.LIST, request.getQuery(), VaultListing.parser(), call)),
                Rpc.of(VaultServiceGrpc.getSetInvitationKeyMethod(), this::setInvitationKey),
                Rpc.of(
                        VaultServiceGrpc.getListInvitationKeysMethod(),
                        (request, call) -> query(
                                PqVault.LIST_INVITATION_KEYS, request.getQuery(), InvitationKeys.parser(), call)));
    }

    private SetInvitationKeyResponse setInvitationKey(SetInvitationKeyRequest request, CallContext call) {
        InvitationKey key = Purpose.INVITATION_KEY.peek(request.getKey(), InvitationKey.parser());
        writes.commit(
                key.getCall().getChannel(),
                PqVault.SET_INVITATION_KEY,
                request.getKey(),
                Empty.getDefaultInstance(),
                call);
        return SetInvitationKeyResponse.getDefaultInstance();
    }

    private VaultRecord change(ChangeVaultRequest request, CallContext call) {
        VaultChange change = Purpose.VAULT_CHANGE.peek(request.getChange(), VaultChange.parser());
        String channel = change.getCall().getChannel();
        writes.commit(channel, PqVault.CHANGE, request.getChange(), request.getMaterial(), call);
        return writes.readBack(channel, change.getId(), call);
    }

    private <T extends Message> T query(String function, Signed query, Parser<T> parser, CallContext call) {
        String channel =
                Purpose.VAULT_QUERY.peek(query, VaultQuery.parser()).getCall().getChannel();
        T answer = ledgers.ask(channel, PqVault.NAME, function, query.toByteString(), parser, call);
        // The contract answers only a query whose signature it has verified.
        call.authenticated();
        return answer;
    }
}
