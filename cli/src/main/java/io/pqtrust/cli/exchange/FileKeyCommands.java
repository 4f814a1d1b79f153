package io.pqtrust.cli.exchange;

import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Fields;
import io.pqtrust.cli.command.OutputFile;
import io.pqtrust.cli.command.Table;
import io.pqtrust.cli.command.WalletOption;
import io.pqtrust.client.FileKey;
import io.pqtrust.client.FileKeys;
import io.pqtrust.client.internal.FileModes;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.x509.Certificate;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "file-key",
        description = "List, back up and forget the keys of the signed files that a wallet has opened.",
        subcommands = {FileKeyCommands.ListKeys.class, FileKeyCommands.Export.class, FileKeyCommands.Forget.class},
        footer = "pqtrust file-key list --as bob")
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
public final class FileKeyCommands {
    @Command(
            name = "list",
            description = "List the keys, oldest first. It needs no service.",
            footer = "pqtrust file-key list --as bob")
    static final class ListKeys implements Action {
        @Mixin
        private final WalletOption wallet = new WalletOption();

        @Override
        public Exit run(Context context) {
            List<FileKey> keys = keysOf(wallet, context).list();
            return context.result(
                    Fields.of(
                            "keys",
                            keys,
                            key -> Fields.of("id", key.id())
                                    .and("from", fieldsOf(key.sender()))
                                    .and("time", key.time())
                                    .and("context", key.context())),
                    new Table<>(keys)
                            .column("ENVELOPE", FileKey::id)
                            .column("SEALED", FileKey::time)
                            .column("FROM", key -> key.sender().subject())
                            .column("CONTEXT", FileKey::context));
        }
    }

    @Command(
            name = "export",
            description = {
                "Write keys to a directory, as a backup or for a third party. It needs no service.",
                "Each is 32 raw bytes in ID.key, with no password, and opens its one file with `open --key`."
            },
            footer = "pqtrust file-key export --as bob --dir /media/safe/keys")
    static final class Export implements Action {
        @Parameters(paramLabel = "ID", arity = "0..*", description = "A file's envelope (default: all).")
        private List<EnvelopeId> ids = List.of();

        @Mixin
        private final WalletOption wallet = new WalletOption();

        @Option(
                names = "--dir",
                required = true,
                paramLabel = "DIR",
                description = "Gets the keys. It is made if need be.")
        private Path directory;

        @Override
        public Exit run(Context context) {
            FileKeys kept = keysOf(wallet, context);
            List<FileKey> keys = ids.isEmpty()
                    ? kept.list()
                    : ids.stream().distinct().map(kept::get).toList();
            try {
                FileModes.createDirectories(directory);
            } catch (IOException e) {
                throw OutputFile.failure(directory, e);
            }
            for (FileKey key : keys) {
                byte[] bytes = key.key().reveal();
                OutputFile.checkRevisable(
                                fileIn(directory, key.id()), context, earlier -> Arrays.equals(earlier, bytes))
                        .writeSecret(bytes);
            }
            return context.result(
                    Fields.of("keys", keys, key -> Fields.of("id", key.id()).and("file", fileIn(directory, key.id()))),
                    "Wrote " + keys.size() + (keys.size() == 1 ? " key to " : " keys to ") + directory);
        }
    }

    @Command(
            name = "forget",
            description =
                    "Delete keys, so that their files no longer open with this wallet. A fallback prekey can put that off, which it then says.",
            footer = "pqtrust file-key forget 8c41e7d20b9a4f6385d1a07c3e92b5f4 --as bob")
    static final class Forget implements Action {
        @Parameters(paramLabel = "ID", arity = "1..*", description = "A file's envelope.")
        private List<EnvelopeId> ids;

        @Mixin
        private final WalletOption wallet = new WalletOption();

        @Override
        public Exit run(Context context) {
            FileKeys kept = keysOf(wallet, context);
            List<EnvelopeId> distinct = ids.stream().distinct().toList();
            for (EnvelopeId id : distinct) {
                if (!kept.forget(id)) {
                    context.warn(stillRecoverable(id));
                }
                context.note("Forgot the key of envelope " + id);
            }
            return context.result(Fields.of("forgotten", distinct, EnvelopeId::toString));
        }
    }

    static String stillRecoverable(EnvelopeId id) {
        return "the wallet still holds the fallback prekey of envelope " + id
                + ", so its file can be opened again until the other envelopes that used it are received or expire";
    }

    static Path fileIn(Path directory, EnvelopeId id) {
        return directory.resolve(id + ".key");
    }

    static Fields fieldsOf(Certificate sender) {
        return Fields.of("serial", sender.serial()).and("subject", sender.subject());
    }

    /** It does not try to renew the wallet, which would need a service. */
    private static FileKeys keysOf(WalletOption wallet, Context context) {
        return context.client().session(wallet.name).files().keys();
    }
}
