package io.pqtrust.cli.issuer;

import io.pqtrust.api.record.v1.Policy;
import io.pqtrust.cli.command.Failure;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What an issuer's policy and a trust list's have in common. An option that is not given changes nothing. */
public final class PolicyOptions {
    private static final int HIGHEST_LEVEL = 5;

    @Option(
            names = "--minimum-level",
            paramLabel = "N",
            description = "The lowest NIST level of a post-quantum key, from 1 to 5.")
    @Nullable
    Integer minimumLevel;

    @Option(
            names = "--allow-classical",
            arity = "0..1",
            fallbackValue = "true",
            paramLabel = "false",
            description = "Insecure against quantum computers: admit classical-only keys.")
    @Nullable
    Boolean classical;

    @Option(
            names = "--allow-experimental",
            arity = "0..1",
            fallbackValue = "true",
            paramLabel = "false",
            description = "Admit algorithms that are not standardised.")
    @Nullable
    Boolean experimental;

    public Policy applyTo(Policy policy) {
        if (minimumLevel != null && (minimumLevel < 1 || minimumLevel > HIGHEST_LEVEL)) {
            throw Failure.usage("--minimum-level must be from 1 to " + HIGHEST_LEVEL);
        }
        Policy.Builder changed = policy.toBuilder();
        Optional.ofNullable(minimumLevel).ifPresent(changed::setMinimumLevel);
        Optional.ofNullable(classical).ifPresent(changed::setAllowClassical);
        Optional.ofNullable(experimental).ifPresent(changed::setAllowExperimental);
        return changed.build();
    }

    public static String describe(Policy policy) {
        return "level " + Math.max(1, policy.getMinimumLevel()) + " and up"
                + (policy.getAllowClassical() ? ", classical too" : "")
                + (policy.getAllowExperimental() ? ", experimental too" : "");
    }
}
