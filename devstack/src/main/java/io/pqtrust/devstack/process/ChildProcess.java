package io.pqtrust.devstack.process;

import io.pqtrust.devstack.DevStackException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** A supervised process. Once it has been ready, it is started again whenever it dies. */
public final class ChildProcess {
    private static final Duration SHORTEST_PAUSE = Duration.ofMillis(500);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(8);
    private static final Duration STABLE_AFTER = Duration.ofSeconds(10);

    private final ChildSpec spec;
    private final PidFile pidFile;
    private final Consumer<String> progress;
    private final CountDownLatch retired = new CountDownLatch(1);
    private volatile ProcessRun launch;
    private volatile boolean ready;

    ChildProcess(ChildSpec spec, PidFile pidFile, Path log, Consumer<String> progress) {
        this.spec = spec;
        this.pidFile = pidFile;
        this.progress = progress;
        this.launch = ProcessRun.of(spec, log);
    }

    public String name() {
        return spec.name();
    }

    /** The pid of the latest run. */
    public long pid() {
        return launch.process().pid();
    }

    public Path log() {
        return launch.log().file();
    }

    void recordPid() {
        pidFile.write(launch.process().toHandle(), spec.stopSignal());
    }

    synchronized void markReady() {
        if (!ready) {
            ready = true;
            Thread.ofPlatform().daemon().name("restart-" + name()).start(this::keepAlive);
        }
    }

    void failIfDeadBeforeReady() {
        if (!ready && !launch.process().isAlive()) {
            throw new DevStackException(
                    name() + " exited with status " + launch.process().exitValue() + " while starting:" + quoteLog());
        }
    }

    String quoteLog() {
        return launch.log().quoteCause();
    }

    Process process() {
        return launch.process();
    }

    /** Ends the restarts, but not the process. */
    synchronized void retire() {
        retired.countDown();
    }

    void stop() {
        retire();
        spec.stopSignal().end(launch.process().toHandle());
        pidFile.delete();
    }

    private void keepAlive() {
        Duration pause = SHORTEST_PAUSE;
        try {
            while (true) {
                boolean diedYoung = launch.process().waitFor(STABLE_AFTER);
                int status = launch.process().waitFor();
                pause = diedYoung ? pause : SHORTEST_PAUSE;
                if (retired.await(pause.toMillis(), TimeUnit.MILLISECONDS)) {
                    return;
                }
                progress.accept(name() + " exited with status " + status + "; starting it again (see " + log() + ")");
                restart();
                pause = Duration.ofMillis(Math.min(2 * pause.toMillis(), LONGEST_PAUSE.toMillis()));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized void restart() {
        if (retired.getCount() == 0) {
            return;
        }
        try {
            launch = ProcessRun.of(spec, log());
            recordPid();
        } catch (DevStackException e) {
            progress.accept(String.valueOf(e.getMessage()));
        }
    }
}
