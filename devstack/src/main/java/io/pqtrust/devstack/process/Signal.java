package io.pqtrust.devstack.process;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** The ways to ask a process to shut down. */
public enum Signal {
    TERM,
    INT;

    private static final Duration GRACE = Duration.ofSeconds(20);

    /** Sends this signal and waits for the process to end; kills it, and its descendants, if it takes too long. */
    public void end(ProcessHandle process) {
        send(process);
        if (!awaitEnd(process)) {
            List<ProcessHandle> descendants = process.descendants().toList();
            process.destroyForcibly();
            descendants.forEach(ProcessHandle::destroyForcibly);
            awaitEnd(process);
        }
    }

    private void send(ProcessHandle process) {
        if (this == TERM || !process.isAlive()) {
            process.destroy();
            return;
        }
        try {
            // Java itself can send only TERM and KILL.
            new ProcessBuilder("/bin/sh", "-c", "kill -s " + name() + " " + process.pid())
                    .redirectError(Redirect.DISCARD)
                    .start();
        } catch (IOException e) {
            process.destroy();
        }
    }

    private static boolean awaitEnd(ProcessHandle process) {
        // An interrupt must not cut a shutdown short; it is handed back afterwards.
        boolean interrupted = false;
        long deadline = System.nanoTime() + GRACE.toNanos();
        while (isRunning(process) && System.nanoTime() - deadline < 0) {
            interrupted |= Thread.interrupted();
            LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return !isRunning(process);
    }

    /** In a container with no init an ended orphan stays a zombie, which Java calls alive. */
    static boolean isRunning(ProcessHandle process) {
        try {
            String status = Files.readString(Path.of("/proc", Long.toString(process.pid()), "status"));
            // A JVM's first thread turns zombie while the others still hold its files and ports.
            return process.isAlive() && !(status.contains("\nState:\tZ") && status.contains("\nThreads:\t1\n"));
        } catch (IOException noProcFileSystem) {
            return process.isAlive();
        }
    }
}
