package io.pqtrust.cli.exchange;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.cli.command.Failure;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.Vault;
import java.util.function.Function;
import java.util.function.Supplier;
import picocli.CommandLine.Option;

/** The option that allows sending a key to a user who has no prekey. */
public final class NoForwardSecrecyOption {
    private static final String FLAG = "--allow-no-forward-secrecy";

    @Option(
            names = FLAG,
            description =
                    "Send even to a user who has no prekey. Whoever steals that user's KEM key, at any time, can then recover the key.")
    boolean allowed;

    /** Makes a change to the vault that sends a key to its readers. */
    public <T> T in(Vault vault, Function<Vault, T> change) {
        return suggested(() -> change.apply(allowed ? vault.allowingNoForwardSecrecy() : vault));
    }

    /** Runs a send and, if it is refused for lack of a prekey, suggests this option in the error. */
    static <T> T suggested(Supplier<T> sending) {
        try {
            return sending.get();
        } catch (RefusedException e) {
            throw suggestedFor(e);
        }
    }

    static RuntimeException suggestedFor(RefusedException e) {
        return e.is(ProblemCode.NO_PREKEY) ? Failure.of(e).noting("to do without it, give " + FLAG) : e;
    }
}
