package io.pqtrust.cli.contract;

import static java.util.Objects.requireNonNull;

import io.pqtrust.api.confidential.v1.Proof;
import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Failure;
import io.pqtrust.cli.command.Fields;
import io.pqtrust.cli.command.InputFile;
import io.pqtrust.cli.command.LabelledLines;
import io.pqtrust.cli.command.OutputFile;
import io.pqtrust.cli.command.OutputOption;
import io.pqtrust.cli.command.Text;
import io.pqtrust.cli.command.UserArgument;
import io.pqtrust.cli.command.WalletOption;
import io.pqtrust.client.HeldCredential;
import io.pqtrust.client.Proofs;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.Session;
import io.pqtrust.client.VerifiedUser;
import io.pqtrust.pki.proof.Challenge;
import io.pqtrust.pki.record.PartyNames;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "proof",
        description = {"Prove that you hold your key, or that a number is at least a threshold.", ProofCommands.CAVEAT},
        subcommands = {
            ProofCommands.Grant.class,
            ProofCommands.Inspect.class,
            ProofCommands.Ask.class,
            ProofCommands.Range.class,
            ProofCommands.Possession.class,
            ProofCheckCommand.class
        },
        footer = "pqtrust proof challenge --verifier library")
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
public final class ProofCommands {
    static final String CAVEAT = "Range proofs are experimental: they have had no outside review.";

    /** The challenge that is answered or checked. */
    static final class ChallengeOptions {
        @Option(
                names = "--verifier",
                required = true,
                paramLabel = "TEXT",
                description = "The name that the verifier goes by.")
        private String verifier;

        @Option(names = "--nonce", required = true, paramLabel = "TEXT", description = "From `proof challenge`.")
        private String nonce;

        Challenge challenge() {
            return new Challenge(verifier, nonce);
        }
    }

    @Command(
            name = "grant",
            description = {"As an issuer, write a credential for one proof about a holder's number.", CAVEAT},
            footer = {
                "pqtrust proof grant --as bank --to alice --attribute balance \\",
                "    --value-file balance.txt -o funds.credential"
            })
    static final class Grant implements Action {
        @Mixin
        private final ContractOptions.AsUser user = new ContractOptions.AsUser();

        @Option(
                names = "--to",
                required = true,
                paramLabel = "SERIAL|NAME",
                description = "The holder: " + UserArgument.MEANING)
        private String holder;

        @Option(
                names = "--attribute",
                required = true,
                paramLabel = "NAME",
                description = "What the number is, such as balance-eur.")
        private String attribute;

        @Option(
                names = "--value",
                paramLabel = "N",
                description = "A whole number from 0. Other users of this machine can see an argument.")
        private @Nullable String value;

        @Option(
                names = "--value-file",
                paramLabel = "FILE",
                description = "In place of that, a file that holds it, such as /dev/stdin.")
        private @Nullable Path valueFile;

        @Option(names = "--lifetime", paramLabel = "DURATION", description = "Such as 15m, 12h or 30d (default: 7d).")
        private Duration lifetime = Duration.ofDays(7);

        @Mixin
        private final OutputOption out = OutputOption.required("Gets the credential, sealed for the holder.");

        @Override
        public Exit run(Context context) {
            if ((value == null) == (valueFile == null)) {
                throw Failure.usage("give either --value or --value-file");
            }
            long number = value != null
                    ? wholeNumber("--value", value)
                    : wholeNumber("--value-file", InputFile.text(requireNonNull(valueFile)));
            OutputFile file = out.check(context);
            VerifiedUser found = user.find(holder, context);
            Proofs proofs = context.client().proofs().onChannel(user.channel);
            file.writePublic(proofs.grant(user.session(context), found, attribute, number, lifetime));
            context.note(CAVEAT);
            return context.result(
                    Fields.of("file", file)
                            .and("holder", PartyNames.of(found.identity()))
                            .and("attribute", attribute),
                    "Wrote " + file + ", which only " + found + " can open, and can use once");
        }
    }

    @Command(
            name = "inspect",
            description = "Show a credential that was granted to you, with its number.",
            footer = "pqtrust proof inspect funds.credential --as alice")
    static final class Inspect implements Action {
        @Parameters(paramLabel = "FILE", description = "The credential.")
        private Path file;

        @Mixin
        private final WalletOption wallet = new WalletOption();

