package io.pqtrust.adapter.fabric;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Timestamp;
import io.pqtrust.chaincode.PqCa;
import java.util.List;
import org.hyperledger.fabric.protos.common.Block;
import org.hyperledger.fabric.protos.common.BlockData;
import org.hyperledger.fabric.protos.common.BlockHeader;
import org.hyperledger.fabric.protos.common.BlockMetadata;
import org.hyperledger.fabric.protos.common.ChannelHeader;
import org.hyperledger.fabric.protos.common.Envelope;
import org.hyperledger.fabric.protos.common.Header;
import org.hyperledger.fabric.protos.common.HeaderType;
import org.hyperledger.fabric.protos.common.Payload;
import org.hyperledger.fabric.protos.peer.ChaincodeHeaderExtension;
import org.hyperledger.fabric.protos.peer.ChaincodeID;
import org.hyperledger.fabric.protos.peer.Transaction;
import org.hyperledger.fabric.protos.peer.TransactionAction;
import org.hyperledger.fabric.protos.peer.TxValidationCode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Blocks that an honest network does not make on demand. The end-to-end tests parse real ones. */
class BlockParserTest {
    private final Block.Builder block = Block.newBuilder()
            .setHeader(BlockHeader.newBuilder().setNumber(7))
            .setData(BlockData.newBuilder().addData(ByteString.fromHex("ffffff")));

    @ParameterizedTest
    @ValueSource(bytes = {TxValidationCode.BAD_PAYLOAD_VALUE, TxValidationCode.VALID_VALUE})
    void a_transaction_that_cannot_be_parsed_does_not_stop_the_stream(byte validity) throws Exception {
        block.setMetadata(BlockMetadata.newBuilder()
                .addMetadata(ByteString.EMPTY)
                .addMetadata(ByteString.EMPTY)
                .addMetadata(ByteString.copyFrom(new byte[] {validity})));

        var parsed = BlockParser.parse(block.build());

        assertThat(parsed.number()).isEqualTo(7);
        assertThat(parsed.transactions()).isEmpty();
    }

    @Test
    void a_block_without_validity_flags_is_not_taken_for_valid() {
        assertThatThrownBy(() -> BlockParser.parse(block.build()))
                .isInstanceOf(InvalidProtocolBufferException.class)
                .hasMessageContaining("which of its transactions are valid");
    }

    @ParameterizedTest
    @CsvSource({"0,0", "9223372036854775807,0", "9223372036854775807,1000000000", "-9223372036854775808,-1"})
    void a_transaction_is_skipped_if_it_is_dated_beyond_every_time(long seconds, int nanos) throws Exception {
        ChannelHeader header = ChannelHeader.newBuilder()
                .setType(HeaderType.ENDORSER_TRANSACTION_VALUE)
                .setTimestamp(Timestamp.newBuilder().setSeconds(seconds).setNanos(nanos))
                .setExtension(ChaincodeHeaderExtension.newBuilder()
                        .setChaincodeId(ChaincodeID.newBuilder().setName(PqCa.NAME))
                        .build()
                        .toByteString())
                .build();
        // An action whose proposal has one empty argument.
        ByteString action = ByteString.fromHex("0a080a060a041a020a00");
        Payload payload = Payload.newBuilder()
                .setHeader(Header.newBuilder().setChannelHeader(header.toByteString()))
                .setData(Transaction.newBuilder()
                        .addActions(TransactionAction.newBuilder().setPayload(action))
                        .build()
                        .toByteString())
                .build();
        block.setData(BlockData.newBuilder()
                        .addData(Envelope.newBuilder()
                                .setPayload(payload.toByteString())
                                .build()
                                .toByteString()))
                .setMetadata(BlockMetadata.newBuilder()
                        .addAllMetadata(List.of(ByteString.EMPTY, ByteString.EMPTY, ByteString.fromHex("00"))));

        assertThat(BlockParser.parse(block.build()).transactions()).hasSize(seconds == 0 ? 1 : 0);
    }
}
