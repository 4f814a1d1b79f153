package io.pqtrust.adapter.fabric;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import org.hyperledger.fabric.protos.common.Block;
import org.hyperledger.fabric.protos.common.BlockData;
import org.hyperledger.fabric.protos.common.BlockHeader;
import org.hyperledger.fabric.protos.common.BlockMetadata;
import org.hyperledger.fabric.protos.peer.TxValidationCode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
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
}
