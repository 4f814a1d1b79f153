package io.pqtrust.adapter.submission;

import com.google.protobuf.ByteString;
import io.grpc.ServiceDescriptor;
import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.adapter.ledger.Ledgers;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.ledger.v1.LedgerTrustList;
import io.pqtrust.api.ledger.v1.SubmitTrustListRequest;
import io.pqtrust.api.ledger.v1.TrustServiceGrpc;
import io.pqtrust.api.record.v1.SignedTrustList;
import io.pqtrust.chaincode.PqCa;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.serving.Api;
import io.pqtrust.kit.serving.Rpc;
import io.pqtrust.kit.trust.TrustLists;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.trust.Consortium;
import io.pqtrust.pki.trust.TrustListFile;
import java.util.List;
import org.springframework.stereotype.Component;

@Component
final class TrustApi implements Api {
    private final TrustLists trustLists;
    private final Ledgers ledgers;
    private final SubmissionWorkers workers;

    TrustApi(TrustLists trustLists, Ledgers ledgers, SubmissionWorkers workers) {
        this.trustLists = trustLists;
        this.ledgers = ledgers;
        this.workers = workers;
    }

    @Override
    public ServiceDescriptor service() {
        return TrustServiceGrpc.getServiceDescriptor();
    }

    @Override
    public List<Rpc<?, ?>> rpcs() {
        return List.of(
                Rpc.of(TrustServiceGrpc.getGetTrustListMethod(), (request, call) -> describe(onLedger(call))),
                Rpc.of(TrustServiceGrpc.getSubmitTrustListMethod(), this::submit)
                        .then(this::await));
    }

    private LedgerTrustList submit(SubmitTrustListRequest request, CallContext call) {
        List<Consortium> anchored = onLedger(call);
        List<Consortium> offered = TrustListFile.read(request.getPem().toByteArray());
        for (int at = 0; at < offered.size(); at++) {
            Consortium list = offered.get(at);
            if (at >= anchored.size()) {
                Records.requireFits(list.toRecord());
                ledgers.all().forEach(ledger -> workers.add(ledger, list.toRecord(), true));
            } else if (!list.signed()
                    .getPayload()
                    .equals(anchored.get(at).signed().getPayload())) {
                throw new ProblemException(
                        ProblemCode.ALREADY_EXISTS,
                        "the ledger holds another trust list " + list.sequence()
                                + "; make the change again, from its newest list");
            }
        }
        return progress(offered, call);
    }

    private LedgerTrustList await(SubmitTrustListRequest request, LedgerTrustList submitted, CallContext call) {
        if (request.getWaitMillis() == 0 || submitted.getPendingChannelsCount() == 0) {
            return submitted;
        }
        List<Consortium> offered = TrustListFile.read(request.getPem().toByteArray());
        return trustLists.await(
                request.getWaitMillis(),
                call,
                () -> progress(offered, call),
                now -> now.getPendingChannelsCount() == 0);
    }

    private LedgerTrustList progress(List<Consortium> offered, CallContext call) {
        List<Consortium> anchored = onLedger(call);
        return describe(anchored).toBuilder()
                .addAllPendingChannels(ledgers.all().stream()
                        .map(Ledger::channel)
                        .filter(channel -> offered.size() > anchored.size() || !holds(channel, offered.getLast(), call))
                        .toList())
                .build();
    }

    private boolean holds(String channel, Consortium list, CallContext call) {
        ByteString sequence = ByteString.copyFromUtf8(Long.toString(list.sequence()));
        return Problems.refusal(() -> ledgers.ask(
                        channel, PqCa.NAME, PqCa.QUERY_TRUST_LIST, sequence, SignedTrustList.parser(), call))
                .isEmpty();
    }

    private List<Consortium> onLedger(CallContext call) {
        return trustLists.history(trustLists
                .onLedger(call)
                .orElseThrow(() -> new ProblemException(
                        ProblemCode.UNAVAILABLE, "the pinned trust list is not on the ledger yet")));
    }

    private static LedgerTrustList describe(List<Consortium> history) {
        return LedgerTrustList.newBuilder()
                .setConsortium(history.getLast().id())
                .setSequence(history.getLast().sequence())
                .setPem(TrustListFile.write(history))
                .build();
    }
}
