package io.pqtrust.adapter.fabric;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.pqtrust.adapter.ledger.Block;
import io.pqtrust.chaincode.Contract;
import io.pqtrust.chaincode.TransientRecords;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.hyperledger.fabric.protos.common.BlockMetadata;
import org.hyperledger.fabric.protos.common.BlockMetadataIndex;
import org.hyperledger.fabric.protos.common.ChannelHeader;
import org.hyperledger.fabric.protos.common.Envelope;
import org.hyperledger.fabric.protos.common.HeaderType;
import org.hyperledger.fabric.protos.common.Payload;
import org.hyperledger.fabric.protos.common.SignatureHeader;
import org.hyperledger.fabric.protos.ledger.rwset.NsReadWriteSet;
import org.hyperledger.fabric.protos.ledger.rwset.TxReadWriteSet;
import org.hyperledger.fabric.protos.ledger.rwset.kvrwset.KVRWSet;
import org.hyperledger.fabric.protos.msp.SerializedIdentity;
import org.hyperledger.fabric.protos.peer.ChaincodeAction;
import org.hyperledger.fabric.protos.peer.ChaincodeActionPayload;
import org.hyperledger.fabric.protos.peer.ChaincodeEvent;
import org.hyperledger.fabric.protos.peer.ChaincodeHeaderExtension;
import org.hyperledger.fabric.protos.peer.ChaincodeInvocationSpec;
import org.hyperledger.fabric.protos.peer.ChaincodeProposalPayload;
import org.hyperledger.fabric.protos.peer.ProposalResponsePayload;
import org.hyperledger.fabric.protos.peer.Transaction;
import org.hyperledger.fabric.protos.peer.TxValidationCode;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Picks the valid calls of pqtrust's contracts out of a Fabric block. */
final class BlockParser {
    private static final Logger LOG = LoggerFactory.getLogger(BlockParser.class);
    private static final List<String> CONTRACTS =
            Contract.anchoring().stream().map(Contract::name).toList();

    private BlockParser() {}

    static Block parse(org.hyperledger.fabric.protos.common.Block block) throws InvalidProtocolBufferException {
        List<ByteString> envelopes = block.getData().getDataList();
        ByteString validity = validity(block.getMetadata());
        if (validity.size() != envelopes.size()) {
            throw new InvalidProtocolBufferException("the block does not say which of its transactions are valid");
        }
        List<Block.Transaction> transactions = new ArrayList<>();
        for (int i = 0; i < envelopes.size(); i++) {
            // An invalid transaction can hold any bytes at all, so it is not even parsed.
            if (validity.byteAt(i) == TxValidationCode.VALID_VALUE) {
                try {
                    call(envelopes.get(i)).ifPresent(transactions::add);
                } catch (InvalidProtocolBufferException
                        | DateTimeException
                        | ArithmeticException
                        | IndexOutOfBoundsException e) {
                    // Peers do not validate every part of a transaction. If this threw, one member could stop every
                    // reader permanently.
                    LOG.warn(
                            "Skipped transaction {} of block {}, which is valid but not well-formed",
                            i,
                            block.getHeader().getNumber());
                }
            }
        }
        return new Block(block.getHeader().getNumber(), List.copyOf(transactions));
    }

    private static ByteString validity(BlockMetadata metadata) {
        int index = BlockMetadataIndex.TRANSACTIONS_FILTER_VALUE;
        return metadata.getMetadataCount() > index ? metadata.getMetadata(index) : ByteString.EMPTY;
    }

    private static Optional<Block.Transaction> call(ByteString envelope) throws InvalidProtocolBufferException {
        Payload payload = Payload.parseFrom(Envelope.parseFrom(envelope).getPayload());
        ChannelHeader header = ChannelHeader.parseFrom(payload.getHeader().getChannelHeader());
        if (header.getType() != HeaderType.ENDORSER_TRANSACTION_VALUE) {
            return Optional.empty();
        }
        // Peers validate the chaincode name in the header, but not the one next to the arguments.
        String contract = ChaincodeHeaderExtension.parseFrom(header.getExtension())
                .getChaincodeId()
                .getName();
        if (!CONTRACTS.contains(contract)) {
            return Optional.empty();
        }
        // A valid transaction has exactly one action.
        ChaincodeActionPayload action = ChaincodeActionPayload.parseFrom(
                Transaction.parseFrom(payload.getData()).getActions(0).getPayload());
        List<ByteString> input = input(action);
        if (input.isEmpty()) {
            return Optional.empty();
        }
        ChaincodeAction effects = ChaincodeAction.parseFrom(
                ProposalResponsePayload.parseFrom(action.getAction().getProposalResponsePayload())
                        .getExtension());
        ByteString event = ChaincodeEvent.parseFrom(effects.getEvents()).getPayload();
        String function = input.getFirst().toStringUtf8();
        List<ByteString> arguments = function.equals(Contract.SUBMIT) && input.size() == 2
                ? List.of(TransientRecords.restore(input.get(1), event, writes(effects, contract)))
                : input.subList(1, input.size());
        return Optional.of(new Block.Transaction(
                header.getTxId(),
                Instant.ofEpochSecond(
                        header.getTimestamp().getSeconds(),
                        header.getTimestamp().getNanos()),
                SerializedIdentity.parseFrom(
                                SignatureHeader.parseFrom(payload.getHeader().getSignatureHeader())
                                        .getCreator())
                        .getMspid(),
                contract,
                function,
                arguments,
                event));
    }

    private static List<ByteString> input(ChaincodeActionPayload action) throws InvalidProtocolBufferException {
        ChaincodeProposalPayload proposal = ChaincodeProposalPayload.parseFrom(action.getChaincodeProposalPayload());
        return ChaincodeInvocationSpec.parseFrom(proposal.getInput())
                .getChaincodeSpec()
                .getInput()
                .getArgsList();
    }

    private static Map<String, ByteString> writes(ChaincodeAction effects, String contract)
            throws InvalidProtocolBufferException {
        Map<String, ByteString> writes = new LinkedHashMap<>();
        for (NsReadWriteSet namespace :
                TxReadWriteSet.parseFrom(effects.getResults()).getNsRwsetList()) {
            if (namespace.getNamespace().equals(contract)) {
                KVRWSet.parseFrom(namespace.getRwset())
                        .getWritesList()
                        .forEach(write -> writes.put(write.getKey(), write.getValue()));
            }
        }
        return writes;
    }
}
