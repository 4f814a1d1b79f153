package io.pqtrust.lab.algorithms;

import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Fields;
import io.pqtrust.cli.command.Text;
import io.pqtrust.lab.result.Subject;
import java.util.ArrayList;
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
    Selection selection = new Selection();

    @Override
    public Exit run(Context context) {
        List<Fields> json = new ArrayList<>();
        List<List<String>> table = new ArrayList<>();
        for (Implementation implementation : selection.choose(_ -> true, _ -> true)) {
            Subject subject = implementation.subject();
            String kind = implementation.kind().name().toLowerCase(Locale.ROOT);
            json.add(Fields.of("name", subject.name())
                    .and("kind", kind)
                    .and("family", subject.family())
                    .and("level", subject.level())
                    .and("standing", subject.standing().text())
                    .and("engine", subject.engine())
                    .and("absence", implementation.absence().orElse(null)));
            table.add(List.of(
                    subject.label(),
                    kind,
                    subject.family(),
                    String.valueOf(subject.level()),
                    subject.standing().text(),
                    subject.engine(),
                    implementation.absence().orElse("")));
        }
        context.output()
                .result(
                        Fields.of("algorithms", json),
                        Text.table(List.of("ALGORITHM", "KIND", "FAMILY", "LEVEL", "STANDING", "ENGINE", ""), table));
        return Exit.SUCCESS;
    }
}
