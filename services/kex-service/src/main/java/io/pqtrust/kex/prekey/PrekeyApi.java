package io.pqtrust.kex.prekey;

import com.google.protobuf.ByteString;
import io.grpc.ServiceDescriptor;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.kex.v1.GetPrekeyRequest;
import io.pqtrust.api.kex.v1.GetPrekeyStockRequest;
import io.pqtrust.api.kex.v1.PrekeyOffer;
import io.pqtrust.api.kex.v1.PrekeyServiceGrpc;
import io.pqtrust.api.kex.v1.PrekeyStock;
import io.pqtrust.api.kex.v1.PublishPrekeysRequest;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.record.v1.PrekeyBatch;
import io.pqtrust.api.v1.Anchor;
import io.pqtrust.kex.directory.CertificateStore;
import io.pqtrust.kex.directory.Directory;
import io.pqtrust.kex.directory.Known;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.database.Wakeups;
import io.pqtrust.kit.outbox.Anchors;
import io.pqtrust.kit.serving.Api;
import io.pqtrust.kit.serving.Rpc;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.chain.Person;
import io.pqtrust.pki.envelope.PrekeyId;
import io.pqtrust.pki.envelope.SignedPrekeys;
import io.pqtrust.pki.record.CertificateQuery;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.record.Records;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;

@Component
final class PrekeyApi implements Api {
    private static final int MAX_FALLBACKS_ASKED = 32;

    private final Directory directory;
    private final CertificateStore certificates;
    private final PrekeySubmitter submitter;
    private final PrekeyOffers offers;
    private final StockReports reports;
    private final PrekeyStore store;
    private final Anchors anchors;

    PrekeyApi(
            Directory directory,
            CertificateStore certificates,
            PrekeySubmitter submitter,
            PrekeyOffers offers,
            StockReports reports,
            PrekeyStore store,
            Anchors anchors) {
        this.directory = directory;
        this.certificates = certificates;
        this.submitter = submitter;
        this.offers = offers;
        this.reports = reports;
        this.store = store;
        this.anchors = anchors;
    }

    @Override
    public ServiceDescriptor service() {
        return PrekeyServiceGrpc.getServiceDescriptor();
    }

    @Override
    public List<Rpc<?, ?>> rpcs() {
        return List.of(
                Rpc.inserting(PrekeyServiceGrpc.getPublishPrekeysMethod(), this::publish)
                        .repeatable()
                        .then(this::published),
                Rpc.of(PrekeyServiceGrpc.getGetPrekeyStockMethod(), this::stock),
                Rpc.of(PrekeyServiceGrpc.getGetPrekeyMethod(), this::offer));
    }

    private PrekeyStock publish(PublishPrekeysRequest request, CallContext call) {
        SignedPrekeys batch = SignedPrekeys.of(request.getBatch());
        own(batch.holder(), call);
        submitter.submit(batch, call);
        return PrekeyStock.getDefaultInstance();
    }

    private PrekeyStock published(PublishPrekeysRequest request, PrekeyStock empty, CallContext call) {
        CertificateRef holder = CertificateRef.of(
                Purpose.PREKEYS.peek(request.getBatch(), PrekeyBatch.parser()).getHolder());
        Chain kem = directory.chain(holder, call);
        ByteString recordId = Records.id(
                LedgerRecord.newBuilder().setPrekeys(request.getBatch()).build());
        Anchor anchor = anchors.awaitCommitted(recordId, request.getWaitMillis(), call);
        return reports.report(kem, Optional.of(anchor), List.of(), call);
    }

    private PrekeyStock stock(GetPrekeyStockRequest request, CallContext call) {
        if (request.getFallbackCount() > MAX_FALLBACKS_ASKED) {
            throw new ProblemException(
                    ProblemCode.INVALID_REQUEST,
                    "ask about at most " + MAX_FALLBACKS_ASKED + " fallback prekeys at once");
        }
        CertificateRef holder = request.getSerial().isEmpty()
                ? directory
                        .currentKem(directory.caller(call), call)
                        .orElseThrow(() -> new ProblemException(
                                ProblemCode.UNKNOWN_CERTIFICATE, "you have no valid KEM certificate"))
                        .leaf()
                        .ref()
                : certificates.withSerial(CertificateQuery.of(request.getSerial(), request.getIssuerKeyHash()), call);
        Chain kem = own(holder, call);
        List<PrekeyId> asked =
                request.getFallbackList().stream().map(PrekeyId::parse).toList();
        Optional<Anchor> last = store.lastSubmitted(holder)
                .map(batch -> anchors.await(batch, Wakeups.limit(request.getWaitMillis()), call));
        return reports.report(kem, last, asked, call);
    }

    private PrekeyOffer offer(GetPrekeyRequest request, CallContext call) {
        CertificateRef holder =
                certificates.withSerial(CertificateQuery.of(request.getSerial(), request.getIssuerKeyHash()), call);
        Chain kem = directory.validate(holder, call);
        kem.requireKem();
        call.algorithm(kem.certificate().publicKey().algorithm());
        return offers.offer(holder, 1, List.of(), Known.NOTHING, call).stream()
                .findFirst()
                .orElse(PrekeyOffer.getDefaultInstance());
    }

    private Chain own(CertificateRef holder, CallContext call) {
        if (!Person.of(directory.identity(holder, call)).equals(Person.of(directory.caller(call)))) {
            throw new ProblemException(
                    ProblemCode.NOT_A_PARTY,
                    "certificate " + holder.serial() + " is another user's, and so are its prekeys");
        }
        Chain kem = directory.chain(holder, call);
        call.algorithm(kem.certificate().publicKey().algorithm());
        return kem;
    }
}
