package io.pqtrust.kex.inbox;

import io.grpc.ServiceDescriptor;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.kex.v1.ConfirmExchangeRequest;
import io.pqtrust.api.kex.v1.ConfirmExchangeResponse;
import io.pqtrust.api.kex.v1.CreateExchangeRequest;
import io.pqtrust.api.kex.v1.Delivery;
import io.pqtrust.api.kex.v1.Exchange;
import io.pqtrust.api.kex.v1.ExchangeEvent;
import io.pqtrust.api.kex.v1.ExchangeServiceGrpc;
import io.pqtrust.api.kex.v1.GetExchangeRequest;
import io.pqtrust.api.kex.v1.GetExchangeSignerRequest;
import io.pqtrust.api.kex.v1.ListExchangesRequest;
import io.pqtrust.api.kex.v1.ListExchangesResponse;
import io.pqtrust.api.kex.v1.ReceiveExchangeRequest;
import io.pqtrust.api.kex.v1.WatchExchangesRequest;
import io.pqtrust.api.record.v1.Evidence;
import io.pqtrust.kit.auth.Caller;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.outbox.Anchors;
import io.pqtrust.kit.serving.Api;
import io.pqtrust.kit.serving.Page;
import io.pqtrust.kit.serving.Rpc;
import io.pqtrust.pki.chain.Person;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.envelope.KeyConfirmation;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.x509.Serial;
import java.util.List;
import org.springframework.stereotype.Component;

@Component
final class ExchangeApi implements Api {
    private final EnvelopeSubmitter submitter;
    private final Exchanges exchanges;
    private final InboxStore inboxes;
    private final InboxNotifier notifier;
    private final Anchors anchors;

    ExchangeApi(
            EnvelopeSubmitter submitter,
            Exchanges exchanges,
            InboxStore inboxes,
            InboxNotifier notifier,
            Anchors anchors) {
        this.submitter = submitter;
        this.exchanges = exchanges;
        this.inboxes = inboxes;
        this.notifier = notifier;
        this.anchors = anchors;
    }

    @Override
    public ServiceDescriptor service() {
        return ExchangeServiceGrpc.getServiceDescriptor();
    }

    @Override
    public List<Rpc<?, ?>> rpcs() {
        return List.of(
                Rpc.of(ExchangeServiceGrpc.getCreateExchangeMethod(), this::create),
                // Before the route with an id, which would take its path.
                Rpc.of(ExchangeServiceGrpc.getWatchExchangesMethod(), this::watch),
                Rpc.of(ExchangeServiceGrpc.getGetExchangeMethod(), this::get),
                Rpc.of(ExchangeServiceGrpc.getReceiveExchangeMethod(), this::receive),
                Rpc.of(ExchangeServiceGrpc.getConfirmExchangeMethod(), this::confirm),
                Rpc.of(ExchangeServiceGrpc.getGetExchangeSignerMethod(), this::signer),
                Rpc.of(ExchangeServiceGrpc.getListExchangesMethod(), this::list));
    }

    private Exchange create(CreateExchangeRequest request, CallContext call) {
        if (!request.hasEnvelope()) {
            throw new ProblemException(ProblemCode.INVALID_REQUEST, "the envelope is missing");
        }
        SealedEnvelope envelope = SealedEnvelope.of(request.getEnvelope());
        submitter.submit(envelope, identity(call.caller()), call);
        return exchanges.fetch(envelope.id(), identity(call.caller()), call);
    }

    private Exchange get(GetExchangeRequest request, CallContext call) {
        return exchanges.fetch(EnvelopeId.parse(request.getId()), identity(call.caller()), call);
    }

    private Delivery receive(ReceiveExchangeRequest request, CallContext call) {
        EnvelopeId id = EnvelopeId.parse(request.getId());
        Exchange exchange = exchanges.fetch(id, identity(call.caller()), call);
        return Delivery.newBuilder()
                .setExchange(exchange)
                .setEvidence(exchanges.signer(id, Serial.parse(exchange.getSender()), identity(call.caller()), call))
                .build();
    }

    private ListExchangesResponse list(ListExchangesRequest request, CallContext call) {
        Page page = Page.of(request.getLimit(), request.getCursor());
        List<InboxStore.Delivered> fetched =
                inboxes.of(exchanges.user(identity(call.caller()), call), page, request.getWaiting());
        var response = ListExchangesResponse.newBuilder();
        page.items(fetched).forEach(delivered -> response.addExchanges(describe(delivered)));
        page.nextCursor(fetched, InboxStore.Delivered::position).ifPresent(response::setNextCursor);
        return response.build();
    }

    private ExchangeEvent watch(WatchExchangesRequest request, CallContext call) {
        Person user = exchanges.user(identity(call.caller()), call);
        Page next = Page.of(1, request.getCursor());
        return notifier.lookOrWait(
                        user,
                        () -> inboxes.of(user, next, request.getWaiting()).stream()
                                .findFirst(),
                        call)
                .map(this::describe)
                .map(exchange -> ExchangeEvent.newBuilder()
                        .setCursor(exchange.getCursor())
                        .setExchange(exchange)
                        .build())
                .orElse(ExchangeEvent.getDefaultInstance());
    }

    private ConfirmExchangeResponse confirm(ConfirmExchangeRequest request, CallContext call) {
        if (!request.hasConfirmation()) {
            throw new ProblemException(ProblemCode.INVALID_REQUEST, "the confirmation is missing");
        }
        KeyConfirmation confirmation = KeyConfirmation.of(request.getConfirmation());
        if (!confirmation.envelope().equals(EnvelopeId.parse(request.getId()))) {
            throw new ProblemException(
                    ProblemCode.INVALID_REQUEST,
                    "the confirmation is for another envelope, " + confirmation.envelope());
        }
        return ConfirmExchangeResponse.newBuilder()
                .setAnchor(exchanges.confirm(confirmation, identity(call.caller()), call))
                .build();
    }

    private Evidence signer(GetExchangeSignerRequest request, CallContext call) {
        return exchanges.signer(
                EnvelopeId.parse(request.getId()), Serial.parse(request.getSerial()), identity(call.caller()), call);
    }

    private Exchange describe(InboxStore.Delivered delivered) {
        return delivered.summary().toBuilder()
                .setAnchor(anchors.of(delivered.recordId()))
                .setAcknowledged(delivered.acknowledged())
                .setCursor(Page.cursor(delivered.position()))
                .build();
    }

    private static CertificateRef identity(Caller user) {
        return CertificateRef.parse(user.id());
    }
}
