package io.pqtrust.cli.contract;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.confidential.v1.Proof;
import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Failure;
import io.pqtrust.cli.command.LookupWalletOption;
import io.pqtrust.cli.command.UserArgument;
import io.pqtrust.client.Directory;
import io.pqtrust.client.ProofOutcome;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.Catalogue;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "check",
        description = "As the verifier, check the answer to your challenge. Exits with 1 unless it shows what you ask.",
        footer = {
            "pqtrust proof check --verifier library --nonce 8c41e7d20b9a4f6385d1a07c3e92b5f4 \\",
            "    --holder alice --issuer bank --attribute balance --at-least 1200"
        })
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
final class ProofCheckCommand implements Action {
    @Mixin
    private final ProofCommands.ChallengeOptions asked = new ProofCommands.ChallengeOptions();

    @Option(
            names = "--holder",
            required = true,
            paramLabel = "SERIAL|NAME",
            description = "Who must have answered: " + UserArgument.MEANING)
    private String holder;

    @Option(
            names = "--issuer",
            paramLabel = "SERIAL|NAME",
            description = "For a range proof: whose credential it must be.")
    private @Nullable String issuer;

    @Option(names = "--attribute", paramLabel = "NAME", description = "For a range proof: what the number must be.")
    private @Nullable String attribute;

    @Option(
            names = "--at-least",
            paramLabel = "N",
            description = "For a range proof: the lowest threshold that will do.")
    private @Nullable String threshold;

    @Mixin
    private final LookupWalletOption asker = new LookupWalletOption();

    @Mixin
    private final ContractOptions.OnChannel where = new ContractOptions.OnChannel();

    @Override
    public Exit run(Context context) {
        if ((issuer == null) != (attribute == null) || (issuer == null) != (threshold == null)) {
            throw Failure.usage("a range proof means nothing without all of --issuer, --attribute and --at-least");
        }
        long atLeast = threshold == null ? 0 : ProofCommands.wholeNumber("--at-least", threshold);
        ProofOutcome outcome =
                context.client().proofs().onChannel(where.channel).outcome(asked.challenge());
        Proof proof = outcome.details();
        if (!proof.getValid()) {
            return ProofCommands.print(proof, context);
        }
        Directory directory = asker.directory(context);
        if (!outcome.isBy(UserArgument.find(holder, context.wallets(), directory))) {
            return refuse(proof, ProblemCode.NOT_A_PARTY, "another user than " + holder + " answered", context);
        }
        if (issuer == null && proof.hasRange()) {
            String reason =
                    "the answer is a range proof, and anyone can issue a credential; give --issuer, --attribute and --at-least";
            return refuse(proof, ProblemCode.BAD_PROOF, reason, context);
        }
        if (issuer != null
                && attribute != null
                && !outcome.showsAtLeast(UserArgument.find(issuer, context.wallets(), directory), attribute, atLeast)) {
            String reason = "it does not show that " + issuer + " puts " + attribute + " at " + atLeast + " or more";
            return refuse(proof, ProblemCode.BAD_PROOF, reason, context);
        }
        if (Catalogue.named(proof.getAlgorithm()).status() == Algorithm.Status.CLASSICAL) {
            context.warn(
                    "the holder's key is " + proof.getAlgorithm() + ", for which a quantum computer could answer too");
        }
        return ProofCommands.print(proof, context);
    }

    private static Exit refuse(Proof proof, ProblemCode code, String reason, Context context) {
        var refused = proof.toBuilder().setValid(false).setCode(code.text()).setReason(reason);
        return ProofCommands.print(refused.build(), context);
    }
}
