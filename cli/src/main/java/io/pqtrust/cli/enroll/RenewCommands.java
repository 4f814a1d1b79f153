package io.pqtrust.cli.enroll;

import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Failure;
import io.pqtrust.client.Enrolled;
import io.pqtrust.client.NotAnchoredException;
import io.pqtrust.client.RekeyOptions;
import io.pqtrust.client.UnreachableException;
import io.pqtrust.crypto.Algorithm;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What a user does for their own wallet, with no token. */
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
public final class RenewCommands {
    private RenewCommands() {}

    @Command(
            name = "renew",
            description = "Get new certificates for a wallet's keys. The old ones stay valid.",
            footer = "pqtrust renew alice")
    public static final class Renew implements Action {
        @Parameters(paramLabel = "NAME", description = "The wallet.")
        private String name;

        @Override
        public Exit run(Context context) {
            return finishing("Renewed", context, () -> context.client().renew(name));
        }
    }

    @Command(
            name = "rekey",
            description = {
                "Replace a wallet's keys. It keeps the old ones, to open what was sent to them.",
                "A post-quantum algorithm cannot give way to a classical one, nor a standard or hybrid one to an experimental one."
            },
            footer = "pqtrust rekey alice --sig ML-DSA-87 --kem ML-KEM-1024")
    public static final class Rekey implements Action {
        @Parameters(paramLabel = "NAME", description = "The wallet.")
        private String name;

        @Option(names = "--sig", paramLabel = "ALG", description = "The identity key's algorithm (default: as before).")
        private @Nullable Algorithm signature;

        @Option(names = "--kem", paramLabel = "ALG", description = "The KEM key's algorithm (default: as before).")
        private @Nullable Algorithm kem;

        @Option(names = "--keep-old", description = "Do not revoke the old certificates as superseded.")
        private boolean keepOld;

        @Override
        public Exit run(Context context) {
            return finishing("Rekeyed", context, () -> context.client().rekey(name, options()));
        }

        private RekeyOptions options() {
            RekeyOptions options = keepOld ? RekeyOptions.defaults().keepingOld() : RekeyOptions.defaults();
            options = signature == null ? options : options.withSignature(signature);
            return kem == null ? options : options.withKem(kem);
        }
    }

    private static Exit finishing(String verb, Context context, Supplier<Enrolled> renewal) {
        try {
            return EnrolledText.show(verb, renewal.get(), context.output());
        } catch (UnreachableException | NotAnchoredException e) {
            throw Failure.of(e).noting("the same command will take up from here");
        }
    }
}
