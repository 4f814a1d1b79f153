package io.pqtrust.lab.rotation;

import com.google.protobuf.ByteString;
import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.chaincode.Contract;
import io.pqtrust.chaincode.WorldState;
import io.pqtrust.devstack.fabric.FabricNetwork;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;

/** The contract in this process, over a map, for one organisation. The local ledger runs only pqtrust's own contracts. */
record MemoryHost(Contract contract, String organisation, Map<String, ByteString> values) implements ContractHost {
    MemoryHost(Contract contract) {
        this(contract, FabricNetwork.ORG1, new HashMap<>());
    }

    @Override
    public Ledger.Endorsed endorse(
            String function, List<ByteString> arguments, Map<String, ByteString> transientFields) {
        var run = new Run(transientFields);
        return new Pending(contract.invoke(run, function, arguments), run.writes, values);
    }

    @Override
    public ByteString evaluate(String function, List<ByteString> arguments) {
        return endorse(function, arguments, Map.of()).result();
    }

    private record Pending(ByteString result, Map<String, ByteString> writes, Map<String, ByteString> values)
            implements Ledger.Endorsed {
        @Override
        public void submit() {
            values.putAll(writes);
        }
    }

    /** Offers what {@link RotationContract} uses, and refuses the rest. */
    private final class Run implements WorldState {
        private final Map<String, ByteString> writes = new HashMap<>();
        private final Map<String, ByteString> fields;

        Run(Map<String, ByteString> fields) {
            this.fields = fields;
        }

        @Override
        public Optional<ByteString> get(String key) {
            return Optional.ofNullable(values.get(key));
        }

        @Override
        public void put(String key, ByteString value) {
            writes.put(key, value);
        }

        @Override
        public Optional<ByteString> getPrivate(String collection, String key) {
            return get(collection + "\n" + key);
        }

        @Override
        public void putPrivate(String collection, String key, ByteString value) {
            put(collection + "\n" + key, value);
        }

        @Override
        public Optional<ByteString> transientField(String name) {
            return Optional.ofNullable(fields.get(name));
        }

        @Override
        public String caller() {
            return organisation;
        }

        @Override
        public String channel() {
            return FabricNetwork.CHANNEL;
        }

        @Override
        public SortedMap<String, ByteString> range(String from, String to, int limit) {
            throw absent("range queries");
        }

        @Override
        public void delete(String key) {
            throw absent("deletion");
        }

        @Override
        public boolean purge(String collection, String key) {
            throw absent("purging");
        }

        @Override
        public ByteString invoke(String other, String function, List<ByteString> arguments) {
            throw absent("other contracts");
        }

        @Override
        public void event(String name, ByteString payload) {
            throw absent("events");
        }

        @Override
        public Instant time() {
            throw absent("clock");
        }

        @Override
        public String transactionId() {
            throw absent("transaction ids");
        }

        private UnsupportedOperationException absent(String what) {
            return new UnsupportedOperationException(
                    "the lab's state in memory has no " + what + "; use --ledger fabric");
        }
    }
}
