package io.pqtrust.cli.exchange;

import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.WalletOption;
import io.pqtrust.client.Session;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "login",
        description = "Sign a challenge with a user's identity key, and print the token.",
        footer = "pqtrust login alice --audience payroll")
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
public final class LoginCommand implements Action {
    @Parameters(paramLabel = "NAME", description = "The user's wallet.")
    private String name;

    @Mixin
    private final LoginOptions options = new LoginOptions();

    @Override
    public Exit run(Context context) {
        Session session = WalletOption.open(name, context);
        String audience = options.audience;
        return LoginOptions.print(audience == null ? session.login() : session.login(audience), context.output());
    }
}
