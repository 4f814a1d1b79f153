package io.pqtrust.devstack.process;

import io.pqtrust.devstack.DevStackException;
import io.pqtrust.devstack.PrivateFiles;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Runs child processes, each with a pid file in {@code DIR/run} and a log in {@code DIR/logs}. Any thread may use it,
 * and closing it makes every wait in progress fail.
 */
public final class Supervisor implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(100);

    private final Path run;
    private final Path logs;
    private final Consumer<String> progress;
    private final List<ChildProcess> servers = new CopyOnWriteArrayList<>();
    private final List<ChildProcess> tools = new CopyOnWriteArrayList<>();
    private final DirectoryLock lock;
    private volatile boolean closed;

    /**
     * Locks {@code dir} until closed, and stops any process that a killed supervisor left running there.
     *
     * @param progress is told of leftover processes and restarts, from any thread
     */
    public Supervisor(Path dir, Consumer<String> progress) {
        this.run = PrivateFiles.directory(dir.toAbsolutePath().resolve("run"));
        this.logs = PrivateFiles.directory(dir.toAbsolutePath().resolve("logs"));
        this.progress = progress;
        this.lock = DirectoryLock.take(dir);
        try {
            endLeftovers();
        } catch (RuntimeException e) {
            lock.close();
            throw e;
        }
    }

    private void endLeftovers() {
        List<PidFile> stale = PidFile.in(run);
        for (PidFile.Leftover leftover : PidFile.leftovers(stale)) {
            progress.accept("Stopping " + leftover.name() + ", left over from an earlier run");
            leftover.stopSignal().end(leftover.process());
        }
        stale.forEach(PidFile::delete);
    }

    public Path logs() {
        return logs;
    }

    /** Starts a server without waiting for it. It is restarted only after {@link #awaitReady} has seen it ready. */
    public ChildProcess start(ChildSpec spec) {
        return launch(spec, servers);
    }

    /**
     * Waits until {@code ready} holds, and from then on restarts the child whenever it dies.
     *
     * @throws DevStackException quoting the log, if time runs out or any server dies before it was ready
     */
    public void awaitReady(ChildProcess child, Duration timeout, BooleanSupplier ready) {
        if (!poll(timeout, ready)) {
            throw new DevStackException(
                    child.name() + " was not ready after " + timeout.toSeconds() + " s:" + child.quoteLog());
        }
        child.markReady();
    }

    /** Waits for a condition that belongs to no single child; {@code what} completes "waiting for ...". */
    public void await(String what, Duration timeout, BooleanSupplier condition) {
        if (!poll(timeout, condition)) {
            throw new DevStackException(
                    "gave up waiting for " + what + " after " + timeout.toSeconds() + " s; the logs are in " + logs);
        }
    }

    /**
     * Runs a tool to its end.
     *
     * @throws DevStackException quoting the log, unless it exits with status 0 in time
     */
    public void run(ChildSpec spec, Duration timeout) {
        ChildProcess tool = launch(spec, tools);
        try {
            await(spec.name(), timeout, () -> !tool.process().isAlive());
            failIfClosed();
            int status = tool.process().exitValue();
            if (status != 0) {
                throw new DevStackException(spec.name() + " failed with status " + status + ":" + tool.quoteLog());
            }
        } finally {
            release(tool);
        }
    }

    /** Stops every child, the last started first, and returns when all have ended. */
    @Override
    public synchronized void close() {
        closed = true;
        servers.forEach(ChildProcess::retire);
        tools.forEach(this::release);
        while (!servers.isEmpty()) {
            servers.removeLast().stop();
        }
        lock.close();
    }

    private synchronized ChildProcess launch(ChildSpec spec, List<ChildProcess> kind) {
        failIfClosed();
        ChildProcess child =
                new ChildProcess(spec, new PidFile(run, spec.name()), logs.resolve(spec.name() + ".log"), progress);
        kind.add(child);
        child.recordPid();
        return child;
    }

    private synchronized void release(ChildProcess tool) {
        if (tools.remove(tool)) {
            tool.stop();
        }
    }

    private boolean poll(Duration timeout, BooleanSupplier condition) {
        long deadline = System.nanoTime() + timeout.toNanos();
        while (true) {
            failIfClosed();
            servers.forEach(ChildProcess::failIfDeadBeforeReady);
            if (condition.getAsBoolean()) {
                return true;
            }
            if (System.nanoTime() - deadline > 0) {
                return false;
            }
            try {
                Thread.sleep(POLL);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new DevStackException("start-up was interrupted", e);
            }
        }
    }

    private void failIfClosed() {
        if (closed) {
            throw new DevStackException("the stack was stopped while starting");
        }
    }
}
