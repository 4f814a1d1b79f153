package io.pqtrust.cli;

import io.pqtrust.client.LoginToken;
import io.pqtrust.client.Session;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "login", description = "Sign a challenge with a user's identity key, and print the token.")
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
final class LoginCommand implements Action {
    @Parameters(paramLabel = "NAME", description = "The user's wallet.")
    String name;

    @Option(
            names = "--audience",
            paramLabel = "APP",
            description = "The application that the token is for (default: kex-service itself).")
    @Nullable
    String audience;

    @Override
    public Exit run(Context context) {
        Session session = context.client().session(name);
        LoginToken token = audience == null ? session.login() : session.login(audience);
        context.output().result(Fields.of("token", token.value()).and("expiresAt", token.expiresAt()), token.value());
        context.output().note("The token expires at " + Text.of(token.expiresAt()));
        return Exit.SUCCESS;
    }
}
