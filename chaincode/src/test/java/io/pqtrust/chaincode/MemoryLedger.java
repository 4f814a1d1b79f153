package io.pqtrust.chaincode;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;

/** The contracts on maps, with Fabric's restriction that a transaction does not read its own writes. */
public final class MemoryLedger {
    public static final String CHANNEL = "memory";

    /** Starts the keys of private data. */
    public static final String PRIVATE = "~";

    private final Clock clock;
    private final Map<String, SortedMap<String, ByteString>> committed = new TreeMap<>();
    private final List<Map.Entry<String, ByteString>> events = new ArrayList<>();

    private Footprint latest = new Footprint();

    /** What one transaction read and wrote, as {@code CONTRACT:KEY}, and how often it asked the ledger for values. */
    static final class Footprint {
        final Set<String> reads = new TreeSet<>();
        final Map<String, ByteString> writes = new TreeMap<>();
        int roundTrips;
    }

    public MemoryLedger(Clock clock) {
        this.clock = clock;
        Contract.all().forEach(contract -> committed.put(contract.name(), new TreeMap<>()));
    }

    public ByteString submit(String organisation, String contract, String function, List<ByteString> arguments) {
        return submit(organisation, contract, function, arguments, Map.of());
    }

    public synchronized ByteString submit(
            String organisation,
            String contract,
            String function,
            List<ByteString> arguments,
            Map<String, ByteString> transientFields) {
        latest = new Footprint();
        var transaction = new Transaction(organisation, contract, clock.instant(), transientFields);
        ByteString result = transaction.run(function, arguments);
        transaction.writes.forEach((key, value) -> latest.writes.put(contract + ":" + key, value));
        committed.get(contract).putAll(transaction.writes);
        committed.get(contract).values().removeIf(ByteString::isEmpty);
        events.addAll(transaction.emitted);
        return result;
    }

    public synchronized ByteString evaluate(
            String organisation, String contract, String function, List<ByteString> arguments) {
        latest = new Footprint();
        return new Transaction(organisation, contract, clock.instant(), Map.of()).run(function, arguments);
    }

    synchronized Footprint latest() {
        return latest;
    }

    /** Another ledger that starts from this one's state. */
    public synchronized MemoryLedger copy() {
        var copy = new MemoryLedger(clock);
        committed.forEach((contract, values) -> copy.committed.get(contract).putAll(values));
        return copy;
    }

    /** Stores a value with no contract's say, as an earlier release may have left it. */
    synchronized void put(String contract, String key, ByteString value) {
        committed.get(contract).put(key, value);
    }

    /** A copy of each contract's keys and values. */
    public synchronized Map<String, Map<String, ByteString>> state() {
        Map<String, Map<String, ByteString>> copy = new TreeMap<>();
        committed.forEach((contract, values) -> copy.put(contract, new TreeMap<>(values)));
        return copy;
    }

    /** The name and payload of each committed event. */
    public synchronized List<Map.Entry<String, ByteString>> events() {
        return List.copyOf(events);
    }

    private final class Transaction implements WorldState {
        private final String caller;
        private final String contract;
        private final Instant time;
        private final Map<String, ByteString> transientFields;
        private final Map<String, ByteString> writes = new HashMap<>();
        private final List<Map.Entry<String, ByteString>> emitted = new ArrayList<>();

        Transaction(String caller, String contract, Instant time, Map<String, ByteString> transientFields) {
            this.transientFields = transientFields;
            this.caller = caller;
            this.contract = contract;
            this.time = time;
        }

        ByteString run(String function, List<ByteString> arguments) {
            return Contract.all().stream()
                    .filter(candidate -> candidate.name().equals(contract))
                    .findFirst()
                    .orElseThrow()
                    .invoke(this, function, arguments);
        }

        @Override
        public Optional<ByteString> get(String key) {
            return getAll(List.of(key)).get(0);
        }

        @Override
        public List<Optional<ByteString>> getAll(List<String> keys) {
            latest.roundTrips++;
            keys.forEach(key -> latest.reads.add(contract + ":" + key));
            return keys.stream()
                    .map(key -> Optional.ofNullable(committed.get(contract).get(printable(key))))
                    .toList();
        }

        @Override
        public SortedMap<String, ByteString> range(String from, String to, int limit) {
            SortedMap<String, ByteString> entries = new TreeMap<>();
            committed.get(contract).subMap(printable(from), printable(to)).entrySet().stream()
                    .limit(limit)
                    .forEach(entry -> entries.put(entry.getKey(), entry.getValue()));
            return entries;
        }

        @Override
        public void delete(String key) {
            writes.put(printable(key), ByteString.EMPTY);
        }

        @Override
        public Optional<ByteString> transientField(String name) {
            return Optional.ofNullable(transientFields.get(name));
        }

        @Override
        public Optional<ByteString> getPrivate(String collection, String key) {
            return get(PRIVATE + collection + "/" + key);
        }

        @Override
        public void putPrivate(String collection, String key, ByteString value) {
            put(PRIVATE + collection + "/" + key, value);
        }

        @Override
        public boolean purge(String collection, String key) {
            delete(PRIVATE + collection + "/" + key);
            return true;
        }

        @Override
        public String channel() {
            return CHANNEL;
        }

        @Override
        public String transactionId() {
            return "transaction at " + time;
        }

        @Override
        public void put(String key, ByteString value) {
            assertThat(value.isEmpty())
                    .as("Fabric takes an empty value for a deletion")
                    .isFalse();
            writes.put(printable(key), value);
        }

        @Override
        public ByteString invoke(String other, String function, List<ByteString> arguments) {
            var inner = new Transaction(caller, other, time, transientFields);
            ByteString result = inner.run(function, arguments);
            assertThat(inner.writes).as("one contract only reads another").isEmpty();
            return result;
        }

        @Override
        public void event(String name, ByteString payload) {
            emitted.add(Map.entry(name, payload));
        }

        @Override
        public String caller() {
            return caller;
        }

        @Override
        public Instant time() {
            return time;
        }

        private static String printable(String key) {
            assertThat(key).matches("[ -~]+");
            return key;
        }
    }
}
