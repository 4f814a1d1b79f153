package io.pqtrust.cli.exchange;

import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Fields;
import io.pqtrust.cli.command.Output;
import io.pqtrust.cli.command.Text;
import io.pqtrust.client.LoginToken;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What the commands that log a user in have in common. */
final class LoginOptions {
    @Option(
            names = "--audience",
            paramLabel = "APP",
            description = "The application that the token is for (default: kex-service itself).")
    @Nullable
    String audience;

    static Exit print(LoginToken token, Output output) {
        output.result(Fields.of("token", token.value()).and("expiresAt", token.expiresAt()), token.value());
        output.note("The token expires at " + Text.of(token.expiresAt()));
        return Exit.SUCCESS;
    }
}
