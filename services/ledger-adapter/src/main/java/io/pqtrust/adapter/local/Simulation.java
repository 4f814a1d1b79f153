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

    /** All that a run produced. Two runs agree when these are equal. */
    record Effects(ByteString result, Map<LocalChain.Key, ByteString> writes, ByteString event) {}

    private final LocalChain chain;
    private final LocalTransaction call;
    private final Map<LocalChain.Key, ByteString> writes = new HashMap<>();
    private ByteString event = ByteString.EMPTY;

    private Simulation(LocalChain chain, LocalTransaction call) {
        this.chain = chain;
        this.call = call;
    }

    static Effects run(LocalChain chain, LocalTransaction call) {
        var simulation = new Simulation(chain, call);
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

    private final class Namespace implements WorldState {
        private final String contract;

        Namespace(String contract) {
            this.contract = contract;
        }

        @Override
        public Optional<ByteString> get(String key) {
            return chain.get(new LocalChain.Key(contract, key));
        }

        @Override
        public SortedMap<String, ByteString> range(String from, String to) {
            return chain.range(contract, from, to);
        }

        @Override
        public void put(String key, ByteString value) {
            writes.put(new LocalChain.Key(contract, key), value);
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
