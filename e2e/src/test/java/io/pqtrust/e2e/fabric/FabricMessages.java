package io.pqtrust.e2e.fabric;

import com.google.protobuf.InvalidProtocolBufferException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.hyperledger.fabric.protos.common.Block;
import org.hyperledger.fabric.protos.common.ChannelHeader;
import org.hyperledger.fabric.protos.common.Envelope;
import org.hyperledger.fabric.protos.common.Header;
import org.hyperledger.fabric.protos.common.Payload;
import org.hyperledger.fabric.protos.gateway.ProposedTransaction;
import org.hyperledger.fabric.protos.msp.SerializedIdentity;
import org.hyperledger.fabric.protos.peer.ChaincodeActionPayload;
import org.hyperledger.fabric.protos.peer.ChaincodeHeaderExtension;
import org.hyperledger.fabric.protos.peer.Endorsement;
import org.hyperledger.fabric.protos.peer.Proposal;
import org.hyperledger.fabric.protos.peer.Transaction;

/** The parts of Fabric's messages that its client does not expose. */
public final class FabricMessages {
    private FabricMessages() {}

    public static String chaincode(Block block, int transaction) throws InvalidProtocolBufferException {
        ChannelHeader header =
                ChannelHeader.parseFrom(payload(block, transaction).getHeader().getChannelHeader());
        return ChaincodeHeaderExtension.parseFrom(header.getExtension())
                .getChaincodeId()
                .getName();
    }

    private static Payload payload(Block block, int transaction) throws InvalidProtocolBufferException {
        return Payload.parseFrom(
                Envelope.parseFrom(block.getData().getData(transaction)).getPayload());
    }

    /** The organisations that endorsed one of a block's transactions. */
    public static List<String> endorsers(Block block, int transaction) throws InvalidProtocolBufferException {
        Payload payload = payload(block, transaction);
        ChaincodeActionPayload action = ChaincodeActionPayload.parseFrom(
                Transaction.parseFrom(payload.getData()).getActions(0).getPayload());
        List<String> organisations = new ArrayList<>();
        for (Endorsement endorsement : action.getAction().getEndorsementsList()) {
            organisations.add(
                    SerializedIdentity.parseFrom(endorsement.getEndorser()).getMspid());
        }
        return organisations;
    }

    /** The same unsigned proposal with an earlier time. */
    static byte[] backdate(byte[] unsigned, Duration by) throws InvalidProtocolBufferException {
        ProposedTransaction.Builder transaction = ProposedTransaction.parseFrom(unsigned).toBuilder();
        Proposal.Builder proposal = Proposal.parseFrom(transaction.getProposal().getProposalBytes()).toBuilder();
        Header.Builder header = Header.parseFrom(proposal.getHeader()).toBuilder();
        ChannelHeader.Builder channel = ChannelHeader.parseFrom(header.getChannelHeader()).toBuilder();

        channel.getTimestampBuilder().setSeconds(channel.getTimestamp().getSeconds() - by.toSeconds());

        header.setChannelHeader(channel.build().toByteString());
        proposal.setHeader(header.build().toByteString());
        transaction.getProposalBuilder().setProposalBytes(proposal.build().toByteString());
        return transaction.build().toByteArray();
    }
}
