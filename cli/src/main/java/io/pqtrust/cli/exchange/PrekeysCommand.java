package io.pqtrust.cli.exchange;

import io.pqtrust.api.kex.v1.PrekeyStock;
import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Fields;
import io.pqtrust.cli.command.WalletOption;
import io.pqtrust.client.Session;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "prekeys",
        description =
                "Top up a user's one-time prekeys and replace a used fallback prekey now, as other commands do unasked.",
        footer = "pqtrust exchange prekeys --as bob --stock 64")
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
final class PrekeysCommand implements Action {
    @Mixin
    private final WalletOption wallet = new WalletOption();

    @Option(
            names = "--stock",
            paramLabel = "N",
            description =
                    "How many one-time prekeys to keep from now on: a multiple of 4 up to 256, at first 8. 0 withdraws the fallback prekey too, so senders are refused unless they do without forward secrecy.")
    private @Nullable Integer size;

    @Option(
            names = "--replace",
            description =
                    "Replace the prekeys that another copy of the wallet has published, once that copy is out of use.")
    private boolean replace;

    @Override
    public Exit run(Context context) {
        Session session = wallet.session(context);
        if (replace) {
            session.replacePrekeys();
        }
        PrekeyStock stock = size == null ? session.topUpPrekeys() : session.topUpPrekeys(size);
        return context.result(
                Fields.of("available", stock.getAvailableCount())
                        .and("share", stock.getShare())
                        .and("fallback", stock.hasFallback()),
                wallet.name + " has " + describe(stock));
    }

    private static String describe(PrekeyStock stock) {
        String fallback = stock.getHosted() ? "a fallback prekey that kex-service keeps" : "a fallback prekey";
        if (stock.getShare() == 0) {
            return stock.hasFallback()
                    ? "only " + fallback
                    : "no prekeys, so senders are refused unless they do without forward secrecy";
        }
        return "%d prekeys, of which one sender may spend %d before the next top-up%s"
                .formatted(stock.getAvailableCount(), stock.getShare(), stock.hasFallback() ? ", and " + fallback : "");
    }
}
