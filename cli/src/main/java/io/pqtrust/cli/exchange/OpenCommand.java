package io.pqtrust.cli.exchange;

import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Failure;
import io.pqtrust.cli.command.Fields;
import io.pqtrust.cli.command.InputFile;
import io.pqtrust.cli.command.LabelledLines;
import io.pqtrust.cli.command.OutputOption;
import io.pqtrust.cli.command.Progress;
import io.pqtrust.cli.command.Text;
import io.pqtrust.client.ExpectedSender;
import io.pqtrust.client.FileVerifier;
import io.pqtrust.client.OpenedFile;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.SignedFiles;
import io.pqtrust.crypto.Secret;
import io.pqtrust.pki.receipt.ReceiptFile;
import io.pqtrust.pki.receipt.ReceiptVerifier;
import io.pqtrust.pki.receipt.VerifiedReceipt;
import io.pqtrust.pki.x509.Certificate;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "open",
        description = {
            "Decrypt a sealed file, and say who sent it.",
            "The first time, a signed file's key is fetched from kex-service and kept in the wallet. Nothing else needs a service."
        },
        footer = "pqtrust open report.p7m --as bob --from 'O=Bank A,CN=Alice' -o report.pdf")
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
public final class OpenCommand implements Action {
    @Parameters(paramLabel = "FILE", description = "CMS AuthEnvelopedData, in DER, BER, PEM or S/MIME.")
    private Path file;

    @Option(names = "--as", paramLabel = "NAME", description = "Your wallet.")
    private @Nullable String wallet;

    @Mixin
    private final ExpectedSenderOption sender = new ExpectedSenderOption();

    @Option(
            names = "--forget",
            description =
                    "Keep no key once the content is written, so that the sealed file no longer opens here. A fallback prekey can put that off, which it then says.")
    private boolean forget;

    @Option(
            names = "--key",
            paramLabel = "FILE|DIR",
            description =
                    "In place of a wallet: the file's key, or a directory from `file-key export`. The sender is verified offline, against --trust.")
    private @Nullable Path key;

    @Option(
            names = "--receipt",
            paramLabel = "FILE",
            description = "With --key: the envelope's receipt, which shows that the ledger took it from that sender.")
    private @Nullable Path receipt;

    @Mixin
    private final OutputOption output =
            OutputOption.required("Gets the content, once all of it has been authenticated.");

    @Override
    public Exit run(Context context) {
        if ((wallet == null) == (key == null)) {
            throw Failure.usage("give either --as with your wallet, or --key");
        }
        if (key == null ? receipt != null : forget) {
            throw Failure.usage("--receipt goes with --key, and --forget with --as");
        }
        FileArguments files = FileArguments.check(file, output.path(), context);
        Optional<ExpectedSender> from = sender.expected(context.wallets());
        try {
            return key == null ? withWallet(files, from, context) : withKey(key, files, from, context);
        } catch (IOException e) {
            throw files.failed("open", e);
        } catch (RefusedException e) {
            throw Failure.ofFile(file, e).noting("nothing was written");
        }
    }

    private Exit withWallet(FileArguments files, Optional<ExpectedSender> from, Context context) throws IOException {
        SignedFiles usual = context.client().session(String.valueOf(wallet)).files();
        SignedFiles signed = from.map(usual::from).orElse(usual);
        signed = forget ? signed.forgetting() : signed;
        signed = context.options().force ? signed.replacing() : signed;
        Optional<OpenedFile> opened;
        try (Progress progress = Progress.of(context.output(), "Opening", files.size())) {
            opened = signed.withProgress(progress::advance).openEvenIfAnonymous(files.in(), files.out());
        }
        if (opened.isEmpty()) {
            context.note("Opened " + file + " into " + files.out()
                    + ". Its sender is unknown: it does not show who sealed it.");
            if (forget) {
                context.warn("an anonymous file has no key to forget: the wallet's KEM key opens it for good");
            }
            return context.result(Fields.of("file", files.out()));
        }
        OpenedFile verified = opened.get();
        verified.acknowledgementFailure().ifPresent(cause -> {
            if (forget) {
                throw Failure.of(cause)
                        .noting("the content is in " + files.out() + ", but its key is not forgotten; finish with"
                                + " `pqtrust file-key forget " + verified.id() + " --as " + wallet + "`");
            }
            context.warn("the sender has no confirmation until this file is opened again: " + cause.getMessage());
        });
        if (forget && !verified.isForgotten()) {
            context.warn(FileKeyCommands.stillRecoverable(verified.id()));
        }
        return context.result(
                fields(verified, files).and("keyKept", !forget).and("forgotten", verified.isForgotten()),
                lines(verified, files).add("key", forget ? "not kept" : "kept in the wallet " + wallet));
    }

    private Exit withKey(Path keys, FileArguments files, Optional<ExpectedSender> from, Context context)
            throws IOException {
        Path trust = context.trustFile()
                .orElseThrow(() -> Failure.usage("--key needs a trust list or root certificates; give --trust FILE"));
        FileVerifier usual = InputFile.read(trust, context.passwords(), FileVerifier::trusting);
        FileVerifier verifier = from.map(usual::from).orElse(usual);
        Optional<VerifiedReceipt> anchored = Optional.ofNullable(receipt)
                .map(path -> InputFile.read(trust, context.passwords(), ReceiptVerifier::trusting)
                        .verify(InputFile.read(path, ReceiptFile::read)));
        verifier = anchored.map(verifier::withReceipt).orElse(verifier);
        verifier = context.options().force ? verifier.replacing() : verifier;
        OpenedFile opened;
        try (Progress progress = Progress.of(context.output(), "Opening", files.size())) {
            opened = verifier.withProgress(progress::advance)
                    .open(
                            files.in(),
                            files.out(),
                            id -> Secret.of(
                                    InputFile.read(Files.isDirectory(keys) ? FileKeyCommands.fileIn(keys, id) : keys)));
        }
        Fields fields = fields(opened, files);
        LabelledLines lines = lines(opened, files);
        anchored.map(VerifiedReceipt::content)
                .ifPresentOrElse(
                        place -> {
                            fields.and("channel", place.getChannel()).and("block", place.getBlock());
                            lines.add("ledger", "block " + place.getBlock() + " of " + place.getChannel());
                        },
                        () -> context.note(
                                "No revocation was checked, and the time is the sender's own word; --receipt settles both."));
        return context.result(fields, lines);
    }

    private static Fields fields(OpenedFile opened, FileArguments files) {
        Fields from = FileKeyCommands.fieldsOf(opened.sender());
        opened.departure().ifPresent(left -> from.and("leftAt", left.time()).and("leftReason", left.reason()));
        return Fields.of("file", files.out())
                .and("id", opened.id())
                .and("from", from)
                .and("to", opened.recipients(), subject -> Fields.of("subject", subject))
                .and("time", opened.time())
                .and("context", opened.context());
    }

    private static LabelledLines lines(OpenedFile opened, FileArguments files) {
        Certificate sender = opened.sender();
        String left = opened.departure()
                .map(departure -> Text.left(departure.time(), departure.reason()))
                .orElse("");
        LabelledLines lines = new LabelledLines()
                .add("file", files.out())
                .add("envelope", opened.id())
                .add("from", sender.subject() + " (" + sender.serial() + ")" + left);
        opened.recipients().forEach(subject -> lines.add("to", subject));
        return lines.add("sealed", opened.time()).addIf(!opened.context().isEmpty(), "context", opened.context());
    }
}
