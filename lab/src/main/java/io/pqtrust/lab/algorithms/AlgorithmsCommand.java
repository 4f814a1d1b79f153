package io.pqtrust.lab.algorithms;

import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Fields;
import io.pqtrust.cli.command.Table;
import io.pqtrust.lab.result.Subject;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Lists the algorithms and their implementations. */
@Command(
        name = "algorithms",
        description = "List what the lab can measure, and what is missing for the rest.",
        footer = "pqtrust lab algorithms")
public final class AlgorithmsCommand implements Action {
    @Mixin
    private Selection selection = new Selection();

    @Override
    public Exit run(Context context) {
        List<Implementation> chosen = selection.choose(_ -> true, _ -> true);
        var table = new Table<>(chosen)
                .column("ALGORITHM", each -> each.subject().label())
                .column("KIND", AlgorithmsCommand::kind)
                .column("FAMILY", each -> each.subject().family())
                .column("LEVEL", each -> each.subject().level())
                .column("STANDING", each -> each.subject().standing().text())
                .column("ENGINE", each -> each.subject().engine())
                .column("", each -> each.absence().orElse(""));
        return context.result(Fields.of("algorithms", chosen, AlgorithmsCommand::fields), table);
    }

    private static Fields fields(Implementation implementation) {
        Subject subject = implementation.subject();
        return Fields.of("name", subject.name())
                .and("kind", kind(implementation))
                .and("family", subject.family())
                .and("level", subject.level())
                .and("standing", subject.standing().text())
                .and("engine", subject.engine())
                .and("absence", implementation.absence());
    }

    private static String kind(Implementation implementation) {
        return implementation.kind().name().toLowerCase(Locale.ROOT);
    }
}
