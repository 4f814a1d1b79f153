package io.pqtrust.kex.directory;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import java.util.Base64;
import java.util.UUID;

/**
 * A user's place in the directory's order. It names no certificate, so a renewal between two pages does not move it.
 *
 * @param member the organisation of the user's root, since another member may issue the same name and user id
 */
record SearchCursor(ByteString name, UUID userId, String member) {
    static SearchCursor before(byte[] name) {
        return new SearchCursor(ByteString.copyFrom(name), new UUID(0, 0), "");
    }

    static SearchCursor parse(String text) {
        String[] parts = text.split("\\.", -1);
        try {
            if (parts.length != 3) {
                throw new IllegalArgumentException("a cursor has three parts");
            }
            return new SearchCursor(
                    decode(parts[1]),
                    UUID.fromString(parts[0]),
                    decode(parts[2]).toStringUtf8());
        } catch (IllegalArgumentException e) {
            throw notOfThisSearch();
        }
    }

    static ProblemException notOfThisSearch() {
        return new ProblemException(
                ProblemCode.INVALID_REQUEST, "the cursor is not a nextCursor that this search gave");
    }

    @Override
    public String toString() {
        return userId + "." + encode(name) + "." + encode(ByteString.copyFromUtf8(member));
    }

    private static String encode(ByteString bytes) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes.toByteArray());
    }

    private static ByteString decode(String text) {
        return ByteString.copyFrom(Base64.getUrlDecoder().decode(text));
    }
}
