package io.pqtrust.ca.inventory;

import io.grpc.ServiceDescriptor;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.ca.v1.*;
import io.pqtrust.api.ca.v1.InventoryServiceGrpc;
import io.pqtrust.api.ca.v1.ListInventoryRequest;
import io.pqtrust.api.ca.v1.ListInventoryResponse;
import io.pqtrust.ca.issuer.ConsortiumId;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.messaging.Channels;
import io.pqtrust.kit.serving.Api;
import io.pqtrust.kit.serving.Page;
import io.pqtrust.kit.serving.Rpc;
import java.util.List;
import org.springframework.stereotype.Component;

@Component
final class InventoryApi implements Api {
    private final Inventory inventory;
    private final Channels channels;
    private final ConsortiumId consortium;

    InventoryApi(Inventory inventory, Channels channels, ConsortiumId consortium) {
        this.inventory = inventory;
        this.channels = channels;
        this.consortium = consortium;
    }

    @Override
    public ServiceDescriptor service() {
        return InventoryServiceGrpc.getServiceDescriptor();
    }

    @Override
    public List<Rpc<?, ?>> rpcs() {
        return List.of(Rpc.of(InventoryServiceGrpc.getListInventoryMethod(), this::list));
    }

    private ListInventoryResponse list(ListInventoryRequest request, CallContext call) {
        call.caller().scope().requireEverything("read the inventory");
        String channel = request.getChannel().isEmpty() ? channels.first() : request.getChannel();
        if (!channels.all().contains(channel)) {
            throw new ProblemException(
                    ProblemCode.INVALID_REQUEST, "this CA anchors to " + channels.all() + ", not to " + channel);
        }
        return inventory
                .page(request.getKind(), channel, Page.of(request.getLimit(), request.getCursor()))
                .setConsortium(consortium.value())
                .build();
    }
}
