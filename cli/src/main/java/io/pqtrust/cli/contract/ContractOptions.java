package io.pqtrust.cli.contract;

import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.UserArgument;
import io.pqtrust.cli.command.WalletOption;
import io.pqtrust.client.Session;
import io.pqtrust.client.VerifiedUser;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What the commands that ask one channel share. */
final class ContractOptions {
    private ContractOptions() {}

    /** Which channel is meant. */
    static class OnChannel {
        @Option(names = "--channel", paramLabel = "NAME", description = "The channel (default: the adapter's first).")
        String channel = "";
    }

    /** The same, and who signs the request. */
    static final class AsUser extends OnChannel {
        @Mixin
        final WalletOption wallet = new WalletOption();

        Session session(Context context) {
            return wallet.session(context);
        }

        VerifiedUser find(String user, Context context) {
            return UserArgument.find(user, context.wallets(), session(context).directory());
        }

        List<VerifiedUser> find(List<String> users, Context context) {
            return users.stream().map(user -> find(user, context)).toList();
        }
    }
}