        @Override
        public Exit run(Context context) {
            Session holder = wallet.session(context);
            HeldCredential credential = open(file, holder, context);
            Fields fields = Fields.of("attribute", credential.attribute())
                    .and("value", credential.value())
                    .and("issuer", credential.issuer())
                    .and("channel", credential.channel())
                    .and("expiresAt", Text.of(credential.expiresAt()))
                    .and("spent", context.client().proofs().isSpent(holder, credential));
            return context.result(fields, fields.lines());
        }
    }

    @Command(
            name = "challenge",
            description = "As a verifier, print a new nonce for a holder to answer. It needs no service.",
            footer = "pqtrust proof challenge --verifier library")
    static final class Ask implements Action {
        @Option(names = "--verifier", required = true, paramLabel = "TEXT", description = "The name that you go by.")
        private String verifier;

        @Override
        public Exit run(Context context) {
            Challenge challenge = Challenge.random(verifier);
            return context.result(
                    Fields.of("verifier", challenge.verifier()).and("nonce", challenge.nonce()), challenge.nonce());
        }
    }

    @Command(
            name = "range",
            description = {"Prove that a credential's number is at least a threshold. This spends it.", CAVEAT},
            footer = {
                "pqtrust proof range funds.credential --as alice --at-least 1200 \\",
                "    --verifier library --nonce 8c41e7d20b9a4f6385d1a07c3e92b5f4"
            })
    static final class Range implements Action {
        @Parameters(paramLabel = "FILE", description = "The credential.")
        private Path file;

        @Option(
                names = "--at-least",
                required = true,
                paramLabel = "N",
                description = "The threshold, which every member sees.")
        private String threshold;

        @Mixin
        private final ContractOptions.AsUser user = new ContractOptions.AsUser();

        @Mixin
        private final ChallengeOptions asked = new ChallengeOptions();

        @Override
        public Exit run(Context context) {
            long atLeast = wholeNumber("--at-least", threshold);
            Challenge challenge = asked.challenge();
            HeldCredential credential = open(file, user.session(context), context);
            Proofs proofs =
                    context.client().proofs().onChannel(user.channel.isEmpty() ? credential.channel() : user.channel);
            return print(
                    proofs.proveAtLeast(user.session(context), challenge, credential, atLeast)
                            .details(),
                    context);
        }
    }

    @Command(
            name = "possession",
            description = "Prove that you hold your certified identity key.",
            footer = "pqtrust proof possession --as alice --verifier library --nonce 8c41e7d20b9a4f6385d1a07c3e92b5f4")
    static final class Possession implements Action {
        @Mixin
        private final ContractOptions.AsUser user = new ContractOptions.AsUser();

        @Mixin
        private final ChallengeOptions asked = new ChallengeOptions();

        @Override
        public Exit run(Context context) {
            Challenge challenge = asked.challenge();
            Proofs proofs = context.client().proofs().onChannel(user.channel);
            return print(
                    proofs.provePossession(user.session(context), challenge).details(), context);
        }
    }

    /** The text is not quoted back, since it may be the secret number. */
    static long wholeNumber(String option, String text) {
        if (!text.strip().matches("[0-9]{1,19}") || new BigInteger(text.strip()).bitLength() >= Long.SIZE) {
            throw Failure.usage(option + " takes a whole number from 0 to " + Long.MAX_VALUE
                    + ", in digits alone; count cents for an amount");
        }
        return Long.parseLong(text.strip());
    }

    static Exit print(Proof proof, Context context) {
        LabelledLines lines = new LabelledLines()
                .add("result", proof.getValid() ? "valid" : "invalid: " + proof.getReason())
                .add("holder", proof.getHolder())
                .add("key", proof.getAlgorithm())
                .add("recorded", Text.of(proof.getTime()) + ", in transaction " + proof.getTxId());
        if (proof.hasRange()) {
            context.note(CAVEAT);
            lines.add(
                    "claim",
                    proof.getRange().getAttribute() + " is at least "
                            + proof.getRange().getAtLeast());
            lines.add("issuer", proof.getRange().getIssuer());
        }
        context.result(proof.toBuilder().clearPresentation().clearEvidence().build(), lines);
        return proof.getValid() ? Exit.SUCCESS : Exit.REFUSED;
    }

    private static HeldCredential open(Path file, Session holder, Context context) {
        try {
            return context.client().proofs().open(holder, InputFile.read(file));
        } catch (RefusedException e) {
            throw Failure.ofFile(file, e);
        }
    }
}
