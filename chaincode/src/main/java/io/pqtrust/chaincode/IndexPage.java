package io.pqtrust.chaincode;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import java.util.List;
import java.util.Optional;

/** One page of an index: the hex suffixes of the keys under a prefix. A cursor is the first suffix of the next page. */
record IndexPage(List<String> names, Optional<String> nextCursor) {
    /** The value of an index's key. Fabric takes an empty one for a deletion. */
    static final ByteString ENTRY = ByteString.copyFromUtf8("1");

    static IndexPage read(WorldState state, String prefix, String cursor, int size) {
        if (!cursor.matches("[0-9a-f]{0,64}")) {
            throw new ProblemException(
                    ProblemCode.INVALID_REQUEST, "the cursor is not a nextCursor that this contract gave");
        }
        List<String> names = state.range(prefix + cursor, prefix + "g", size + 1).keySet().stream()
                .map(key -> key.substring(prefix.length()))
                .toList();
        return new IndexPage(
                names.stream().limit(size).toList(), names.stream().skip(size).findFirst());
    }
}
