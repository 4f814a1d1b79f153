package io.pqtrust.kit.serving;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;

/**
 * A request for one page of a list. The cursor is opaque to callers; it holds the key of the last row they saw.
 *
 * @param after that key, or empty for the first page
 */
public record Page(int limit, OptionalLong after) {
    private static final int DEFAULT_LIMIT = 50;
    static final int MAX_LIMIT = 500;

    public static Page of(int limit, String cursor) {
        if (limit < 0 || limit > MAX_LIMIT) {
            throw new ProblemException(ProblemCode.INVALID_REQUEST, "a page may have at most " + MAX_LIMIT + " items");
        }
        if (!cursor.matches("(c[0-9a-z]{1,12})?")) {
            throw new ProblemException(
                    ProblemCode.INVALID_REQUEST, "the cursor is not a nextCursor that this service gave");
        }
        return new Page(
                limit == 0 ? DEFAULT_LIMIT : limit,
                cursor.isEmpty()
                        ? OptionalLong.empty()
                        : OptionalLong.of(Long.parseLong(cursor.substring(1), Character.MAX_RADIX)));
    }

    /** How many rows to fetch: one more than fits shows that another page follows. */
    public int fetch() {
        return limit + 1;
    }

    public <T> List<T> items(List<T> fetched) {
        return fetched.subList(0, Math.min(limit, fetched.size()));
    }

    public <T> Optional<String> nextCursor(List<T> fetched, Function<T, Long> key) {
        return fetched.size() > limit ? Optional.of(cursor(key.apply(fetched.get(limit - 1)))) : Optional.empty();
    }

    /** The cursor that resumes after the row with this key. */
    public static String cursor(long key) {
        return "c" + Long.toString(key, Character.MAX_RADIX);
    }
}
