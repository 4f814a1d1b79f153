package io.pqtrust.cli.admin;

import io.pqtrust.api.access.v1.MasterKey;
import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Fields;
import io.pqtrust.cli.command.ServiceOption;
import io.pqtrust.cli.command.Table;
import io.pqtrust.cli.command.Text;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "master-key",
        description = "Follow and finish a rotation of a service's master key.",
        subcommands = {MasterKeyCommands.ListAll.class, MasterKeyCommands.Retire.class},
        footer = "pqtrust master-key list")
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
public final class MasterKeyCommands {
    @Command(
            name = "list",
            description = "List the master keys, and whether a replica still runs with each.",
            footer = "pqtrust master-key list --service kex")
    static final class ListAll implements Action {
        @Mixin
        private ServiceOption which = new ServiceOption();

        @Override
        public Exit run(Context context) {
            List<MasterKey> keys = context.client().masterKeys(which.service).list();
            var table = new Table<>(keys)
                    .column("ID", MasterKey::getId)
                    .column("STATUS", key -> Text.of(key.getStatus()) + (key.getResealing() ? ", resealing" : ""))
                    .column("ADDED", MasterKey::getAddedAt)
                    .column("LAST USED", MasterKey::getSeenAt);
            return context.result(Fields.of("keys", keys), table);
        }
    }

    @Command(
            name = "retire",
            description = "End an unused master key, and any other unused one, for good. The data key changes with it.",
            footer = "pqtrust master-key retire 5d1c8e0b7a42f396 --service kex")
    static final class Retire implements Action {
        @Parameters(paramLabel = "ID", description = "The key's id, as the list shows it.")
        private String id;

        @Mixin
        private ServiceOption which = new ServiceOption();

        @Override
        public Exit run(Context context) {
            MasterKey key = context.client().masterKeys(which.service).retire(id);
            String state = key.getResealing()
                    ? " is retired, and the stored secrets are being sealed again. Until `master-key list` stops saying resealing, keep it as safe as before."
                    : " no longer opens the database. It still opens earlier backups.";
            return context.result(key, "Master key " + key.getId() + state);
        }
    }
}
