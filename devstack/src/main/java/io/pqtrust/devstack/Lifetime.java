package io.pqtrust.devstack;

import io.pqtrust.devstack.process.Supervisor;
import java.nio.file.Path;
import java.util.Map;

/** Makes sure that a stack ends once, at the latest with this JVM, and that its env file exists only while it is up. */
final class Lifetime {
    private final Supervisor supervisor;
    private final Path envFile;
    private final Thread stopAtExit = new Thread(this::end, "stop-stack");
    private boolean announced;
    private boolean ended;

    private Lifetime(Supervisor supervisor, Path envFile) {
        this.supervisor = supervisor;
        this.envFile = envFile;
    }

    static Lifetime begin(Supervisor supervisor, Path envFile) {
        Lifetime lifetime = new Lifetime(supervisor, envFile);
        try {
            // A killed stack leaves its file behind.
            PrivateFiles.delete(envFile);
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

    synchronized void announce(Map<String, String> environment) {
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
                PrivateFiles.delete(envFile);
            }
        }
        try {
            Runtime.getRuntime().removeShutdownHook(stopAtExit);
        } catch (IllegalStateException alreadyExiting) {
            // The hook finds nothing left to stop.
        }
    }
}
