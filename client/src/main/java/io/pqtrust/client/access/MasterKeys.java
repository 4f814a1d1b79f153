package io.pqtrust.client.access;

import io.pqtrust.api.Arguments;
import io.pqtrust.api.access.v1.ListMasterKeysRequest;
import io.pqtrust.api.access.v1.MasterKey;
import io.pqtrust.api.access.v1.MasterKeyServiceGrpc;
import io.pqtrust.api.access.v1.RetireMasterKeyRequest;
import io.pqtrust.client.internal.transport.Connection;
import java.util.List;

/** The master keys that open one service's database. */
public final class MasterKeys {
    private final Connection service;

    /** Only the SDK calls this. */
    public MasterKeys(Connection service) {
        this.service = service;
    }

    /** Oldest first. A rotation can be finished once the old key is unused. */
    public List<MasterKey> list() {
        return service.callAsOperator(
                        MasterKeyServiceGrpc.getListMasterKeysMethod(), ListMasterKeysRequest.getDefaultInstance())
                .getKeysList();
    }

    /** Ends a key for good. It is refused while a replica runs with that key. */
    public MasterKey retire(String id) {
        Arguments.required(id, "id");
        return service.callAsOperator(
                MasterKeyServiceGrpc.getRetireMasterKeyMethod(),
                RetireMasterKeyRequest.newBuilder().setId(id).build());
    }
}
