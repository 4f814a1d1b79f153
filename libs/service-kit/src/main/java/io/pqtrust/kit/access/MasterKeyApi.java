package io.pqtrust.kit.access;

import io.grpc.ServiceDescriptor;
import io.pqtrust.api.access.v1.ListMasterKeysResponse;
import io.pqtrust.api.access.v1.MasterKey;
import io.pqtrust.api.access.v1.MasterKeyServiceGrpc;
import io.pqtrust.api.access.v1.RetireMasterKeyRequest;
import io.pqtrust.kit.auth.Caller;
import io.pqtrust.kit.sealing.MasterKeys;
import io.pqtrust.kit.serving.Api;
import io.pqtrust.kit.serving.Operation;
import java.util.List;
import org.springframework.stereotype.Component;

@Component
final class MasterKeyApi implements Api {
    private final MasterKeys keys;

    MasterKeyApi(MasterKeys keys) {
        this.keys = keys;
    }

    @Override
    public ServiceDescriptor service() {
        return MasterKeyServiceGrpc.getServiceDescriptor();
    }

    @Override
    public List<Operation<?, ?>> operations() {
        return List.of(
                Operation.of(
                        MasterKeyServiceGrpc.getListMasterKeysMethod(),
                        (request, caller) -> ListMasterKeysResponse.newBuilder()
                                .addAllKeys(keys.list())
                                .build()),
                Operation.of(MasterKeyServiceGrpc.getRetireMasterKeyMethod(), this::retire));
    }

    private MasterKey retire(RetireMasterKeyRequest request, Caller caller) {
        caller.scope().requireEverything("retire a master key");
        return keys.retire(request.getId());
    }
}
