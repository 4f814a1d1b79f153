package io.pqtrust.devstack;

import io.pqtrust.devstack.process.Supervisor;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Makes sure that a stack ends once, at the latest with this JVM, and that its env files exist only while it is up. */
final class ShutdownGuard {
    private final Supervisor supervisor;
    private final List<Path> envFiles;
    private final Thread stopAtExit = new Thread(this::end, "stop-stack");
    private boolean announced;
    private boolean ended;

    private ShutdownGuard(Supervisor supervisor, List<Path> envFiles) {
        this.supervisor = supervisor;
        this.envFiles = envFiles;
    }

    static ShutdownGuard begin(Supervisor supervisor, List<Path> envFiles) {
        ShutdownGuard lifetime = new ShutdownGuard(supervisor, envFiles);
        try {
            // A killed stack leaves its file behind.
            envFiles.forEach(PrivateFiles::delete);
            Runtime.getRuntime().addShutdownHook(lifetime.stopAtExit);
            return lifetime;
        } catch (RuntimeException e) {
            supervisor.close();
            throw e;
        }
    }

    Supervisor supervisor() {
        return supervisor;
    }

    synchronized void announce(Path envFile, Map<String, String> environment) {
        if (ended) {
            throw new DevStackException("the stack was stopped while starting");
        }
        EnvFile.write(envFile, environment);
        announced = true;
    }

    synchronized void end() {
        if (ended) {
            return;
        }
        ended = true;
        try (supervisor) {
            if (announced) {
                envFiles.forEach(PrivateFiles::delete);
            }
        }
        try {
            Runtime.getRuntime().removeShutdownHook(stopAtExit);
        } catch (IllegalStateException alreadyExiting) {
            // The hook finds nothing left to stop.
        }
    }
}
