package io.pqtrust.cli.exchange;

import io.pqtrust.cli.command.Failure;
import io.pqtrust.cli.command.UserArgument;
import io.pqtrust.client.ExpectedSender;
import io.pqtrust.client.wallet.Wallets;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** From whom an envelope must come. */
final class ExpectedSenderOption {
    @Option(
            names = "--from",
            paramLabel = "SERIAL|NAME",
            description = "Refuse it unless this user sent it, who may have renewed or left: " + UserArgument.MEANING)
    @Nullable
    String from;

    Optional<ExpectedSender> expected(Wallets wallets) {
        return given().map(text -> UserArgument.identity(text, wallets)
                .map(ExpectedSender::of)
                .orElseGet(() -> ExpectedSender.named(text)));
    }

    /** As kex-service reads it, which knows no wallet. */
    Optional<String> forService(Wallets wallets) {
        return given().map(text ->
                UserArgument.identity(text, wallets).map(Object::toString).orElse(text));
    }

    /** An unset shell variable must not turn the check off. */
    private Optional<String> given() {
        if (from != null && from.isBlank()) {
            throw Failure.usage("--from is empty; give the sender's name or serial");
        }
        return Optional.ofNullable(from);
    }
}
