package io.pqtrust.cli.dev;

import io.pqtrust.api.ledger.v1.LedgerKind;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Failure;
import io.pqtrust.cli.command.Output;
import io.pqtrust.devstack.DevStack;
import io.pqtrust.devstack.DevStackException;
import java.nio.file.Path;
import java.util.List;

/** The values of {@code --ledger}. Parsing them loads nothing of the dev stack. */
enum LedgerChoice {
    LOCAL,
    FABRIC;

    LedgerKind kind() {
        return this == LOCAL ? LedgerKind.LEDGER_KIND_LOCAL : LedgerKind.LEDGER_KIND_FABRIC;
    }

    /** What {@code pqtrust dev} adds to the plain stack. */
    record Extras(List<String> channels, boolean secondMember, boolean move) {
        static final Extras NONE = new Extras(List.of(), false, false);
    }

    DevStack start(Path dir, int port, Extras extras, Output output) {
        return Starter.start(this, dir, port, extras, output);
    }

    /** A class of its own, because the JVM loads the exceptions that a class catches when it verifies that class. */
    private static final class Starter {
        static DevStack start(LedgerChoice ledger, Path dir, int port, Extras extras, Output output) {
            try {
                return DevStack.start(
                        new DevStack.Options(
                                dir,
                                port,
                                DevStack.Ledger.valueOf(ledger.name()),
                                extras.channels(),
                                extras.secondMember(),
                                extras.move()),
                        progress -> progress.lines().forEach(output::note));
            } catch (DevStackException e) {
                // Further lines quote a child's log.
                String message = String.valueOf(e.getMessage());
                message.lines().skip(1).forEach(output::note);
                throw new Failure(
                        Exit.REFUSED,
                        "stack-failed",
                        message.lines().findFirst().orElse(""),
                        e);
            }
        }
    }
}
