package io.pqtrust.cli;

import io.pqtrust.client.Session;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The wallet that a command acts with. */
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
final class OwnWallet {
    @Option(names = "--as", required = true, paramLabel = "NAME", description = "Required. Your wallet.")
    String name;

    private @Nullable Session session;

    /** Unlocks the wallet only once. */
    Session session(Context context) {
        if (session == null) {
            session = context.client().session(name);
        }
        return session;
    }
}
