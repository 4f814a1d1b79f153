package io.pqtrust.cli.enroll;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Fields;
import io.pqtrust.cli.command.OutputFile;
import io.pqtrust.cli.command.OutputOption;
import io.pqtrust.cli.command.WalletKeyOption;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.pki.x509.PrivateKeyFile;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "key",
        description = "Export a wallet's private keys, or use the CA's custody.",
        subcommands = {
            KeyCommands.Export.class,
            CustodyCommands.Create.class,
            CustodyCommands.Recover.class,
            CustodyCommands.Destroy.class
        },
        footer = "pqtrust key export alice --identity -o alice-key.pem")
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
public final class KeyCommands {
    @Command(
            name = "export",
            description = {
                "Write a private key as PKCS#8 PEM.",
                "Its password is PQTRUST_KEY_PASSWORD, else PQTRUST_WALLET_PASSWORD, else typed."
            },
            footer = "pqtrust key export alice --identity -o alice-key.pem")
    static final class Export implements Action {
        @Parameters(paramLabel = "NAME", description = "The wallet.")
        private String name;

        @ArgGroup(multiplicity = "1")
        private WalletKeyOption which;

        @Option(names = "--no-password", description = "Insecure: write the key unencrypted.")
        private boolean noPassword;

        @Mixin
        private final OutputOption out = OutputOption.required("Gets the key.");

        @Override
        public Exit run(Context context) {
            OutputFile file = out.check(context);
            UnlockedWallet wallet = context.wallets().unlock(name);
            PrivateKey key = which.identity ? wallet.identityKey() : wallet.kemKey();
            Optional<char[]> password = noPassword
                    ? Optional.empty()
                    : Optional.of(context.passwords().toExportKey());
            // No other tool knows a pair as one key.
            String pem = Stream.concat(Stream.of(key.primary()), key.alternative().stream())
                    .map(half -> password.map(secret -> PrivateKeyFile.encrypted(half, secret))
                            .orElseGet(() -> PrivateKeyFile.unencrypted(half)))
                    .collect(Collectors.joining());
            file.writeSecret(pem.getBytes(US_ASCII));
            if (noPassword) {
                context.warn(file + " is not encrypted, so whoever can read it has the key");
            }
            context.note("Wrote the " + key + " of " + name + " to " + file);
            return context.result(
                    Fields.of("file", file).and("algorithm", key.algorithm()).and("encrypted", !noPassword));
        }
    }
}
