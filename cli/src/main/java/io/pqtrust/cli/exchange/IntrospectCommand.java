package io.pqtrust.cli.exchange;

import io.pqtrust.api.kex.v1.Introspection;
import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.InputFile;
import io.pqtrust.cli.command.LookupWalletOption;
import io.pqtrust.cli.command.Text;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "introspect",
        description = "Check a token that a user presented to an application.",
        footer = "pqtrust introspect token.txt --audience payroll")
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
public final class IntrospectCommand implements Action {
    @Parameters(paramLabel = "FILE", description = "Holds the user's token, such as /dev/stdin.")
    private Path file;

    @Option(names = "--audience", required = true, paramLabel = "APP", description = "The application's name.")
    private String audience;

    @Mixin
    private final LookupWalletOption asker = new LookupWalletOption();

    @Override
    public Exit run(Context context) {
        // A token is printable ASCII, so this drops line ends and spaces.
        String token = InputFile.text(file).replaceAll("\\P{Graph}", "");
        Optional<Introspection> answer = asker.directory(context).introspect(token, audience);
        context.result(
                answer.orElseGet(Introspection::getDefaultInstance),
                answer.map(user -> "active: " + user.getUsername() + " (" + user.getSerial() + "), until "
                                + Text.of(Instant.ofEpochSecond(user.getExp())))
                        .orElse("not active: the token is unknown, expired, ended or for another audience"));
        return answer.isPresent() ? Exit.SUCCESS : Exit.REFUSED;
    }
}
