package io.pqtrust.chaincode.fabric;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.pqtrust.api.ProblemException;
import io.pqtrust.chaincode.Contract;
import io.pqtrust.chaincode.WorldState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.hyperledger.fabric.protos.msp.SerializedIdentity;
import org.hyperledger.fabric.shim.Chaincode.Response;
import org.hyperledger.fabric.shim.ChaincodeStub;
import org.hyperledger.fabric.shim.ledger.KeyValue;
import org.hyperledger.fabric.shim.ledger.QueryResultsIterator;

/** A peer's ledger, as one invocation sees it. */
final class ShimState implements WorldState {
    private final ChaincodeStub stub;
    private final BulkState bulk;

    /** Reads do not see these writes, so they are buffered until the invocation ends. */
    private final Map<String, ByteString> writes = new LinkedHashMap<>();

    ShimState(ChaincodeStub stub, BulkState bulk) {
        this.stub = stub;
        this.bulk = bulk;
    }

    /** Hands the writes to the peer. */
    void flush() {
        bulk.write(stub, writes);
    }

    @Override
    public Optional<ByteString> get(String key) {
        return present(ByteString.copyFrom(stub.getState(key)));
    }

    @Override
    public List<Optional<ByteString>> getAll(List<String> keys) {
        return bulk.read(stub, keys).stream().map(ShimState::present).toList();
    }

    @Override
    public SortedMap<String, ByteString> range(String from, String to, int limit) {
        SortedMap<String, ByteString> entries = new TreeMap<>();
        try (QueryResultsIterator<KeyValue> results = stub.getStateByRange(from, to)) {
            for (Iterator<KeyValue> rest = results.iterator(); entries.size() < limit && rest.hasNext(); ) {
                KeyValue entry = rest.next();
                entries.put(entry.getKey(), ByteString.copyFrom(entry.getValue()));
            }
        }
        return entries;
    }

    @Override
    public void put(String key, ByteString value) {
        writes.put(key, value);
    }

    @Override
    public void delete(String key) {
        writes.remove(key);
        stub.delState(key);
    }

    @Override
    public Optional<ByteString> transientField(String name) {
        return Optional.ofNullable(stub.getTransient().get(name)).map(ByteString::copyFrom);
    }

    @Override
    public Optional<ByteString> getPrivate(String collection, String key) {
        return present(ByteString.copyFrom(stub.getPrivateData(collection, key)));
    }

    @Override
    public void putPrivate(String collection, String key, ByteString value) {
        stub.putPrivateData(collection, key, value.toByteArray());
    }

    @Override
    public boolean purge(String collection, String key) {
        boolean purges = transientField(Contract.CHANNEL_PURGES).isPresent();
        if (purges) {
            stub.purgePrivateData(collection, key);
        } else {
            stub.delPrivateData(collection, key);
        }
        return purges;
    }

    @Override
    public String channel() {
        return stub.getChannelId();
    }

    @Override
    public String transactionId() {
        return stub.getTxId();
    }

    @Override
    public ByteString invoke(String contract, String function, List<ByteString> arguments) {
        List<byte[]> input = new ArrayList<>();
        input.add(function.getBytes(UTF_8));
        arguments.forEach(argument -> input.add(argument.toByteArray()));
        Response response = stub.invokeChaincode(contract, input);
        if (response.getStatusCode() < ProblemEncoding.STATUS) {
            return response.getPayload() == null ? ByteString.EMPTY : ByteString.copyFrom(response.getPayload());
        }
        String message = String.valueOf(response.getMessage());
        Optional<ProblemException> refusal =
                response.getStatusCode() == ProblemEncoding.STATUS ? ProblemEncoding.parse(message) : Optional.empty();
        throw refusal.isPresent() ? refusal.get() : new IllegalStateException(contract + " failed: " + message);
    }

    @Override
    public void event(String name, ByteString payload) {
        stub.setEvent(name, payload.toByteArray());
    }

    @Override
    public String caller() {
        try {
            return SerializedIdentity.parseFrom(stub.getCreator()).getMspid();
        } catch (InvalidProtocolBufferException e) {
            throw new IllegalStateException("the peer passed on an unreadable identity", e);
        }
    }

    @Override
    public Instant time() {
        return stub.getTxTimestamp();
    }

    /** Fabric does not tell an absent key from an empty value. */
    private static Optional<ByteString> present(ByteString value) {
        return value.isEmpty() ? Optional.empty() : Optional.of(value);
    }
}
