package io.pqtrust.bridge;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.grpc.Status;
import java.util.List;
import org.hyperledger.fabric.protos.common.Envelope;
import org.hyperledger.fabric.protos.common.Header;
import org.hyperledger.fabric.protos.common.Payload;
import org.hyperledger.fabric.protos.peer.ChaincodeActionPayload;
import org.hyperledger.fabric.protos.peer.ChaincodeEndorsedAction;
import org.hyperledger.fabric.protos.peer.ChaincodeProposalPayload;
import org.hyperledger.fabric.protos.peer.Proposal;
import org.hyperledger.fabric.protos.peer.ProposalResponse;
import org.hyperledger.fabric.protos.peer.SignedProposal;
import org.hyperledger.fabric.protos.peer.Transaction;
import org.hyperledger.fabric.protos.peer.TransactionAction;

/** Joins a proposal and its endorsements into the transaction that the client signs. */
final class Transactions {
    private Transactions() {}

    static Envelope assemble(SignedProposal signed, List<ProposalResponse> responses)
            throws InvalidProtocolBufferException {
        ByteString result = responses.getFirst().getPayload();
        ChaincodeEndorsedAction.Builder action =
                ChaincodeEndorsedAction.newBuilder().setProposalResponsePayload(result);
        for (ProposalResponse response : responses) {
            if (!response.getPayload().equals(result)) {
                throw Status.ABORTED
                        .withDescription("the peers' results differ, so their endorsements cannot be joined")
                        .asRuntimeException();
            }
            action.addEndorsements(response.getEndorsement());
        }
        Proposal proposal = Proposal.parseFrom(signed.getProposalBytes());
        Header header = Header.parseFrom(proposal.getHeader());
        // Transient data is for the endorsers alone and must never reach a block.
        ChaincodeProposalPayload input = ChaincodeProposalPayload.parseFrom(proposal.getPayload()).toBuilder()
                .clearTransientMap()
                .build();
        Transaction transaction = Transaction.newBuilder()
                .addActions(TransactionAction.newBuilder()
                        .setHeader(header.getSignatureHeader())
                        .setPayload(ChaincodeActionPayload.newBuilder()
                                .setChaincodeProposalPayload(input.toByteString())
                                .setAction(action)
                                .build()
                                .toByteString()))
                .build();
        return Envelope.newBuilder()
                .setPayload(Payload.newBuilder()
                        .setHeader(header)
                        .setData(transaction.toByteString())
                        .build()
                        .toByteString())
                .build();
    }
}
