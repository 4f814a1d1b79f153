package io.pqtrust.cli.dev;

import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Failure;
import io.pqtrust.cli.command.Output;
import io.pqtrust.client.internal.FileFailures;
import io.pqtrust.devstack.DevStack;
import io.pqtrust.devstack.FreePorts;
import io.pqtrust.devstack.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The demo's temporary directory and stack. Both go when it ends, by a signal too, but a failure's logs stay. */
final class DemoStack implements AutoCloseable {
    private static final String LOGS = "logs";

    private final Path dir;
    private final Output output;
    private final Thread onSignal = new Thread(this::clear, "clear-demo");
    private @Nullable DevStack stack;
    private boolean keepLogs;

    private DemoStack(Path dir, Output output) {
        this.dir = dir;
        this.output = output;
    }

    static DemoStack create(Output output) {
        try {
            var created = new DemoStack(Files.createTempDirectory("pqtrust-demo-"), output);
            Runtime.getRuntime().addShutdownHook(created.onSignal);
            return created;
        } catch (IOException e) {
            throw new Failure(
                    Exit.USAGE, "unwritable-file", "cannot make a temporary directory: " + FileFailures.reason(e), e);
        }
    }

    Path home() {
        return dir.resolve("home");
    }

    /** Returns its clients' settings. A signal ends the start by itself, and clearing waits for that. */
    synchronized Map<String, String> startStack(LedgerChoice ledger) {
        stack = ledger.start(dir, FreePorts.find(), LedgerChoice.Extras.NONE, output);
        return stack.environment();
    }

    /** Returns the failure, saying where the logs are if there are any. */
    Failure keepLogs(Failure failure) {
        if (onSignal.getState() != Thread.State.NEW) {
            // The signal caused this failure, and the JVM is about to end.
            new Semaphore(0).acquireUninterruptibly();
        }
        synchronized (this) {
            try (Stream<Path> logs = Files.list(dir.resolve(LOGS))) {
                keepLogs = logs.findAny().isPresent();
            } catch (IOException noLogs) {
                keepLogs = false;
            }
            return keepLogs ? failure.noting("the stack's logs are kept in " + dir.resolve(LOGS)) : failure;
        }
    }

    @Override
    public void close() {
        clear();
    }

    private synchronized void clear() {
        if (stack != null) {
            stack.close();
        }
        if (!keepLogs) {
            PrivateFiles.delete(dir);
            return;
        }
        try (Stream<Path> entries = Files.list(dir)) {
            entries.filter(entry -> !entry.endsWith(LOGS)).forEach(PrivateFiles::delete);
        } catch (IOException e) {
            output.warn("cannot clear " + dir + ": " + FileFailures.reason(e));
        }
    }
}
