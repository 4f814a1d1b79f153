package io.pqtrust.cli.enroll;

import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Fields;
import io.pqtrust.cli.command.NoPasswordOption;
import io.pqtrust.client.Wallet;
import io.pqtrust.client.wallet.Wallets;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "wallet",
        description = "Look after a wallet.",
        subcommands = WalletCommands.Password.class,
        footer = "pqtrust wallet password alice")
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
public final class WalletCommands {
    @Command(
            name = "password",
            description = {
                "Set, change or remove a wallet's password. It needs no service.",
                "The current password is PQTRUST_WALLET_PASSWORD, and the new one PQTRUST_NEW_WALLET_PASSWORD; else they are typed."
                        + " For a wallet with no password of yours, PQTRUST_WALLET_PASSWORD may give the new one."
            },
            footer = "pqtrust wallet password alice")
    static final class Password implements Action {
        @Parameters(paramLabel = "NAME", description = "The wallet.")
        private String name;

        @Mixin
        private final NoPasswordOption noPassword = new NoPasswordOption();

        @Override
        public Exit run(Context context) {
            noPassword.apply(context);
            Wallets wallets = context.wallets();
            // An unfinished wallet is refused before the change, not after it.
            wallets.read(name);
            wallets.changePassword(name, context.passwords().toChange());
            Wallet wallet = wallets.read(name);
            EnrolledText.warnIfPlain(wallet, context.output());
            if (wallet.isEncrypted()) {
                context.note("Earlier copies of the wallet open as before. If one may have been seen, rekey.");
            }
            return context.result(
                    Fields.of("wallet", wallet.path()).and("encrypted", wallet.isEncrypted()),
                    (wallet.isEncrypted() ? "Set" : "Removed") + " the password of " + wallet.path());
        }
    }
}
