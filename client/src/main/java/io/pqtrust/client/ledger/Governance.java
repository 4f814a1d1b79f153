package io.pqtrust.client.ledger;

import com.google.protobuf.ByteString;
import io.pqtrust.api.Arguments;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ca.v1.AlgorithmServiceGrpc;
import io.pqtrust.api.ca.v1.ListAlgorithmsRequest;
import io.pqtrust.api.ledger.v1.GetTrustListRequest;
import io.pqtrust.api.ledger.v1.LedgerTrustList;
import io.pqtrust.api.ledger.v1.SubmitTrustListRequest;
import io.pqtrust.api.ledger.v1.TrustServiceGrpc;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.internal.AnchorWaiter;
import io.pqtrust.client.internal.TrustListStore;
import io.pqtrust.client.internal.transport.Connection;
import io.pqtrust.pki.trust.Consortium;
import io.pqtrust.pki.trust.TrustListDraft;
import io.pqtrust.pki.trust.TrustListFile;
import java.util.List;
import java.util.Optional;

/** Reads and changes the consortium's trust list, with the operator's token. {@link TrustListDraft} prepares a change. */
public final class Governance {
    private final Connection adapter;
    private final Connection ca;
    private final AnchorWaiter anchoring;
    private final TrustListStore known;

    /** Only the SDK calls this. */
    public Governance(Connection adapter, Connection ca, AnchorWaiter anchoring, TrustListStore known) {
        this.adapter = adapter;
        this.ca = ca;
        this.anchoring = anchoring;
        this.known = known;
    }

    /**
     * The ledger's trust lists, oldest first, unverified. Show them, but do not base a change on them: a dishonest
     * ledger-adapter could get its own roots signed that way.
     */
    public List<Consortium> history() {
        LedgerTrustList answer = adapter.callAsOperator(
                TrustServiceGrpc.getGetTrustListMethod(), GetTrustListRequest.getDefaultInstance());
        return RefusedException.checking(
                () -> TrustListFile.read(answer.getPemBytes().toByteArray()));
    }

    /**
     * The ledger's trust lists, verified to be the pinned lists and their successors, and no older than one that this
     * client has verified before.
     */
    public List<Consortium> history(List<Consortium> pinned) {
        Arguments.required(pinned, "pinned");
        List<Consortium> history = history();
        for (int at = 0; at < pinned.size(); at++) {
            if (at == history.size()
                    || !history.get(at)
                            .signed()
                            .getPayload()
                            .equals(pinned.get(at).signed().getPayload())) {
                throw new RefusedException(
                        ProblemCode.UNTRUSTED,
                        "the ledger does not hold list " + pinned.get(at).sequence()
                                + " of the trust list that you pinned");
            }
        }
        if (!pinned.isEmpty()) {
            long newest = remember(pinned.get(0), history).sequence();
            if (newest > history.size()) {
                throw new RefusedException(
                        ProblemCode.UNTRUSTED,
                        "the ledger's trust lists end at " + history.size() + ", and list " + newest
                                + " has been verified here; ledger-adapter is behind, or withholds it");
            }
        }
        return history;
    }

    private Consortium remember(Consortium first, List<Consortium> history) {
        return RefusedException.checking(() ->
                known.follow(first, history.stream().map(Consortium::signed).toList()));
    }

    /**
     * Puts a fully signed list on the ledger. Returns once every channel has it and the CA, if it has an address, applies it.
     *
     * @throws RefusedException if signatures are missing, or another change was made first
     */
    public Consortium submit(TrustListDraft draft) {
        Arguments.required(draft, "draft");
        SubmitTrustListRequest request = SubmitTrustListRequest.newBuilder()
                .setPem(ByteString.copyFromUtf8(draft.file()))
                .build();
        long sequence = draft.content().sequence();
        // Submitting again changes nothing, and is refused as soon as another list has taken the sequence.
        Consortium submitted =
                anchoring.until(sequence, "trust list " + sequence + " was not anchored on every channel", wait -> {
                    LedgerTrustList answer = adapter.callAsOperator(
                            TrustServiceGrpc.getSubmitTrustListMethod(),
                            request.toBuilder().setWaitMillis(wait).build());
                    boolean anchored = answer.getSequence() >= sequence && answer.getPendingChannelsCount() == 0;
                    return anchored && (!ca.isConfigured() || caApplies(sequence, wait))
                            ? Optional.of(draft.content())
                            : Optional.empty();
                });
        List<Consortium> history = TrustListFile.read(request.getPem().toByteArray());
        remember(history.get(0), history);
        return submitted;
    }

    private boolean caApplies(long sequence, int waitMillis) {
        return ca.callAsAnyone(
                                AlgorithmServiceGrpc.getListAlgorithmsMethod(),
                                ListAlgorithmsRequest.newBuilder()
                                        .setWaitMillis(waitMillis)
                                        .setWaitForTrustList(sequence)
                                        .build())
                        .getTrustList()
                >= sequence;
    }
}
