package io.pqtrust.adapter.confidential;

import io.grpc.ServiceDescriptor;
import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.adapter.ledger.Ledgers;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.confidential.v1.Channel;
import io.pqtrust.api.confidential.v1.ChannelServiceGrpc;
import io.pqtrust.kit.serving.Api;
import io.pqtrust.kit.serving.Rpc;
import io.pqtrust.kit.trust.PinnedTrustList;
import io.pqtrust.pki.trust.Consortium;
import java.util.List;
import org.springframework.stereotype.Component;

@Component
final class ChannelApi implements Api {
    private final Ledgers ledgers;
    private final PinnedTrustList pinned;

    ChannelApi(Ledgers ledgers, PinnedTrustList pinned) {
        this.ledgers = ledgers;
        this.pinned = pinned;
    }

    @Override
    public ServiceDescriptor service() {
        return ChannelServiceGrpc.getServiceDescriptor();
    }

    @Override
    public List<Rpc<?, ?>> rpcs() {
        return List.of(Rpc.of(ChannelServiceGrpc.getGetChannelMethod(), (request, call) -> channel(request.getName())));
    }

    private Channel channel(String name) {
        String channel = ledgers.named(name).channel();
        Consortium consortium = pinned.history().stream()
                .findFirst()
                .orElseThrow(() -> new ProblemException(ProblemCode.UNAVAILABLE, "this adapter has no trust list yet"));
        return Channel.newBuilder()
                .setName(channel)
                .setConsortium(consortium.id())
                .addAllAllChannels(ledgers.all().stream().map(Ledger::channel).toList())
                .build();
    }
}
