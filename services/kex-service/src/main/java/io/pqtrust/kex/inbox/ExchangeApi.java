package io.pqtrust.kex.inbox;

import io.grpc.ServiceDescriptor;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.kex.v1.CreateExchangeRequest;
import io.pqtrust.api.kex.v1.Exchange;
import io.pqtrust.api.kex.v1.ExchangeServiceGrpc;
import io.pqtrust.api.kex.v1.GetExchangeRequest;
import io.pqtrust.api.kex.v1.ListExchangesRequest;
import io.pqtrust.api.kex.v1.ListExchangesResponse;
import io.pqtrust.kit.auth.Caller;
import io.pqtrust.kit.outbox.Anchors;
import io.pqtrust.kit.serving.Api;
import io.pqtrust.kit.serving.Operation;
import io.pqtrust.kit.serving.Page;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Records;
import java.util.List;
import org.springframework.stereotype.Component;

@Component
final class ExchangeApi implements Api {
    private final Exchanges exchanges;
    private final Inboxes inboxes;
    private final Anchors anchors;

    ExchangeApi(Exchanges exchanges, Inboxes inboxes, Anchors anchors) {
        this.exchanges = exchanges;
        this.inboxes = inboxes;
        this.anchors = anchors;
    }

    @Override
    public ServiceDescriptor service() {
        return ExchangeServiceGrpc.getServiceDescriptor();
    }

    @Override
    public List<Operation<?, ?>> operations() {
        return List.of(
                Operation.of(ExchangeServiceGrpc.getCreateExchangeMethod(), this::create),
                Operation.of(ExchangeServiceGrpc.getGetExchangeMethod(), this::get),
                Operation.of(ExchangeServiceGrpc.getListExchangesMethod(), this::list));
    }

    private Exchange create(CreateExchangeRequest request, Caller caller) {
        if (!request.hasEnvelope()) {
            throw new ProblemException(ProblemCode.INVALID_REQUEST, "the envelope is missing");
        }
        SealedEnvelope envelope = SealedEnvelope.of(request.getEnvelope());
        exchanges.send(envelope, identity(caller));
        return describe(envelope);
    }

    private Exchange get(GetExchangeRequest request, Caller caller) {
        return describe(exchanges.fetch(EnvelopeId.parse(request.getId()), identity(caller)));
    }

    private ListExchangesResponse list(ListExchangesRequest request, Caller caller) {
        Page page = Page.of(request.getLimit(), request.getCursor());
        List<Inboxes.Delivered> fetched = inboxes.of(identity(caller), page);
        var response = ListExchangesResponse.newBuilder();
        page.items(fetched).forEach(delivered -> response.addExchanges(describe(delivered.envelope())));
        page.nextCursor(fetched, Inboxes.Delivered::position).ifPresent(response::setNextCursor);
        return response.build();
    }

    private Exchange describe(SealedEnvelope envelope) {
        return Exchange.newBuilder()
                .setId(envelope.id().toString())
                .setSender(envelope.sender().serial().toString())
                .setTime(envelope.content().getTime())
                .setContext(envelope.content().getContext())
                .setAnchor(anchors.of(Records.id(envelope.toRecord())))
                .setEnvelope(envelope.signed())
                .build();
    }

    private static CertificateRef identity(Caller user) {
        return CertificateRef.parse(user.id());
    }
}
