package io.pqtrust.cli.exchange;

import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Failure;
import io.pqtrust.cli.command.Fields;
import io.pqtrust.cli.command.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import picocli.CommandLine.Option;

/** Which part of a long list to show. */
final class PageOptions {
    private static final int MAX_PAGE = 500;

    @Option(names = "--cursor", paramLabel = "CURSOR", description = "Go on from the page that gave this cursor.")
    String cursor = "";

    @Option(names = "--limit", paramLabel = "N", description = "Stop after this many (default: 50).")
    int limit = 50;

    /** @param nextCursor empty at the list's end */
    record Listing<T>(List<T> items, String nextCursor) {
        Exit print(String field, Table<?> table, Context context) {
            Fields result = Fields.of(field, items);
            context.result(nextCursor.isEmpty() ? result : result.and("nextCursor", nextCursor), table);
            if (!nextCursor.isEmpty()) {
                context.note("there are more; go on with --cursor " + nextCursor);
            }
            return Exit.SUCCESS;
        }
    }

    void check() {
        if (limit < 1) {
            throw Failure.usage("--limit is at least 1");
        }
    }

    /** Fetches pages, each by its cursor and size, up to the limit or the list's end. */
    static <P, T> Listing<T> read(
            String from,
            int limit,
            BiFunction<String, Integer, P> fetch,
            Function<P, List<T>> itemsOf,
            Function<P, String> nextCursorOf) {
        List<T> items = new ArrayList<>();
        String cursor = from;
        do {
            P page = fetch.apply(cursor, Math.min(MAX_PAGE, limit - items.size()));
            items.addAll(itemsOf.apply(page));
            cursor = nextCursorOf.apply(page);
        } while (!cursor.isEmpty() && items.size() < limit);
        return new Listing<>(items, cursor);
    }
}
