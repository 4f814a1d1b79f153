package io.pqtrust.kit.access;

import io.grpc.ServiceDescriptor;
import io.pqtrust.api.access.v1.ListMasterKeysResponse;
import io.pqtrust.api.access.v1.MasterKey;
import io.pqtrust.api.access.v1.MasterKeyServiceGrpc;
import io.pqtrust.api.access.v1.RetireMasterKeyRequest;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.sealing.MasterKeys;
import io.pqtrust.kit.sealing.Resealer;
import io.pqtrust.kit.serving.Api;
import io.pqtrust.kit.serving.Rpc;
import java.util.List;
import org.springframework.stereotype.Component;

@Component
final class MasterKeyApi implements Api {
    private final MasterKeys keys;
    private final Resealer resealer;

    MasterKeyApi(MasterKeys keys, Resealer resealer) {
        this.resealer = resealer;
        this.keys = keys;
    }

    @Override
    public ServiceDescriptor service() {
        return MasterKeyServiceGrpc.getServiceDescriptor();
    }

    @Override
    public List<Rpc<?, ?>> rpcs() {
        return List.of(
                Rpc.of(
                        MasterKeyServiceGrpc.getListMasterKeysMethod(),
                        (request, call) -> ListMasterKeysResponse.newBuilder()
                                .addAllKeys(keys.list().stream()
                                        .map(this::withProgress)
                                        .toList())
                                .build()),
                Rpc.of(MasterKeyServiceGrpc.getRetireMasterKeyMethod(), this::retire));
    }

    private MasterKey retire(RetireMasterKeyRequest request, CallContext call) {
        call.caller().scope().requireEverything("retire a master key");
        MasterKey retired = keys.retire(request.getId());
        resealer.begin();
        return withProgress(retired);
    }

    private MasterKey withProgress(MasterKey key) {
        return key.toBuilder()
                .setResealing(key.hasRetiredAt() && resealer.isUnfinished())
                .build();
    }
}
