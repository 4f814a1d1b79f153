package io.pqtrust.cli;

import io.pqtrust.api.kex.v1.PrekeyStock;
import io.pqtrust.client.Session;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "prekeys",
        description = "Top up a user's one-time prekeys now, as enroll, send and receive do unasked.")
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
final class PrekeysCommand implements Action {
    @Mixin
    final OwnWallet wallet = new OwnWallet();

    @Option(
            names = "--stock",
            paramLabel = "N",
            description =
                    "How many to keep from now on: a multiple of 4 up to 256, at first 32. 0 withdraws them, and gives up forward secrecy.")
    @Nullable
    Integer size;

    @Override
    public Exit run(Context context) {
        Session session = wallet.session(context);
        PrekeyStock stock = size == null ? session.topUpPrekeys() : session.topUpPrekeys(size);
        context.output()
                .result(
                        Fields.of("available", stock.getAvailableCount()).and("share", stock.getShare()),
                        stock.getShare() == 0
                                ? wallet.name + " has no prekeys, so keys sent to " + wallet.name
                                        + " have no forward secrecy"
                                : "%s has %d prekeys, of which one sender may spend %d before the next top-up"
                                        .formatted(wallet.name, stock.getAvailableCount(), stock.getShare()));
        return Exit.SUCCESS;
    }
}
