package io.pqtrust.cli.exchange;

import io.pqtrust.api.kex.v1.DeliveryState;
import io.pqtrust.api.kex.v1.Exchange;
import io.pqtrust.api.kex.v1.ListExchangesRequest;
import io.pqtrust.api.kex.v1.ListExchangesResponse;
import io.pqtrust.api.kex.v1.WatchExchangesRequest;
import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Failure;
import io.pqtrust.cli.command.Output;
import io.pqtrust.cli.command.Table;
import io.pqtrust.cli.command.Text;
import io.pqtrust.cli.command.WalletOption;
import io.pqtrust.client.InboxWatch;
import io.pqtrust.client.Session;
import java.time.Duration;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Shows an inbox, as the service reports it. */
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
final class InboxCommands {
    private InboxCommands() {}

    static final class Selection {
        @Mixin
        private final WalletOption wallet = new WalletOption();

        @Option(
                names = "--cursor",
                paramLabel = "CURSOR",
                description = "Start after the envelope or the page with this cursor.")
        private String cursor = "";

        @Option(
                names = "--waiting",
                description = "Leave out what this device has acknowledged, or has lost the prekey for.")
        private boolean waiting;

        @Option(names = "--limit", paramLabel = "N", description = "Stop after this many envelopes.")
        private int limit = Integer.MAX_VALUE;

        Session session(Context context) {
            if (limit < 1) {
                throw Failure.usage("--limit is at least 1");
            }
            return wallet.session(context);
        }
    }

    @Command(
            name = "list",
            description = "List the envelopes sent to this device of a user, in ledger order.",
            footer = "pqtrust exchange list --as bob --waiting")
    static final class Listing implements Action {
        @Mixin
        private Selection selection = new Selection();

        @Override
        public Exit run(Context context) {
            Session session = selection.session(context);
            PageOptions.Listing<Exchange> inbox = PageOptions.read(
                    selection.cursor,
                    selection.limit,
                    (cursor, limit) -> session.inbox(ListExchangesRequest.newBuilder()
                            .setCursor(cursor)
                            .setWaiting(selection.waiting)
                            .setLimit(limit)
                            .build()),
                    ListExchangesResponse::getExchangesList,
                    ListExchangesResponse::getNextCursor);
            var table = new Table<>(inbox.items())
                    .column("ID", Exchange::getId)
                    .column("SENT", Exchange::getTime)
                    .column("STATE", InboxCommands::state)
                    .column("SENDER", Exchange::getSenderSubject);
            return inbox.print("exchanges", table, context);
        }
    }

    @Command(
            name = "watch",
            description = "Print a line for each envelope in the inbox, and for each that arrives, until stopped.",
            footer = "pqtrust exchange watch --as bob --waiting --limit 1")
    static final class Watch implements Action {
        private static final Duration WAIT = Duration.ofHours(1);

        @Mixin
        private Selection selection = new Selection();

        @Override
        public Exit run(Context context) {
            Output output = context.output();
            WatchExchangesRequest from = WatchExchangesRequest.newBuilder()
                    .setCursor(selection.cursor)
                    .setWaiting(selection.waiting)
                    .build();
            try (InboxWatch watch = selection.session(context).watch(from)) {
                for (int printed = 0; printed < selection.limit; ) {
                    Optional<Exchange> next = watch.next(WAIT);
                    if (next.isPresent()) {
                        output.result(next.get(), line(next.get()));
                        output.requireDelivered();
                        printed++;
                    }
                }
            }
            return Exit.SUCCESS;
        }
    }

    private static String line(Exchange item) {
        return String.join(
                        "  ",
                        item.getCursor(),
                        item.getId(),
                        Text.of(item.getTime()),
                        state(item),
                        item.getSenderSubject())
                .stripTrailing();
    }

    private static String state(Exchange item) {
        return item.getState() == DeliveryState.DELIVERY_STATE_PREKEYS_LOST ? "lost" : DeliveryText.of(item.getState());
    }
}
