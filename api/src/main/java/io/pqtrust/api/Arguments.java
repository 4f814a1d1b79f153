package io.pqtrust.api;

import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Refuses an application's bad argument, as a service refuses a bad request. */
public final class Arguments {
    private Arguments() {}

    public static ProblemException invalid(String reason) {
        return new ProblemException(ProblemCode.INVALID_REQUEST, reason);
    }

    /** Refuses null, and a collection, a map or an array that holds one. */
    public static <T> T required(@Nullable T argument, String name) {
        if (argument == null) {
            throw invalid("the argument `" + name + "` is null");
        }
        if (holdsNull(argument)) {
            throw invalid("the argument `" + name + "` holds a null");
        }
        return argument;
    }

    private static boolean holdsNull(Object argument) {
        if (argument instanceof Map<?, ?> map) {
            return holdsNull(map.keySet()) || holdsNull(map.values());
        }
        if (argument instanceof Object[] array) {
            return holdsNull(Arrays.asList(array));
        }
        if (argument instanceof Collection<?> items) {
            // Some collections refuse to be asked whether they contain null.
            for (Object item : items) {
                if (item == null) {
                    return true;
                }
            }
        }
        return false;
    }
}
