package io.pqtrust.adapter.fabric;

import com.google.protobuf.ByteString;
import com.google.protobuf.Timestamp;
import io.pqtrust.api.ProblemException;
import io.pqtrust.chaincode.Contract;
import io.pqtrust.chaincode.PqCa;
import io.pqtrust.fuzz.Target;
import io.pqtrust.pki.record.Records;
import java.util.List;
import org.hyperledger.fabric.protos.common.Block;
import org.hyperledger.fabric.protos.common.BlockData;
import org.hyperledger.fabric.protos.common.BlockMetadata;
import org.hyperledger.fabric.protos.common.ChannelHeader;
import org.hyperledger.fabric.protos.common.Envelope;
import org.hyperledger.fabric.protos.common.Header;
import org.hyperledger.fabric.protos.common.HeaderType;
import org.hyperledger.fabric.protos.common.Payload;
import org.hyperledger.fabric.protos.common.SignatureHeader;
import org.hyperledger.fabric.protos.msp.SerializedIdentity;
import org.hyperledger.fabric.protos.peer.ChaincodeAction;
import org.hyperledger.fabric.protos.peer.ChaincodeActionPayload;
import org.hyperledger.fabric.protos.peer.ChaincodeEndorsedAction;
import org.hyperledger.fabric.protos.peer.ChaincodeEvent;
import org.hyperledger.fabric.protos.peer.ChaincodeHeaderExtension;
import org.hyperledger.fabric.protos.peer.ChaincodeID;
import org.hyperledger.fabric.protos.peer.ChaincodeInput;
import org.hyperledger.fabric.protos.peer.ChaincodeInvocationSpec;
import org.hyperledger.fabric.protos.peer.ChaincodeProposalPayload;
import org.hyperledger.fabric.protos.peer.ChaincodeSpec;
import org.hyperledger.fabric.protos.peer.ProposalResponsePayload;
import org.hyperledger.fabric.protos.peer.Transaction;
import org.hyperledger.fabric.protos.peer.TransactionAction;

/** Fabric's blocks. This class is in their reader's package, because that is not public. */
public final class BlockTarget {
    private BlockTarget() {}

    /** Any member can put any bytes into a valid transaction, so one may be skipped, but must not fail its block. */
    public static Target target() {
        return new Target(
                "block", Target.messages(transaction(1), transaction(-1)), List.of(ProblemException.class), input -> {
                    Block block = Block.newBuilder()
                            .setData(BlockData.newBuilder().addData(ByteString.copyFrom(input)))
                            .setMetadata(BlockMetadata.newBuilder()
                                    .addAllMetadata(
                                            List.of(ByteString.EMPTY, ByteString.EMPTY, ByteString.fromHex("00"))))
                            .build();
                    Records.require(BlockParser.parse(block).transactions().size() == 1, "the transaction was skipped");
                });
    }

    private static Envelope transaction(int nanos) {
        ChannelHeader header = ChannelHeader.newBuilder()
                .setType(HeaderType.ENDORSER_TRANSACTION_VALUE)
                .setTxId("ab")
                .setTimestamp(Timestamp.newBuilder().setSeconds(1).setNanos(nanos))
                .setExtension(ChaincodeHeaderExtension.newBuilder()
                        .setChaincodeId(ChaincodeID.newBuilder().setName(PqCa.NAME))
                        .build()
                        .toByteString())
                .build();
        SignatureHeader creator = SignatureHeader.newBuilder()
                .setCreator(SerializedIdentity.newBuilder()
                        .setMspid("Org1MSP")
                        .build()
                        .toByteString())
                .build();
        ChaincodeInvocationSpec call = ChaincodeInvocationSpec.newBuilder()
                .setChaincodeSpec(ChaincodeSpec.newBuilder()
                        .setInput(ChaincodeInput.newBuilder()
                                .addArgs(ByteString.copyFromUtf8(Contract.SUBMIT))
                                .addArgs(ByteString.EMPTY)))
                .build();
        ChaincodeAction effect = ChaincodeAction.newBuilder()
                .setEvents(ChaincodeEvent.newBuilder()
                        .setEventName("outcomes")
                        .build()
                        .toByteString())
                .build();
        ChaincodeActionPayload action = ChaincodeActionPayload.newBuilder()
                .setChaincodeProposalPayload(ChaincodeProposalPayload.newBuilder()
                        .setInput(call.toByteString())
                        .build()
                        .toByteString())
                .setAction(ChaincodeEndorsedAction.newBuilder()
                        .setProposalResponsePayload(ProposalResponsePayload.newBuilder()
                                .setExtension(effect.toByteString())
                                .build()
                                .toByteString()))
                .build();
        Payload payload = Payload.newBuilder()
                .setHeader(Header.newBuilder()
                        .setChannelHeader(header.toByteString())
                        .setSignatureHeader(creator.toByteString()))
                .setData(Transaction.newBuilder()
                        .addActions(TransactionAction.newBuilder().setPayload(action.toByteString()))
                        .build()
                        .toByteString())
                .build();
        return Envelope.newBuilder().setPayload(payload.toByteString()).build();
    }
}
