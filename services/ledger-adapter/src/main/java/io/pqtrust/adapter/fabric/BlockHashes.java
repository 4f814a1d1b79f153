package io.pqtrust.adapter.fabric;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.pqtrust.adapter.ledger.Block;
import io.pqtrust.adapter.ledger.HashedBlock;
import io.pqtrust.crypto.Sha256;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.DEROctetString;
import org.bouncycastle.asn1.DERSequence;
import org.hyperledger.fabric.protos.common.BlockHeader;

/** Recomputes a Fabric block's hashes. */
final class BlockHashes {
    private BlockHashes() {}

    static HashedBlock of(org.hyperledger.fabric.protos.common.Block raw) {
        BlockHeader header = raw.getHeader();
        byte[] data = Sha256.of(raw.getData().getDataList().stream()
                .map(ByteString::toByteArray)
                .toArray(byte[][]::new));
        try {
            return new HashedBlock(
                    BlockParser.parse(raw),
                    hash(header),
                    header.getPreviousHash(),
                    header.getDataHash().equals(ByteString.copyFrom(data)));
        } catch (InvalidProtocolBufferException e) {
            return new HashedBlock(
                    new Block(header.getNumber(), List.of()), hash(header), header.getPreviousHash(), false);
        }
    }

    private static ByteString hash(BlockHeader header) {
        var fields = new DERSequence(new ASN1Encodable[] {
            new ASN1Integer(header.getNumber()),
            new DEROctetString(header.getPreviousHash().toByteArray()),
            new DEROctetString(header.getDataHash().toByteArray())
        });
        try {
            return ByteString.copyFrom(Sha256.of(fields.getEncoded()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
