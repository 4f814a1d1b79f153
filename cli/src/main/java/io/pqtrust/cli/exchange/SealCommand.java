package io.pqtrust.cli.exchange;

import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Failure;
import io.pqtrust.cli.command.Fields;
import io.pqtrust.cli.command.LabelledLines;
import io.pqtrust.cli.command.LookupWalletOption;
import io.pqtrust.cli.command.OutputOption;
import io.pqtrust.cli.command.Progress;
import io.pqtrust.cli.command.UserArgument;
import io.pqtrust.cli.command.WalletOption;
import io.pqtrust.client.Directory;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.SealedFiles;
import io.pqtrust.client.SendOptions;
import io.pqtrust.client.Session;
import io.pqtrust.client.SharedKey;
import io.pqtrust.client.SignedFiles;
import io.pqtrust.client.VerifiedUser;
import io.pqtrust.pki.envelope.SealedEnvelope;
import java.io.IOException;
import java.nio.file.CopyOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "seal",
        description = {
            "Encrypt a file for one or more users, as CMS. With --from it is signed, and forward secret.",
            SealCommand.ANONYMOUS
        },
        footer = "pqtrust seal report.pdf --from alice --to 'O=Bank B,CN=Bob' -o report.p7m")
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
public final class SealCommand implements Action {
    static final String ANONYMOUS =
            "Without --from, a file does not show who sealed it, and has no forward secrecy: whoever later gets a recipient's KEM key can open it.";

    @Parameters(paramLabel = "FILE", description = "What to seal, such as /dev/stdin.")
    private Path file;

    @Option(names = "--from", paramLabel = "NAME", description = "The sender's wallet, which signs the file.")
    private @Nullable String from;

    @Option(
            names = "--to",
            required = true,
            paramLabel = "SERIAL|NAME",
            description = "Repeatable. A recipient: " + UserArgument.MEANING)
    private List<String> to;

    @Option(
            names = "--context",
            paramLabel = "TEXT",
            description = "With --from: a note for the recipients alone, such as the file's name.")
    private @Nullable String note;

    @Option(
            names = "--lifetime",
            paramLabel = "DURATION",
            description = "With --from: how long its key can be fetched, such as 12h or 7d (default and most: 30d).")
    private @Nullable Duration lifetime;

    @Mixin
    private final NoForwardSecrecyOption noForwardSecrecy = new NoForwardSecrecyOption();

    @Mixin
    private final LookupWalletOption asker = new LookupWalletOption();

    @Mixin
    private final OutputOption output = OutputOption.required("Gets the sealed file.");

    @Override
    public Exit run(Context context) {
        if (from == null && (note != null || lifetime != null)) {
            throw Failure.usage("--context and --lifetime need --from, since an anonymous file has no envelope");
        }
        if (from != null && asker.wallet != null && !from.equals(asker.wallet)) {
            throw Failure.usage("with --from, that wallet finds the recipients; leave out --as");
        }
        FileArguments files = FileArguments.check(file, output.path(), context);
        try {
            return from == null ? sealAnonymously(files, context) : sign(files, from, context);
        } catch (IOException e) {
            throw files.failed("seal", e);
        }
    }

    private Exit sign(FileArguments files, String wallet, Context context) throws IOException {
        SendOptions usual = SendOptions.of(Objects.requireNonNullElse(note, ""))
                .withLifetime(Objects.requireNonNullElse(lifetime, SealedEnvelope.MAX_LIFETIME));
        Session sender = WalletOption.open(wallet, context);
        List<VerifiedUser> recipients = recipients(sender.directory(), context);
        SharedKey sent;
        try (Progress progress = Progress.of(context.output(), "Sealing", files.size())) {
            SignedFiles signed = sender.files().withProgress(progress::advance);
            sent = (context.options().force ? signed.replacing() : signed)
                    .seal(
                            files.in(),
                            files.out(),
                            recipients,
                            noForwardSecrecy.allowed ? usual.allowingNoForwardSecrecy() : usual);
        } catch (RefusedException e) {
            throw NoForwardSecrecyOption.suggestedFor(e);
        }
        KeyReport.warnOfRecipients(sent, context);
        LabelledLines lines = new LabelledLines().add("file", files.out()).add("envelope", sent.id());
        sent.peers().forEach(peer -> lines.add("to", peer));
        lines.add("fetch by", sent.expiresAt()).add("secrecy", KeyReport.secrecy(sent.prekeyKind()));
        return context.result(
                Fields.of("file", files.out())
                        .and("id", sent.id())
                        .and("to", sent.peers(), KeyReport::of)
                        .and("expiresAt", sent.expiresAt())
                        .and("forwardSecret", sent.isForwardSecret())
                        .and("prekeyKind", sent.prekeyKind())
                        .and("anchor", sent.anchor()),
                lines);
    }

    private Exit sealAnonymously(FileArguments files, Context context) throws IOException {
        List<VerifiedUser> recipients = recipients(asker.directory(context), context);
        CopyOption[] options =
                context.options().force ? new CopyOption[] {StandardCopyOption.REPLACE_EXISTING} : new CopyOption[0];
        try (Progress progress = Progress.of(context.output(), "Sealing", files.size())) {
            SealedFiles.seal(files.in(), files.out(), recipients, progress::advance, options);
        }
        recipients.forEach(user -> context.note("Sealed " + files.out() + " for " + user));
        context.note(ANONYMOUS);
        return context.result(Fields.of("file", files.out()).and("to", recipients, KeyReport::of));
    }

    private List<VerifiedUser> recipients(Directory directory, Context context) {
        return to.stream()
                .map(who -> UserArgument.find(who, context.wallets(), directory))
                .toList();
    }
}
