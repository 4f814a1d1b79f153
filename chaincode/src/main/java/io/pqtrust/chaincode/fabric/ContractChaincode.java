package io.pqtrust.chaincode.fabric;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.chaincode.Contract;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.logging.Logger;
import org.hyperledger.fabric.protos.common.ChannelHeader;
import org.hyperledger.fabric.protos.common.Header;
import org.hyperledger.fabric.protos.peer.ChaincodeHeaderExtension;
import org.hyperledger.fabric.protos.peer.Proposal;
import org.hyperledger.fabric.shim.Chaincode;
import org.hyperledger.fabric.shim.Chaincode.Response;
import org.hyperledger.fabric.shim.ChaincodeStub;
import org.hyperledger.fabric.shim.ResponseUtils;

/** A contract as Fabric chaincode, with the two checks that only an endorser can make. */
record ContractChaincode(Contract contract, Clock clock, BulkState bulk) implements Chaincode {
    static final Duration TIME_TOLERANCE = Duration.ofMinutes(5);

    private static final Logger LOG = Logger.getLogger(ContractChaincode.class.getName());

    /** There is nothing to set up, so where a network demands an initial call, any ordinary call serves. */
    @Override
    public Response init(ChaincodeStub stub) {
        return invoke(stub);
    }

    @Override
    public Response invoke(ChaincodeStub stub) {
        try {
            return ResponseUtils.newSuccessResponse(run(stub).toByteArray());
        } catch (ProblemException refusal) {
            return new Response(ProblemEncoding.STATUS, ProblemEncoding.text(refusal), new byte[0]);
        } catch (InvalidProtocolBufferException | RuntimeException e) {
            // An exception's message may quote an argument, so only the caller, who has them anyway, sees it.
            LOG.severe(() -> "transaction %s failed with %s at %s"
                    .formatted(stub.getTxId(), e.getClass().getName(), Arrays.toString(e.getStackTrace())));
            return ResponseUtils.newErrorResponse(contract.name() + " failed: " + e);
        }
    }

    private ByteString run(ChaincodeStub stub) throws InvalidProtocolBufferException {
        List<ByteString> input =
                stub.getArgs().stream().map(ByteString::copyFrom).toList();
        if (input.isEmpty()) {
            throw new ProblemException(ProblemCode.INVALID_REQUEST, "the first argument must name a function");
        }
        String function = input.get(0).toStringUtf8();
        requireTimely(stub.getTxTimestamp());
        if (function.equals(Contract.SUBMIT)) {
            requireDirect(stub);
        }
        var state = new ShimState(stub, bulk);
        ByteString result = contract.invoke(state, function, input.subList(1, input.size()));
        state.flush();
        return result;
    }

    /**
     * The submitter chooses the transaction's time, and could otherwise backdate it to make an expired certificate
     * valid.
     */
    private void requireTimely(Instant stated) {
        Instant now = clock.instant();
        if (Duration.between(stated, now).abs().compareTo(TIME_TOLERANCE) > 0) {
            throw new ProblemException(
                    ProblemCode.UNAVAILABLE,
                    "the transaction's time, %s, is more than %d minutes from the endorser's, %s; check both clocks"
                            .formatted(stated, TIME_TOLERANCE.toMinutes(), now));
        }
    }

    /**
     * A block shows only the outermost call's arguments and event, so readers would miss records that a nested call
     * wrote.
     */
    private void requireDirect(ChaincodeStub stub) throws InvalidProtocolBufferException {
        Proposal proposal = Proposal.parseFrom(stub.getSignedProposal().getProposalBytes());
        ChannelHeader header =
                ChannelHeader.parseFrom(Header.parseFrom(proposal.getHeader()).getChannelHeader());
        String addressed = ChaincodeHeaderExtension.parseFrom(header.getExtension())
                .getChaincodeId()
                .getName();
        if (!addressed.equals(contract.name())) {
            throw new ProblemException(
                    ProblemCode.FORBIDDEN,
                    "records must be submitted directly to a chaincode named " + contract.name() + ", not through "
                            + addressed);
        }
    }
}
