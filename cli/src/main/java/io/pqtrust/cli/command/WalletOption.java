package io.pqtrust.cli.command;

import io.pqtrust.client.PqTrustException;
import io.pqtrust.client.Session;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The wallet that a command acts with. */
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
public final class WalletOption {
    @Option(names = "--as", required = true, paramLabel = "NAME", description = "Your wallet.")
    public String name;

    private @Nullable Session session;

    /** Unlocks the wallet only once. */
    public Session session(Context context) {
        if (session == null) {
            session = open(name, context);
        }
        return session;
    }

    /** The SDK would renew by itself, but would not tell the user of a failure or a warning. */
    public static Session open(String name, Context context) {
        Session opened = context.client().session(name);
        opened.onPrekeyWarning(context::warn);
        try {
            opened.renewIfDue().forEach(warning -> context.warn("the wallet " + name + " was renewed, but " + warning));
        } catch (PqTrustException e) {
            context.warn("the wallet " + name + " expires at "
                    + Text.of(opened.wallet().kem().certificate().notAfter()) + ", and was not renewed: "
                    + e.getMessage());
        }
        return opened;
    }
}
