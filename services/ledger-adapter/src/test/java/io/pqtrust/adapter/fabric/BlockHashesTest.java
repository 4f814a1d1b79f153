package io.pqtrust.adapter.fabric;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.pqtrust.adapter.ledger.HashedBlock;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.pki.record.Records;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.hyperledger.fabric.protos.common.Block;
import org.hyperledger.fabric.protos.common.BlockData;
import org.hyperledger.fabric.protos.common.BlockHeader;
import org.hyperledger.fabric.protos.common.BlockMetadata;
import org.hyperledger.fabric.protos.peer.TxValidationCode;
import org.junit.jupiter.api.Test;

/** A peer does not serve a tampered block on demand, so these are made up. */
class BlockHashesTest {
    private static final ByteString PREVIOUS = sha256("00");
    private static final ByteString DATA = sha256("aabbcc");
    private static final byte INVALID = TxValidationCode.BAD_PAYLOAD_VALUE;

    private final Block.Builder block = Block.newBuilder()
            .setHeader(BlockHeader.newBuilder()
                    .setNumber(128)
                    .setPreviousHash(PREVIOUS)
                    .setDataHash(DATA))
            .setData(data("aa", "bbcc"))
            .setMetadata(BlockMetadata.newBuilder()
                    .addMetadata(ByteString.EMPTY)
                    .addMetadata(ByteString.EMPTY)
                    .addMetadata(ByteString.copyFrom(new byte[] {INVALID, INVALID})));

    @Test
    void a_blocks_hash_is_that_of_its_header_in_der() {
        HashedBlock hashed = BlockHashes.of(block.build());

        assertThat(hashed.intact()).isTrue();
        assertThat(hashed.previousHash()).isEqualTo(PREVIOUS);
        assertThat(hashed.hash())
                .isEqualTo(sha256("3048" + "02020080" + "0420" + Records.hex(PREVIOUS) + "0420" + Records.hex(DATA)));
    }

    @Test
    void a_changed_moved_or_dropped_transaction_is_not_intact() {
        for (BlockData changed : List.of(data("aa", "bbcd"), data("bbcc", "aa"), data("aa", ""), data("aa"))) {
            assertThat(BlockHashes.of(block.setData(changed).build()).intact()).isFalse();
        }
    }

    @Test
    void a_header_that_was_mended_to_match_no_longer_has_the_hash_that_the_next_block_holds() {
        ByteString held = BlockHashes.of(block.build()).hash();
        block.setData(data("aa", "bbcd")).getHeaderBuilder().setDataHash(sha256("aabbcd"));

        HashedBlock mended = BlockHashes.of(block.build());

        assertThat(mended.intact()).isTrue();
        assertThat(mended.hash()).isNotEqualTo(held);
    }

    @Test
    void a_block_that_cannot_be_parsed_is_not_intact_and_keeps_its_number() {
        HashedBlock hashed = BlockHashes.of(block.clearMetadata().build());

        assertThat(hashed.intact()).isFalse();
        assertThat(hashed.block().number()).isEqualTo(128);
    }

    private static BlockData data(String... transactions) {
        return BlockData.newBuilder()
                .addAllData(Stream.of(transactions).map(ByteString::fromHex).toList())
                .build();
    }

    private static ByteString sha256(String hex) {
        return ByteString.copyFrom(Sha256.of(HexFormat.of().parseHex(hex)));
    }
}
