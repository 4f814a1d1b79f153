package io.pqtrust.cli.contract;

import io.pqtrust.api.Timestamps;
import io.pqtrust.api.confidential.v1.VaultReader;
import io.pqtrust.api.confidential.v1.VaultRecord;
import io.pqtrust.api.record.v1.CertificateId;
import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Failure;
import io.pqtrust.cli.command.Fields;
import io.pqtrust.cli.command.InputFile;
import io.pqtrust.cli.command.OutputFile;
import io.pqtrust.cli.command.OutputOption;
import io.pqtrust.cli.command.Table;
import io.pqtrust.cli.command.Text;
import io.pqtrust.cli.command.UserArgument;
import io.pqtrust.cli.exchange.NoForwardSecrecyOption;
import io.pqtrust.client.Vault;
import io.pqtrust.client.VaultRotation;
import io.pqtrust.client.VerifiedUser;
import io.pqtrust.client.confidential.VaultItem;
import io.pqtrust.pki.record.CertificateQuery;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.vault.NestedCipher;
import io.pqtrust.pki.vault.VaultId;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.StreamSupport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "vault",
        description = "Keep records on the ledger, encrypted under keys that can be changed.",
        subcommands = {
            VaultCommands.Put.class,
            VaultCommands.Get.class,
            VaultCommands.Rotate.class,
            VaultCommands.ListAll.class,
            VaultCommands.Delete.class,
            VaultEraseCommand.class
        },
        footer = "pqtrust vault put accounts.xlsx --as alice --to bob")
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
public final class VaultCommands {
    /** One user's command. */
    abstract static class AsUser implements Action {
        @Mixin
        final ContractOptions.AsUser user = new ContractOptions.AsUser();

        Vault vault(Context context) {
            return context.client().vault(user.session(context)).onChannel(user.channel);
        }
    }

    /** The same, about one record. */
    abstract static class OnRecord extends AsUser {
        @Parameters(paramLabel = "ID", description = "The record's id.")
        VaultId id;
    }

    @Command(
            name = "put",
            description = "Encrypt and store a file of up to 1 MiB, and print its id.",
            footer = "pqtrust vault put accounts.xlsx --as alice --to bob --to carol")
    static final class Put extends AsUser {
        @Parameters(paramLabel = "FILE", description = "What to store, such as /dev/stdin.")
        private Path file;

        @Option(
                names = "--to",
                paramLabel = "SERIAL|NAME",
                description = "Repeatable. A reader: " + UserArgument.MEANING)
        private List<String> readers = new ArrayList<>();

        @Mixin
        private final NoForwardSecrecyOption noForwardSecrecy = new NoForwardSecrecyOption();

        @Override
        public Exit run(Context context) {
            byte[] content = InputFile.read(
                    file, NestedCipher.MAX_CONTENT_BYTES, "use `pqtrust seal`, or keep only its key in the vault");
            List<VerifiedUser> found = user.find(readers, context);
            VaultRecord record = noForwardSecrecy.in(vault(context), vault -> vault.put(content, found));
            context.note("Stored " + record.getSize() + " bytes for " + audience(found));
            return context.result(fields(record), record.getId());
        }
    }

    @Command(
            name = "get",
            description = "Decrypt a record that you own or may read.",
            footer = "pqtrust vault get 8c41e7d20b9a4f6385d1a07c3e92b5f4 --as bob -o accounts.xlsx")
    static final class Get extends OnRecord {
        @Mixin
        private final OutputOption out = OutputOption.required("Gets the content, with mode 0600.");

        @Override
        public Exit run(Context context) {
            OutputFile file = out.check(context);
            VaultItem item = vault(context).get(id);
            file.writeSecret(item.content().toByteArray());
            Fields result = fields(item.record()).and("owner", item.owner()).and("file", file);
            item.ownerDeparture().ifPresent(left -> {
                result.and("ownerLeftAt", left.time()).and("ownerLeftReason", left.reason());
                context.warn("the record is from " + item.owner() + Text.left(left.time(), left.reason()));
            });
            return context.result(
                    result, "Wrote " + item.content().size() + " bytes from " + item.owner() + " to " + file);
        }
    }

    @Command(
            name = "rotate",
            description = "Put your record under a new key, send that to its readers, and purge the old epoch.",
            footer = "pqtrust vault rotate 8c41e7d20b9a4f6385d1a07c3e92b5f4 --as alice --drop bob --add dave")
    static final class Rotate extends OnRecord {
        @Option(
                names = "--add",
                paramLabel = "SERIAL|NAME",
                description = "Repeatable. A new reader: " + UserArgument.MEANING)
        private List<String> added = new ArrayList<>();

        @Option(names = "--drop", paramLabel = "SERIAL|NAME", description = "Repeatable. A reader who gets no new key.")
        private List<String> dropped = new ArrayList<>();

        @Option(names = "--drop-all", description = "Keep none of the present readers.")
        private boolean dropAll;

        @Mixin
        private final NoForwardSecrecyOption noForwardSecrecy = new NoForwardSecrecyOption();

