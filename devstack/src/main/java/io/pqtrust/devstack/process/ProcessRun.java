package io.pqtrust.devstack.process;

import io.pqtrust.devstack.DevStackException;
import io.pqtrust.devstack.PrivateFiles;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** One run of a child. */
record ProcessRun(Process process, ChildLog log) {
    // Spring, Fabric and PostgreSQL all take settings from the environment, so only what is known harmless passes.
    private static final Pattern INHERITED =
            Pattern.compile("PATH|HOME|USER|LOGNAME|TMPDIR|TZ|LANG|LC_[A-Z]+|LD_LIBRARY_PATH");
    // Ctrl-C reaches the terminal's whole process group. Children ignore it, so that they can be stopped in order.
    private static final List<String> IGNORING_CTRL_C = List.of("/bin/sh", "-c", "trap '' INT; exec \"$@\"", "sh");

    static ProcessRun of(ChildSpec spec, Path logFile) {
        List<String> command = new ArrayList<>(IGNORING_CTRL_C);
        command.addAll(spec.command());
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(PrivateFiles.directory(spec.workingDirectory()).toFile())
                .redirectInput(Path.of("/dev/null").toFile())
                .redirectOutput(Redirect.appendTo(logFile.toFile()))
                .redirectErrorStream(true);
        builder.environment().keySet().removeIf(INHERITED.asMatchPredicate().negate());
        builder.environment().putAll(spec.environment());
        try {
            ChildLog log = ChildLog.open(logFile);
            return new ProcessRun(builder.start(), log);
        } catch (IOException e) {
            throw new DevStackException("cannot start " + spec.name() + ": " + e.getMessage(), e);
        }
    }
}
