package io.pqtrust.cli.exchange;

import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Failure;
import io.pqtrust.cli.command.Fields;
import io.pqtrust.cli.command.InputFile;
import io.pqtrust.cli.command.LookupWalletOption;
import io.pqtrust.cli.command.OutputFile;
import io.pqtrust.cli.command.OutputOption;
import io.pqtrust.cli.command.Progress;
import io.pqtrust.cli.command.UserArgument;
import io.pqtrust.cli.command.WalletOption;
import io.pqtrust.client.Directory;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.SealedFiles;
import io.pqtrust.client.VerifiedUser;
import io.pqtrust.client.internal.FileFailures;
import io.pqtrust.client.wallet.UnlockedWallet;
import java.io.IOException;
import java.nio.file.AccessMode;
import java.nio.file.CopyOption;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@SuppressWarnings("NullAway.Init") // picocli sets what is required.
public final class SealCommands {
    private static final String CAVEAT =
            "A sealed file does not show who sealed it, and has no forward secrecy: whoever later gets a recipient's KEM key can open it.";

    private SealCommands() {}

    @Command(
            name = "seal",
            description = {"Encrypt a file for one or more users, as CMS.", CAVEAT},
            footer = "pqtrust seal report.pdf --to 'O=Bank B,CN=Bob' --as alice -o report.p7m")
    public static final class Seal implements Action {
        @Parameters(paramLabel = "FILE", description = "What to seal, such as /dev/stdin.")
        private Path file;

        @Option(
                names = "--to",
                required = true,
                paramLabel = "SERIAL|NAME",
                description = "Repeatable. A recipient: " + UserArgument.MEANING)
        private List<String> to;

        @Mixin
        private final LookupWalletOption asker = new LookupWalletOption();

        @Mixin
        private final OutputOption output = OutputOption.required("Gets the sealed file.");

        @Override
        public Exit run(Context context) {
            Path out = output.path();
            long size = check(file, out, context);
            Directory directory = asker.directory(context);
            List<VerifiedUser> recipients = to.stream()
                    .map(who -> UserArgument.find(who, context.wallets(), directory))
                    .toList();
            try (Progress progress = Progress.of(context.output(), "Sealing", size)) {
                SealedFiles.seal(file, out, recipients, progress::advance, replacing(context));
            } catch (IOException e) {
                throw failed("seal", file, out, e);
            }
            recipients.forEach(user -> context.note("Sealed " + out + " for " + user));
            context.note(CAVEAT);
            return context.result(Fields.of("file", out).and("to", recipients, KeyReport::of));
        }
    }

    @Command(
            name = "open",
            description = {"Decrypt a sealed file. It needs no service.", CAVEAT},
            footer = "pqtrust open report.p7m --as bob -o report.pdf")
    public static final class Open implements Action {
        @Parameters(paramLabel = "FILE", description = "CMS AuthEnvelopedData, in DER, BER, PEM or S/MIME.")
        private Path file;

        @Mixin
        private final WalletOption wallet = new WalletOption();

        @Mixin
        private final OutputOption output =
                OutputOption.required("Gets the content, once all of it has been authenticated.");

        @Override
        public Exit run(Context context) {
            Path out = output.path();
            long size = check(file, out, context);
            UnlockedWallet recipient = context.wallets().unlock(wallet.name);
            try (Progress progress = Progress.of(context.output(), "Opening", size)) {
                SealedFiles.open(file, out, recipient, progress::advance, replacing(context));
            } catch (IOException e) {
                throw failed("open", file, out, e);
            } catch (RefusedException e) {
                throw Failure.ofFile(file, e).noting("nothing was written");
            }
            context.note("Opened " + file + " into " + out + ". It does not show who sealed it.");
            return context.result(Fields.of("file", out));
        }
    }

    /** Returns the input's size, which is zero for a pipe. */
    private static long check(Path file, Path out, Context context) {
        if (Files.isDirectory(file)) {
            throw InputFile.unreadable(file, "it is a directory");
        }
        try {
            file.getFileSystem().provider().checkAccess(file, AccessMode.READ);
            OutputFile.check(out, context);
            return Files.size(file);
        } catch (IOException e) {
            throw InputFile.unreadable(file, FileFailures.reason(e));
        }
    }

    private static CopyOption[] replacing(Context context) {
        return context.options().force ? new CopyOption[] {StandardCopyOption.REPLACE_EXISTING} : new CopyOption[0];
    }

    private static Failure failed(String verb, Path file, Path out, IOException cause) {
        if (cause instanceof FileAlreadyExistsException) {
            return OutputFile.failure(out, cause);
        }
        return new Failure(
                Exit.USAGE,
                "unwritable-file",
                "cannot " + verb + " " + file + " into " + out + ": " + FileFailures.reason(cause),
                cause);
    }
}
