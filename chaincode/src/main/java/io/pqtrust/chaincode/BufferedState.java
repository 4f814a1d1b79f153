package io.pqtrust.chaincode;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import io.pqtrust.pki.record.Records;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Gives a batch read-your-writes semantics, which the ledger lacks. */
final class BufferedState {
    private final WorldState state;
    private final Map<String, Optional<ByteString>> seen = new HashMap<>();

    BufferedState(WorldState state) {
        this.state = state;
    }

    Optional<ByteString> get(String key) {
        return seen.computeIfAbsent(key, state::get);
    }

    <T extends Message> Optional<T> get(String key, Parser<T> parser) {
        return get(key).map(bytes -> Records.stored(parser, bytes.toByteArray()));
    }

    /** Fetches these keys in one round trip. */
    void preload(List<String> keys) {
        Iterator<Optional<ByteString>> values = state.getAll(keys).iterator();
        keys.forEach(key -> seen.putIfAbsent(key, values.next()));
    }

    void put(String key, Message value) {
        ByteString bytes = value.toByteString();
        seen.put(key, Optional.of(bytes));
        state.put(key, bytes);
    }
}
