package io.pqtrust.cli.trust;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.record.v1.Policy;
import io.pqtrust.api.record.v1.TrustList;
import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Failure;
import io.pqtrust.cli.command.InputFile;
import io.pqtrust.cli.command.LabelledLines;
import io.pqtrust.cli.command.OutputFile;
import io.pqtrust.cli.command.OutputOption;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.pki.trust.Consortium;
import io.pqtrust.pki.trust.TrustListDraft;
import io.pqtrust.pki.trust.TrustListFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "trust",
        description = "Show and change the consortium's trust list.",
        subcommands = {
            TrustCommands.Show.class,
            TrustCommands.Init.class,
            TrustCommands.Change.class,
            TrustCommands.Sign.class,
            TrustCommands.Submit.class
        },
        footer = "pqtrust trust show")
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
public final class TrustCommands {
    @Command(
            name = "show",
            description =
                    "Show the ledger's newest trust list, which must descend from any that you pinned, or a file's.",
            footer = {"pqtrust trust show", "pqtrust trust show change.pem"})
    static final class Show implements Action {
        @Parameters(paramLabel = "FILE", arity = "0..1", description = "A trust list, fully signed or not.")
        private @Nullable Path file;

        @Mixin
        private final OutputOption out = OutputOption.optional("Gets the file that members pin.");

        @Override
        public Exit run(Context context) {
            Optional<OutputFile> copy = out.checkIfGiven(context);
            TrustListDraft list = file == null
                    ? TrustListDraft.of(context.client()
                            .governance()
                            .history(pinned(context).orElse(List.of())))
                    : read(file);
            copy.ifPresent(target -> target.writePublic(list.file()));
            return print(context, list);
        }
    }

    @Command(
            name = "init",
            description = "Write a new consortium's first trust list. No service is needed.",
            footer = {
                "pqtrust trust init banks --add-root root.pem --organisation Org1MSP \\",
                "    --key governance.key -o trust-list.pem"
            })
    static final class Init implements Action {
        @Parameters(paramLabel = "CONSORTIUM", description = "Its id, as the CA's PQTRUST_CONSORTIUM has it.")
        private String consortium;

        @Mixin
        private TrustEdits edits = new TrustEdits();

        @Mixin
        private GovernanceKeys keys = new GovernanceKeys();

        @Mixin
        private final OutputOption out = OutputOption.required("Gets the list.");

        @Override
        public Exit run(Context context) {
            OutputFile file = out.check(context);
            List<PrivateKey> signers = keys.given(context);
            TrustList.Builder first = TrustList.newBuilder()
                    .setConsortium(consortium)
                    .setThreshold(1)
                    .setPolicy(Policy.newBuilder().setMinimumLevel(1));
            signers.forEach(key ->
                    first.addGovernanceKeys(ByteString.copyFrom(key.publicKey().encoded())));
            return save(context, file, signed(edits.draft(List.of(), first.build(), context.passwords()), signers));
        }
    }

    @Command(
            name = "change",
            description = "Sign a change to the ledger's trust list and submit it, or write it for others to sign.",
            footer = {
                "pqtrust trust change --add-root bank-b.pem --organisation Org2MSP \\",
                "    --permitted-name 'O=Bank B' --key governance.key -o change.pem"
            })
    static final class Change implements Action {
        @Mixin
        private TrustEdits edits = new TrustEdits();

        @Mixin
        private GovernanceKeys keys = new GovernanceKeys();

        @Mixin
        private final OutputOption out = OutputOption.optional("Write the change here, and do not submit it.");

        @Override
        public Exit run(Context context) {
            Optional<OutputFile> file = out.checkIfGiven(context);
            List<Consortium> pinned = pinned(context)
                    .orElseThrow(
                            () -> Failure.usage(
                                    "a change starts from the trust list that you pinned; give it with --trust, or set PQTRUST_TRUST_LIST"));
            List<Consortium> history = context.client().governance().history(pinned);
            TrustList current = history.getLast().list();
            TrustListDraft next = edits.draft(history, current, context.passwords());
            if (next.content().list().toBuilder()
                    .setSequence(current.getSequence())
                    .build()
                    .equals(current)) {
                context.note("The trust list already says so; nothing was changed.");
                return print(context, TrustListDraft.of(history));
            }
            TrustListDraft draft = signed(next, keys.givenOrUsual(context));
            return file.isPresent() ? save(context, file.get(), draft) : submit(context, draft);
        }
    }

    @Command(
            name = "sign",
            description = "Add your signature to a trust list file. Read it first, with `trust show`.",
            footer = "pqtrust trust sign change.pem --key governance.key")
    static final class Sign implements Action {
        @Parameters(paramLabel = "FILE", description = "Is rewritten with the signature.")
        private Path file;

        @Mixin
        private GovernanceKeys keys = new GovernanceKeys();

        @Override
        public Exit run(Context context) {
            TrustListDraft draft = read(file);
            List<PrivateKey> signers = keys.givenOrUsual(context);
            if (signers.isEmpty()) {
                throw Failure.usage("give your governance key with --key");
            }
            return save(context, OutputFile.check(file, context), signed(draft, signers));
        }
    }

    @Command(
            name = "submit",
            description = "Put a fully signed trust list on the ledger.",
            footer = "pqtrust trust submit change.pem")
    static final class Submit implements Action {
        @Parameters(paramLabel = "FILE", description = "The trust list.")
        private Path file;

        @Override
        public Exit run(Context context) {
            return submit(context, read(file));
        }
    }

    /** A root alone says nothing of who governs, so it cannot vouch for what a change is built on. */
    private static Optional<List<Consortium>> pinned(Context context) {
        return context.trustFile()
                .filter(given -> InputFile.read(given, context.passwords(), TrustListFile::isTrustList))
                .or(() -> context.setting("PQTRUST_TRUST_LIST").map(Path::of))
                .map(file -> InputFile.read(file, TrustListFile::read));
    }

    private static TrustListDraft read(Path file) {
        return InputFile.read(file, TrustListDraft::read);
    }

    private static TrustListDraft signed(TrustListDraft draft, List<PrivateKey> keys) {
        TrustListDraft signed = draft;
        for (PrivateKey key : keys) {
            signed = signed.signedBy(key);
        }
        return signed;
    }

    private static Exit submit(Context context, TrustListDraft draft) {
        if (draft.missingSignatures() > 0) {
            throw new Failure(
                    Exit.REFUSED,
                    ProblemCode.BAD_SIGNATURE.text(),
                    "the list lacks " + draft.missingSignatures()
                            + " of its governance signatures; give --key, or write the change with -o and pass it around for `pqtrust trust sign`");
        }
        context.client().governance().submit(draft);
        return print(context, draft);
    }

    private static Exit save(Context context, OutputFile file, TrustListDraft draft) {
        file.writePublic(draft.file());
        context.note("Wrote " + file);
        return print(context, draft);
    }

    private static Exit print(Context context, TrustListDraft list) {
        int missing = list.missingSignatures();
        LabelledLines lines = TrustListText.lines(list.content());
        lines.add("signatures", missing == 0 ? "complete" : missing + " missing");
        return context.result(TrustListText.fields(list.content()).and("missingSignatures", missing), lines);
    }
}
