package io.pqtrust.cli.contract;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.confidential.v1.VaultRecord;
import io.pqtrust.api.ledger.v1.ChannelSummary;
import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Fields;
import io.pqtrust.cli.command.Text;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.confidential.LeaversVault;
import io.pqtrust.pki.vault.VaultId;
import io.pqtrust.pki.x509.Serial;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "erase",
        description = {
            "As an admin, purge the records of a user who has left, for good and for their readers too.",
            "Every identity of the user must be revoked or expired."
        },
        footer = "pqtrust vault erase 3fa1c07e5b9d2a64 --dry-run")
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
final class VaultEraseCommand implements Action {
    @Parameters(paramLabel = "SERIAL", description = "Any of the user's certificates, as `cert list` shows them.")
    private Serial serial;

    @Option(names = "--dry-run", description = "Only list the records.")
    private boolean dryRun;

    @Option(names = "--record", paramLabel = "ID", description = "Only this record. May be repeated.")
    private List<VaultId> only = new ArrayList<>();

    @Option(
            names = "--channel",
            paramLabel = "NAME",
            description = "Only this channel (default: all of the adapter's).")
    private @Nullable String channel;

    private record Found(String channel, VaultRecord record) {}

    @Override
    public Exit run(Context context) {
        List<Found> found = new ArrayList<>();
        for (String name : channels(context)) {
            recordsOn(name, context).forEach(record -> found.add(new Found(name, record)));
        }
        List<String> lines =
                new ArrayList<>(List.of((dryRun ? "Records to erase: " : "Records erased: ") + found.size()));
        for (Found one : found) {
            VaultRecord record = one.record();
            lines.add("%s on %s: %d bytes, created %s%s"
                    .formatted(
                            record.getId(),
                            one.channel(),
                            record.getSize(),
                            Text.of(record.getCreatedAt()),
                            dryRun ? ", readers: " + record.getCurrent().getReadersCount() : ""));
        }
        found.stream()
                .map(Found::record)
                .filter(VaultRecord::getUnpurged)
                .findFirst()
                .ifPresent(record -> VaultCommands.warnOfCopies(record, context));
        List<VaultId> missing = only.stream()
                .filter(id ->
                        found.stream().noneMatch(one -> one.record().getId().equals(id.toString())))
                .toList();
        missing.forEach(id -> lines.add(id + " was not found, or is gone already"));
        context.result(
                Fields.of("erased", !dryRun).and("records", found, this::fields).and("missing", missing), lines);
        return missing.isEmpty() ? Exit.SUCCESS : Exit.REFUSED;
    }

    private List<String> channels(Context context) {
        return channel != null
                ? List.of(channel)
                : context.client().ledger().status().getChannelsList().stream()
                        .map(ChannelSummary::getName)
                        .toList();
    }

    private List<VaultRecord> recordsOn(String name, Context context) {
        LeaversVault vault = context.client().leaversVault(serial).onChannel(name);
        try {
            if (!dryRun) {
                return only.isEmpty() ? vault.erase() : vault.erase(only);
            }
            return vault.list().stream()
                    .filter(record -> only.isEmpty() || only.contains(VaultId.parse(record.getId())))
                    .toList();
        } catch (RefusedException e) {
            // The vault is optional, and a channel without it has no records.
            if (channel == null && e.is(ProblemCode.MISSING_DEPENDENCY)) {
                context.note(String.valueOf(e.getMessage()));
                return List.of();
            }
            throw e;
        }
    }

    private Fields fields(Found found) {
        Fields fields = VaultCommands.fields(found.record()).and("channel", found.channel());
        return dryRun ? fields : fields.and("purged", !found.record().getUnpurged());
    }
}
