package io.pqtrust.crypto;

import java.util.List;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the engine for each algorithm. The system property {@code pqtrust.engine}, or else the variable
 * {@code PQTRUST_ENGINE}, is {@code auto} (the default), {@code native} (fail if it is absent) or {@code bouncycastle}.
 */
public final class Engines {
    private static @Nullable EngineChoice choice;

    private Engines() {}

    /** The engine that runs this algorithm unless a caller names another. */
    public static Engine of(Algorithm algorithm) {
        return choice().of(algorithm);
    }

    /** The engine that supports every algorithm, on every platform. */
    public static Engine bouncyCastle() {
        return BouncyCastleEngine.INSTANCE;
    }

    /** The engines in use, the preferred one first and Bouncy Castle last. */
    public static List<Engine> available() {
        return choice().engines();
    }

    /** One line for a start-up log: what runs where, or why the native engine is not in use. */
    public static String describe() {
        return choice().describe();
    }

    static Engine require(Engine engine, Algorithm algorithm) {
        if (!engine.supports(algorithm)) {
            throw new UnsupportedAlgorithmException("the " + engine.name() + " engine does not run " + algorithm);
        }
        return engine;
    }

    // Not a holder class, so that a wrong setting gives its own message every time instead of a linkage error.
    // The race is harmless: the choice is immutable, and two threads would make the same one.
    private static EngineChoice choice() {
        EngineChoice made = choice;
        if (made == null) {
            made = EngineChoice.make(
                    System.getProperty("pqtrust.engine", System.getenv("PQTRUST_ENGINE")),
                    ServiceLoader.load(Engine.class, Engine.class.getClassLoader()));
            choice = made;
        }
        return made;
    }
}
