package io.pqtrust.client.internal;

import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.Function;

/** Follows a list's cursors, fetching each page when it is reached. */
public final class Pages {
    private Pages() {}

    public static <P, T> Iterable<T> of(
            Function<String, P> fetch, Function<P, List<T>> itemsOf, Function<P, String> nextCursorOf) {
        return () -> new Iterator<T>() {
            private Iterator<T> items = Collections.emptyIterator();
            private String cursor = "";
            private boolean lastPage;

            @Override
            public boolean hasNext() {
                while (!items.hasNext() && !lastPage) {
                    P page = fetch.apply(cursor);
                    items = itemsOf.apply(page).iterator();
                    cursor = nextCursorOf.apply(page);
                    lastPage = cursor.isEmpty();
                }
                return items.hasNext();
            }

            @Override
            public T next() {
                if (!hasNext()) {
                    throw new NoSuchElementException();
                }
                return items.next();
            }
        };
    }
}
