package io.pqtrust.kex.prekey;

import io.grpc.ServiceDescriptor;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.kex.v1.GetPrekeyRequest;
import io.pqtrust.api.kex.v1.GetPrekeyStockRequest;
import io.pqtrust.api.kex.v1.PrekeyOffer;
import io.pqtrust.api.kex.v1.PrekeyServiceGrpc;
import io.pqtrust.api.kex.v1.PrekeyStock;
import io.pqtrust.api.kex.v1.PublishPrekeysRequest;
import io.pqtrust.kex.directory.CertificateStore;
import io.pqtrust.kex.directory.Directory;
import io.pqtrust.kit.auth.Caller;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.outbox.Outbox;
import io.pqtrust.kit.serving.Api;
import io.pqtrust.kit.serving.Rpc;
import io.pqtrust.pki.chain.ExchangeRules;
import io.pqtrust.pki.envelope.PrekeyId;
import io.pqtrust.pki.envelope.SignedPrekeys;
import io.pqtrust.pki.record.CertificateQuery;
import io.pqtrust.pki.record.CertificateRef;
import java.time.Clock;
import java.util.List;
import org.springframework.stereotype.Component;

@Component
final class PrekeyApi implements Api {
    private static final int MAX_ON_OFFER = 1024;
    private static final int MAX_FALLBACKS_ASKED = 32;

    private final Directory directory;
    private final CertificateStore certificates;
    private final CurrentRules currentRules;
    private final PrekeyStore store;
    private final PrekeyStockReader stocks;
    private final Outbox outbox;
    private final Clock clock;

    PrekeyApi(
            Directory directory,
            CertificateStore certificates,
            CurrentRules currentRules,
            PrekeyStore store,
            PrekeyStockReader stocks,
            Outbox outbox,
            Clock clock) {
        this.directory = directory;
        this.certificates = certificates;
        this.currentRules = currentRules;
        this.store = store;
        this.stocks = stocks;
        this.outbox = outbox;
        this.clock = clock;
    }

    @Override
    public ServiceDescriptor service() {
        return PrekeyServiceGrpc.getServiceDescriptor();
    }

    @Override
    public List<Rpc<?, ?>> rpcs() {
        return List.of(
                Rpc.of(PrekeyServiceGrpc.getPublishPrekeysMethod(), this::publish),
                Rpc.of(PrekeyServiceGrpc.getGetPrekeyStockMethod(), this::stock),
                Rpc.of(PrekeyServiceGrpc.getGetPrekeyMethod(), this::offer));
    }

    private PrekeyStock publish(PublishPrekeysRequest request, CallContext call) {
        if (!request.hasBatch()) {
            throw new ProblemException(ProblemCode.INVALID_REQUEST, "the batch is missing");
        }
        SignedPrekeys batch = SignedPrekeys.of(request.getBatch());
        CertificateRef holder = own(batch.holder(), call.caller(), call);
        currentRules.get(call).prekeys(batch, clock.instant());
        if (!batch.isFallback()
                && !batch.content().getReplaces()
                && store.onOffer(holder).size() + batch.ids().size() > MAX_ON_OFFER) {
            throw new ProblemException(
                    ProblemCode.TOO_LARGE,
                    "a KEM certificate may have " + MAX_ON_OFFER + " prekeys on offer; publish fewer, or replace them");
        }
        store.submitted(holder, outbox.add(batch.toRecord(), call));
        return stocks.read(holder, List.of(), call);
    }

    private PrekeyStock stock(GetPrekeyStockRequest request, CallContext call) {
        if (request.getFallbackCount() > MAX_FALLBACKS_ASKED) {
            throw new ProblemException(
                    ProblemCode.INVALID_REQUEST,
                    "ask about at most " + MAX_FALLBACKS_ASKED + " fallback prekeys at once");
        }
        return stocks.read(
                request.getSerial().isEmpty()
                        ? directory
                                .currentKem(
                                        directory.validate(
                                                CertificateRef.parse(
                                                        call.caller().id()),
                                                call),
                                        call)
                                .orElseThrow(() -> new ProblemException(
                                        ProblemCode.UNKNOWN_CERTIFICATE, "you have no valid KEM certificate"))
                                .leaf()
                                .ref()
                        : own(
                                certificates.withSerial(
                                        CertificateQuery.of(request.getSerial(), request.getIssuerKeyHash())),
                                call.caller(),
                                call),
                request.getFallbackList().stream().map(PrekeyId::parse).toList(),
                call);
    }

    private PrekeyOffer offer(GetPrekeyRequest request, CallContext call) {
        CertificateRef holder =
                certificates.withSerial(CertificateQuery.of(request.getSerial(), request.getIssuerKeyHash()));
        directory.validate(holder, call).requireKem();
        return store.offer(
                        holder,
                        currentRules
                                .get(call)
                                .user(CertificateRef.parse(call.caller().id())))
                .orElse(PrekeyOffer.getDefaultInstance());
    }

    private CertificateRef own(CertificateRef kem, Caller caller, CallContext call) {
        ExchangeRules rules = currentRules.get(call);
        if (!rules.user(kem).equals(rules.user(CertificateRef.parse(caller.id())))) {
            throw new ProblemException(
                    ProblemCode.NOT_A_PARTY,
                    "certificate " + kem.serial() + " is another user's, and so are its prekeys");
        }
        return kem;
    }
}
