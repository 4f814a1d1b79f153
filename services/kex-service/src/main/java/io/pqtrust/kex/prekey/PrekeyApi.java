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
import io.pqtrust.kex.directory.Directory;
import io.pqtrust.kex.directory.DirectoryCertificates;
import io.pqtrust.kit.auth.Caller;
import io.pqtrust.kit.outbox.Anchors;
import io.pqtrust.kit.outbox.Outbox;
import io.pqtrust.kit.serving.Api;
import io.pqtrust.kit.serving.Operation;
import io.pqtrust.pki.chain.ExchangeRules;
import io.pqtrust.pki.envelope.SignedPrekeys;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.x509.Serial;
import java.time.Clock;
import java.util.List;
import org.springframework.stereotype.Component;

@Component
final class PrekeyApi implements Api {
    private static final int MAX_ON_OFFER = 1024;

    private final Directory directory;
    private final DirectoryCertificates certificates;
    private final PrekeyStore store;
    private final Outbox outbox;
    private final Anchors anchors;
    private final Clock clock;

    PrekeyApi(
            Directory directory,
            DirectoryCertificates certificates,
            PrekeyStore store,
            Outbox outbox,
            Anchors anchors,
            Clock clock) {
        this.directory = directory;
        this.certificates = certificates;
        this.store = store;
        this.outbox = outbox;
        this.anchors = anchors;
        this.clock = clock;
    }

    @Override
    public ServiceDescriptor service() {
        return PrekeyServiceGrpc.getServiceDescriptor();
    }

    @Override
    public List<Operation<?, ?>> operations() {
        return List.of(
                Operation.of(PrekeyServiceGrpc.getPublishPrekeysMethod(), this::publish),
                Operation.of(PrekeyServiceGrpc.getGetPrekeyStockMethod(), this::stock),
                Operation.of(PrekeyServiceGrpc.getGetPrekeyMethod(), this::offer));
    }

    private PrekeyStock publish(PublishPrekeysRequest request, Caller caller) {
        if (!request.hasBatch()) {
            throw new ProblemException(ProblemCode.INVALID_REQUEST, "the batch is missing");
        }
        SignedPrekeys batch = SignedPrekeys.of(request.getBatch());
        CertificateRef holder = own(batch.holder(), caller);
        rules().prekeys(batch, clock.instant());
        if (!batch.content().getReplaces()
                && store.onOffer(holder).size() + batch.ids().size() > MAX_ON_OFFER) {
            throw new ProblemException(
                    ProblemCode.TOO_LARGE,
                    "a KEM certificate may have " + MAX_ON_OFFER + " prekeys on offer; publish fewer, or replace them");
        }
        store.submitted(holder, outbox.add(batch.toRecord()));
        return stock(holder);
    }

    private PrekeyStock stock(GetPrekeyStockRequest request, Caller caller) {
        return stock(
                request.getSerial().isEmpty()
                        ? directory
                                .currentKem(directory.vouch(CertificateRef.parse(caller.id())))
                                .orElseThrow(() -> new ProblemException(
                                        ProblemCode.UNKNOWN_CERTIFICATE, "you have no valid KEM certificate"))
                                .leaf()
                                .ref()
                        : own(certificates.withSerial(Serial.parse(request.getSerial())), caller));
    }

    private PrekeyOffer offer(GetPrekeyRequest request, Caller caller) {
        CertificateRef holder = certificates.withSerial(Serial.parse(request.getSerial()));
        directory.vouch(holder).requireKem();
        return store.allowance(holder, rules().user(CertificateRef.parse(caller.id()))) < 1
                ? PrekeyOffer.getDefaultInstance()
                : store.offer(holder).orElse(PrekeyOffer.getDefaultInstance());
    }

    private PrekeyStock stock(CertificateRef holder) {
        var stock = PrekeyStock.newBuilder();
        // The anchor is read first: once it says anchored, what is read after it includes that batch.
        store.lastSubmitted(holder).map(anchors::of).ifPresent(stock::setAnchor);
        store.share(holder).ifPresent(stock::setShare);
        return stock.addAllAvailable(store.onOffer(holder))
                .setMostSpent(store.mostSpent(holder))
                .build();
    }

    private CertificateRef own(CertificateRef kem, Caller caller) {
        ExchangeRules rules = rules();
        if (!rules.user(kem).equals(rules.user(CertificateRef.parse(caller.id())))) {
            throw new ProblemException(
                    ProblemCode.NOT_A_PARTY,
                    "certificate " + kem.serial() + " is another user's, and so are its prekeys");
        }
        return kem;
    }

    private ExchangeRules rules() {
        return new ExchangeRules(directory.current(), store);
    }
}
