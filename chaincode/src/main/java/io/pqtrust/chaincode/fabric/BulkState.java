package io.pqtrust.chaincode.fabric;

import com.google.protobuf.ByteString;
import io.pqtrust.pki.record.Records;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.hyperledger.fabric.protos.peer.ChaincodeAdditionalParams;
import org.hyperledger.fabric.protos.peer.ChaincodeMessage;
import org.hyperledger.fabric.protos.peer.GetStateMultiple;
import org.hyperledger.fabric.protos.peer.GetStateMultipleResult;
import org.hyperledger.fabric.protos.peer.WriteBatchState;
import org.hyperledger.fabric.protos.peer.WriteRecord;
import org.hyperledger.fabric.shim.ChaincodeStub;

/**
 * Reads and writes many keys in one round trip, which Fabric 3.1 supports and the Java shim does not. An older peer is
 * asked for each key, and endorses the same result.
 */
record BulkState(ChaincodeAdditionalParams offer, Peer peer) {
    /** Sends a request of the running invocation, and gives the answer's payload. */
    interface Peer {
        ByteString ask(ChaincodeMessage.Type type, ByteString payload);
    }

    /** Each key's value, which is empty if it has none. */
    List<ByteString> read(ChaincodeStub stub, List<String> keys) {
        if (!offer.getUseGetMultipleKeys()) {
            return keys.stream().map(stub::getState).map(ByteString::copyFrom).toList();
        }
        List<ByteString> values = new ArrayList<>();
        for (List<String> part : parts(keys, offer.getMaxSizeGetMultipleKeys())) {
            ByteString answer = peer.ask(
                    ChaincodeMessage.Type.GET_STATE_MULTIPLE,
                    GetStateMultiple.newBuilder().addAllKeys(part).build().toByteString());
            values.addAll(Records.stored(GetStateMultipleResult.parser(), answer.toByteArray())
                    .getValuesList());
        }
        // A peer whose database fails answers with no values, and not with an error.
        if (values.size() != keys.size()) {
            throw new IllegalStateException("the peer gave " + values.size() + " values for " + keys.size() + " keys");
        }
        return values;
    }

    void write(ChaincodeStub stub, Map<String, ByteString> values) {
        if (!offer.getUseWriteBatch()) {
            values.forEach((key, value) -> stub.putState(key, value.toByteArray()));
            return;
        }
        for (List<String> part : parts(List.copyOf(values.keySet()), offer.getMaxSizeWriteBatch())) {
            var batch = WriteBatchState.newBuilder();
            part.forEach(key -> batch.addRecBuilder()
                    .setType(WriteRecord.Type.PUT_STATE)
                    .setKey(key)
                    .setValue(values.get(key)));
            peer.ask(ChaincodeMessage.Type.WRITE_BATCH_STATE, batch.build().toByteString());
        }
    }

    private static List<List<String>> parts(List<String> keys, int most) {
        // The peer's limit is unsigned.
        int size = most > 0 ? Math.min(most, keys.size()) : keys.size();
        return IntStream.iterate(0, from -> from < keys.size(), from -> from + size)
                .mapToObj(from -> keys.subList(from, Math.min(keys.size(), from + size)))
                .toList();
    }
}