        @Override
        public Exit run(Context context) {
            Vault vault = vault(context);
            List<VerifiedUser> newcomers = user.find(added, context);
            Set<String> leavers = readersToDrop(vault, context);
            if (newcomers.stream()
                    .anyMatch(newcomer -> leavers.contains(newcomer.userId().toString()))) {
                throw Failure.usage("--add and --drop name the same user");
            }
            VaultRotation rotation = noForwardSecrecy.in(
                    vault,
                    sharing ->
                            sharing.rotate(id, newcomers, reader -> !dropAll && !leavers.contains(reader.getUserId())));
            rotation.dropped()
                    .forEach(serial ->
                            context.warn("the reader " + serial + " was dropped, being revoked, held or expired"));
            warnOfCopies(rotation.record(), context);
            return context.result(
                    fields(rotation.record()),
                    "Record " + id + " is in epoch "
                            + rotation.record().getCurrent().getNumber() + ", for "
                            + audience(rotation.readers()));
        }

        /**
         * A name that matches no reader is refused, so that a typing mistake does not give the intended reader the new
         * key.
         */
        private Set<String> readersToDrop(Vault vault, Context context) {
            List<VaultReader> readers = dropped.isEmpty()
                    ? List.of()
                    : vault.get(id).record().getCurrent().getReadersList();
            Set<String> leavers = new HashSet<>();
            for (String text : dropped) {
                String userId = userId(text, readers, context);
                if (readers.stream().noneMatch(reader -> reader.getUserId().equals(userId))) {
                    throw Failure.usage(text + " is not a reader of " + id + ", so nothing was changed");
                }
                leavers.add(userId);
            }
            return leavers;
        }

        /** The directory names no revoked user, so it is asked last. */
        private String userId(String text, List<VaultReader> readers, Context context) {
            Optional<CertificateQuery> serial = CertificateQuery.unlessName(text);
            if (serial.isEmpty() && context.wallets().contains(text)) {
                return context.wallets()
                        .read(text)
                        .identity()
                        .certificate()
                        .userId()
                        .orElseThrow()
                        .toString();
            }
            Optional<CertificateId> meant = serial.flatMap(query -> query.among(readers.stream()
                            .map(reader -> CertificateRef.of(reader.getIdentity()))
                            .toList()))
                    .map(CertificateRef::toId);
            return readers.stream()
                    .filter(reader -> meant.equals(Optional.of(reader.getIdentity())))
                    .map(VaultReader::getUserId)
                    .findFirst()
                    .orElseGet(() -> user.find(text, context).userId().toString());
        }
    }

    @Command(
            name = "list",
            description = "List the records that you own or may read, newest first.",
            footer = "pqtrust vault list --as alice")
    static final class ListAll extends AsUser {
        @Override
        public Exit run(Context context) {
            Vault vault = vault(context);
            List<VaultRecord> records = StreamSupport.stream(vault.list().spliterator(), false)
                    .sorted(Comparator.comparing((VaultRecord record) -> Timestamps.toInstant(record.getCreatedAt()))
                            .reversed())
                    .toList();
            Function<VaultRecord, String> role = record -> vault.owns(record) ? "owner" : "reader";
            var table = new Table<>(records)
                    .column("ID", VaultRecord::getId)
                    .column("ROLE", role::apply)
                    .column("BYTES", VaultRecord::getSize)
                    .column("EPOCH", record -> record.getCurrent().getNumber())
                    .column("READERS", record -> record.getCurrent().getReadersCount())
                    .column("CREATED", VaultRecord::getCreatedAt);
            return context.result(
                    Fields.of("records", records, record -> fields(record).and("role", role.apply(record))), table);
        }
    }

    @Command(
            name = "delete",
            description = "Purge your record, for good. For those of a user who has left, see `vault erase`.",
            footer = "pqtrust vault delete 8c41e7d20b9a4f6385d1a07c3e92b5f4 --as alice")
    static final class Delete extends OnRecord {
        @Override
        public Exit run(Context context) {
            VaultRecord record = vault(context).delete(id);
            warnOfCopies(record, context);
            return context.result(Fields.of("id", id).and("purged", !record.getUnpurged()), "Deleted " + id);
        }
    }

    static Fields fields(VaultRecord record) {
        return Fields.of("id", record.getId())
                .and("size", record.getSize())
                .and("epoch", record.getCurrent().getNumber())
                .and(
                        "readers",
                        record.getCurrent().getReadersList(),
                        reader -> reader.getIdentity().getSerial())
                .and("createdAt", record.getCreatedAt())
                .and("changedAt", record.getChangedAt());
    }

    private static String audience(List<VerifiedUser> readers) {
        return readers.isEmpty()
                ? "you alone"
                : readers.stream().map(Object::toString).collect(Collectors.joining("; ", "you and ", ""));
    }

    static void warnOfCopies(VaultRecord record, Context context) {
        if (record.getUnpurged()) {
            context.warn(
                    "the collection's peers keep a copy of an old epoch, since purging needs a channel with the capability V2_5");
        }
    }
}
