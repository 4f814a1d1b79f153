package io.pqtrust.adapter.local;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.ledger.v1.LocalTransaction;
import io.pqtrust.chaincode.Contract;
import io.pqtrust.chaincode.WorldState;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.stream.Collectors;

/** One run of a contract. As on Fabric, its writes are collected and not applied, so it cannot read them. */
final class Simulation {
    private static final Map<String, Contract> CONTRACTS =
            Contract.all().stream().collect(Collectors.toMap(Contract::name, contract -> contract));

    /** All that a run produced. */
    record Effects(ByteString result, Map<LocalChain.StateKey, ByteString> writes, ByteString event) {}

    private final String channel;
    private final CachedState.ReadSet reads;
    private final LocalTransaction call;
    private final Map<String, ByteString> transientFields;
    private final Map<LocalChain.StateKey, ByteString> writes = new HashMap<>();
    private ByteString event = ByteString.EMPTY;

    private Simulation(
            String channel, CachedState.ReadSet reads, LocalTransaction call, Map<String, ByteString> transientFields) {
        this.transientFields = transientFields;
        this.channel = channel;
        this.reads = reads;
        this.call = call;
    }

    static Effects run(
            String channel, CachedState.ReadSet reads, LocalTransaction call, Map<String, ByteString> transientFields) {
        var simulation = new Simulation(channel, reads, call, transientFields);
        ByteString result = simulation.execute(call.getContract(), call.getFunction(), call.getArgumentsList());
        return new Effects(result, simulation.writes, simulation.event);
    }

    private ByteString execute(String name, String function, List<ByteString> arguments) {
        Contract contract = CONTRACTS.get(name);
        if (contract == null) {
            throw new ProblemException(ProblemCode.UNKNOWN_ROUTE, "the local ledger has no contract " + name);
        }
        return contract.invoke(new Namespace(name), function, arguments);
    }

    private List<Optional<ByteString>> read(List<LocalChain.StateKey> keys) {
        return reads.getAll(keys).stream()
                .map(value -> value.isEmpty() ? Optional.<ByteString>empty() : Optional.of(value))
                .toList();
    }

    private final class Namespace implements WorldState {
        private final String contract;

        Namespace(String contract) {
            this.contract = contract;
        }

        @Override
        public Optional<ByteString> get(String key) {
            return getAll(List.of(key)).getFirst();
        }

        @Override
        public List<Optional<ByteString>> getAll(List<String> keys) {
            return read(keys.stream()
                    .map(key -> new LocalChain.StateKey(contract, key))
                    .toList());
        }

        @Override
        public SortedMap<String, ByteString> range(String from, String to, int limit) {
            return reads.range(new LocalChain.Range(contract, from, to, limit));
        }

        @Override
        public void put(String key, ByteString value) {
            writes.put(new LocalChain.StateKey(contract, key), value);
        }

        @Override
        public void delete(String key) {
            put(key, ByteString.EMPTY);
        }

        @Override
        public Optional<ByteString> transientField(String name) {
            return Optional.ofNullable(transientFields.get(name));
        }

        @Override
        public Optional<ByteString> getPrivate(String collection, String key) {
            return read(List.of(privateKey(collection, key))).getFirst();
        }

        @Override
        public void putPrivate(String collection, String key, ByteString value) {
            writes.put(privateKey(collection, key), value);
        }

        /** The state has no past versions. */
        @Override
        public boolean purge(String collection, String key) {
            putPrivate(collection, key, ByteString.EMPTY);
            return true;
        }

        private LocalChain.StateKey privateKey(String collection, String key) {
            return new LocalChain.StateKey(contract + "/" + collection, key);
        }

        @Override
        public String channel() {
            return channel;
        }

        @Override
        public String transactionId() {
            return call.getId();
        }

        @Override
        public ByteString invoke(String other, String function, List<ByteString> arguments) {
            return execute(other, function, arguments);
        }

        /** Fabric drops the event of a contract that another invoked. */
        @Override
        public void event(String name, ByteString payload) {
            if (contract.equals(call.getContract())) {
                event = payload;
            }
        }

        @Override
        public String caller() {
            return call.getCaller();
        }

        @Override
        public Instant time() {
            return Timestamps.toInstant(call.getTime());
        }
    }
}
