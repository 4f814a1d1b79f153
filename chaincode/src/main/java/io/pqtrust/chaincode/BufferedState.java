package io.pqtrust.chaincode;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import io.pqtrust.api.record.v1.Signed;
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

    /** Fetches those of these keys that have not been read yet, in one round trip. */
    void preload(List<String> keys) {
        List<String> unread =
                keys.stream().filter(key -> !seen.containsKey(key)).distinct().toList();
        if (!unread.isEmpty()) {
            Iterator<Optional<ByteString>> values = state.getAll(unread).iterator();
            unread.forEach(key -> seen.put(key, values.next()));
        }
    }

    /** Stores enough of a record to recognise it again. Its signature is in the block, among the arguments. */
    void putPayload(String key, Signed record) {
        put(key, record.toBuilder().clearSignature().build());
    }

    void put(String key, Message value) {
        ByteString bytes = value.toByteString();
        seen.put(key, Optional.of(bytes));
        state.put(key, bytes);
    }
}
