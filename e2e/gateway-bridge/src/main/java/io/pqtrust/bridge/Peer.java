package io.pqtrust.bridge;

import com.google.protobuf.Any;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.StatusProto;
import org.hyperledger.fabric.protos.gateway.ErrorDetail;
import org.hyperledger.fabric.protos.peer.EndorserGrpc;
import org.hyperledger.fabric.protos.peer.ProposalResponse;
import org.hyperledger.fabric.protos.peer.Response;
import org.hyperledger.fabric.protos.peer.SignedProposal;

/** One peer's Endorser service. Failures take the codes and details that a real Gateway gives them. */
record Peer(Settings.Organisation organisation, ManagedChannel channel) {
    private static final int FIRST_ERROR_STATUS = 400;

    ProposalResponse evaluate(SignedProposal proposal) {
        return process(proposal, "failed to evaluate transaction", Status.Code.UNAVAILABLE, Status.Code.UNKNOWN);
    }

    ProposalResponse endorse(SignedProposal proposal) {
        return process(proposal, "failed to endorse transaction", Status.Code.ABORTED, Status.Code.ABORTED);
    }

    private ProposalResponse process(
            SignedProposal proposal, String summary, Status.Code ifUnreachable, Status.Code ifChaincodeRefuses) {
        ProposalResponse answer;
        try {
            answer = EndorserGrpc.newBlockingStub(channel).processProposal(proposal);
        } catch (StatusRuntimeException e) {
            // Without this, a peer that comes back would stay unreachable until gRPC's back-off ends.
            channel.resetConnectBackoff();
            throw failure(ifUnreachable, summary, String.valueOf(e.getMessage()));
        }
        Response response = answer.getResponse();
        if (response.getStatus() < FIRST_ERROR_STATUS) {
            return answer;
        }
        if (response.getStatus() == 500 && answer.getPayload().isEmpty()) {
            throw failure(Status.Code.ABORTED, summary, response.getMessage());
        }
        throw failure(
                ifChaincodeRefuses,
                summary,
                "chaincode response %d, %s".formatted(response.getStatus(), response.getMessage()));
    }

    private StatusRuntimeException failure(Status.Code code, String summary, String detail) {
        return StatusProto.toStatusRuntimeException(com.google.rpc.Status.newBuilder()
                .setCode(code.value())
                .setMessage(summary)
                .addDetails(Any.pack(ErrorDetail.newBuilder()
                        .setAddress(organisation.peer().address())
                        .setMspId(organisation.id())
                        .setMessage(detail)
                        .build()))
                .build());
    }
}
