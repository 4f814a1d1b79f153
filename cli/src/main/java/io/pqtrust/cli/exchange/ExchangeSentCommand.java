package io.pqtrust.cli.exchange;

import io.pqtrust.api.kex.v1.Exchange;
import io.pqtrust.api.kex.v1.ExchangeRecipient;
import io.pqtrust.api.kex.v1.ListSentExchangesRequest;
import io.pqtrust.api.kex.v1.ListSentExchangesResponse;
import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Table;
import io.pqtrust.cli.command.WalletOption;
import io.pqtrust.client.Session;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "sent",
        description = "List the envelopes that a user has sent, newest first, with a line for each recipient.",
        footer = "pqtrust exchange sent --as alice --limit 10")
final class ExchangeSentCommand implements Action {
    private record Line(Exchange exchange, ExchangeRecipient recipient) {}

    @Mixin
    private final WalletOption wallet = new WalletOption();

    @Mixin
    private final PageOptions paging = new PageOptions();

    @Override
    public Exit run(Context context) {
        paging.check();
        Session session = wallet.session(context);
        PageOptions.Listing<Exchange> sent = PageOptions.read(
                paging.cursor,
                paging.limit,
                (cursor, limit) -> session.sent(ListSentExchangesRequest.newBuilder()
                        .setCursor(cursor)
                        .setLimit(limit)
                        .build()),
                ListSentExchangesResponse::getExchangesList,
                ListSentExchangesResponse::getNextCursor);
        List<Line> lines = sent.items().stream()
                .flatMap(exchange ->
                        exchange.getRecipientsList().stream().map(recipient -> new Line(exchange, recipient)))
                .toList();
        return sent.print(
                "exchanges",
                new Table<>(lines)
                        .column("ID", line -> line.exchange().getId())
                        .column("SENT", line -> line.exchange().getTime())
                        .column(
                                "STATE",
                                line -> DeliveryText.of(line.recipient().getState()))
                        .column("RECIPIENT", line -> line.recipient().getSubject()),
                context);
    }
}
