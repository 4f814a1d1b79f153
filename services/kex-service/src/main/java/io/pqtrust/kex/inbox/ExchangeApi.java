package io.pqtrust.kex.inbox;

import com.google.protobuf.ByteString;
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
import io.pqtrust.api.kex.v1.ListSentExchangesRequest;
import io.pqtrust.api.kex.v1.ListSentExchangesResponse;
import io.pqtrust.api.kex.v1.ReceiveExchangeRequest;
import io.pqtrust.api.kex.v1.WatchExchangesRequest;
import io.pqtrust.api.record.v1.Evidence;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.v1.AnchorState;
import io.pqtrust.kex.directory.Directory;
import io.pqtrust.kex.directory.Known;
import io.pqtrust.kex.prekey.PrekeyOffers;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.database.Wakeups;
import io.pqtrust.kit.outbox.Anchors;
import io.pqtrust.kit.serving.Api;
import io.pqtrust.kit.serving.Page;
import io.pqtrust.kit.serving.Rpc;
import io.pqtrust.pki.chain.Person;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.envelope.KeyConfirmation;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.x509.Serial;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;

@Component
final class ExchangeApi implements Api {
    private final Directory directory;
    private final EnvelopeSubmitter submitter;
    private final PrekeyOffers offers;
    private final Exchanges exchanges;
    private final Inboxes inboxes;
    private final SentEnvelopes sent;
    private final Anchors anchors;

    ExchangeApi(
            Directory directory,
            EnvelopeSubmitter submitter,
            PrekeyOffers offers,
            Exchanges exchanges,
            Inboxes inboxes,
            SentEnvelopes sent,
            Anchors anchors) {
        this.directory = directory;
        this.submitter = submitter;
        this.offers = offers;
        this.exchanges = exchanges;
        this.inboxes = inboxes;
        this.sent = sent;
        this.anchors = anchors;
    }

    @Override
    public ServiceDescriptor service() {
        return ExchangeServiceGrpc.getServiceDescriptor();
    }

    @Override
    public List<Rpc<?, ?>> rpcs() {
        return List.of(
                Rpc.inserting(ExchangeServiceGrpc.getCreateExchangeMethod(), this::create)
                        .repeatable()
                        .then(this::created),
                // Before the route with an id, which would take their paths.
                Rpc.of(ExchangeServiceGrpc.getListSentExchangesMethod(), this::listSent),
                Rpc.of(ExchangeServiceGrpc.getWatchExchangesMethod(), this::watch),
                Rpc.of(ExchangeServiceGrpc.getGetExchangeMethod(), this::get),
                Rpc.of(ExchangeServiceGrpc.getReceiveExchangeMethod(), this::receive),
                Rpc.inserting(ExchangeServiceGrpc.getConfirmExchangeMethod(), this::confirm)
                        .repeatable(),
                Rpc.of(ExchangeServiceGrpc.getGetExchangeSignerMethod(), this::signer),
                Rpc.of(ExchangeServiceGrpc.getListExchangesMethod(), this::list));
    }

    private Exchange create(CreateExchangeRequest request, CallContext call) {
        Known known = Known.of(request.getKnownList());
        SealedEnvelope envelope = SealedEnvelope.of(request.getEnvelope());
        EnvelopeSubmitter.Submitted submitted = submitter.submit(envelope, request.getRequireCurrent(), call);
        Exchange.Builder exchange = submitted.summary().toBuilder();
        if (request.getNextPrekeys()) {
            exchange.addAllNextPrekeys(
                    offers.next(envelope, submitted.stocks(), request.getHeldPrekeysList(), known, call));
        }
        return exchange.build();
    }

    private Exchange created(CreateExchangeRequest request, Exchange summary, CallContext call) {
        ByteString recordId = Records.id(
                LedgerRecord.newBuilder().setEnvelope(request.getEnvelope()).build());
        Exchange.Builder exchange =
                summary.toBuilder().setAnchor(anchors.awaitCommitted(recordId, request.getWaitMillis(), call));
        if (!request.getBrief()) {
            exchange.setEnvelope(Records.bare(request.getEnvelope()));
            if (exchange.getAnchor().getState() == AnchorState.ANCHOR_STATE_ANCHORED) {
                exchange.addAllRecipients(exchanges
                        .fetch(EnvelopeId.parse(summary.getId()), Duration.ZERO, call)
                        .getRecipientsList());
            }
        }
        return exchange.build();
    }

    private Exchange get(GetExchangeRequest request, CallContext call) {
        return exchanges.fetch(EnvelopeId.parse(request.getId()), Wakeups.limit(request.getWaitMillis()), call);
    }

    private Delivery receive(ReceiveExchangeRequest request, CallContext call) {
        Known known = Known.of(request.getKnownList());
        Duration wait = Wakeups.limit(request.getWaitMillis());
        boolean byId = !request.getId().isEmpty();
        if (byId && !request.getCursor().isEmpty()) {
            throw new ProblemException(ProblemCode.INVALID_REQUEST, "give id or cursor, not both");
        }
        Optional<InboxStore.Delivered> delivered = byId
                ? Optional.of(inboxes.await(EnvelopeId.parse(request.getId()), wait, call))
                : inboxes.next(request.getCursor(), true, wait, call);
        if (delivered.isEmpty()) {
            labelByCaller(call);
            return Delivery.getDefaultInstance();
        }
        return exchanges.deliver(inboxes.open(delivered.get(), call), byId, known, call);
    }

    private ListExchangesResponse list(ListExchangesRequest request, CallContext call) {
        labelByCaller(call);
        return inboxes.list(Page.of(request.getLimit(), request.getCursor()), request.getWaiting(), call);
    }

    private ListSentExchangesResponse listSent(ListSentExchangesRequest request, CallContext call) {
        labelByCaller(call);
        return sent.list(Person.of(directory.caller(call)), Page.of(request.getLimit(), request.getCursor()), call);
    }

    private ExchangeEvent watch(WatchExchangesRequest request, CallContext call) {
        labelByCaller(call);
        Duration wait = call.continuesStream() ? Wakeups.LONGEST_WAIT : Duration.ZERO;
        return inboxes.next(request.getCursor(), request.getWaiting(), wait, call)
                .map(inboxes::describe)
                .map(exchange -> ExchangeEvent.newBuilder()
                        .setCursor(exchange.getCursor())
                        .setExchange(exchange)
                        .build())
                .orElse(ExchangeEvent.getDefaultInstance());
    }

    private ConfirmExchangeResponse confirm(ConfirmExchangeRequest request, CallContext call) {
        KeyConfirmation confirmation = KeyConfirmation.of(request.getConfirmation());
        if (!confirmation.envelope().equals(EnvelopeId.parse(request.getId()))) {
            throw new ProblemException(
                    ProblemCode.INVALID_REQUEST,
                    "the confirmation is for another envelope, " + confirmation.envelope());
        }
        return ConfirmExchangeResponse.newBuilder()
                .setAnchor(inboxes.confirm(confirmation, call))
                .build();
    }

    private Evidence signer(GetExchangeSignerRequest request, CallContext call) {
        return exchanges.signer(EnvelopeId.parse(request.getId()), Serial.parse(request.getSerial()), call);
    }

    private void labelByCaller(CallContext call) {
        call.algorithm(directory.caller(call).certificate().publicKey().algorithm());
    }
}
